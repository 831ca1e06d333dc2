//! apt and dpkg, which name each package five times on the way to installing it.

use rustc_hash::FxHashSet;

use crate::filter::Context;
use crate::line::{Line, Reason};
use crate::pattern::Pattern;
use crate::shapes::install::{self, Step};
use crate::shapes::{paths, table};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "apt",
    summary: "Downloads, unpacking and triggers; dependencies and suggested packages; padding in lists",
    commands: &["apt", "apt-get", "dpkg"],
    signatures: &[
        "Reading package lists...",
        "Selecting previously unselected package ",
        "Preparing to unpack ",
        "Processing triggers for ",
        "Setting up lib",
    ],
    filter,
    ..Tool::USUAL
};

static LISTS: Reason = Reason::gathered("line of package names", "lines of package names");
static OLD_VERSIONS: Reason = Reason::gathered("replaced version", "replaced versions");
static LINKS: Reason = Reason::gathered("new link or config file", "new links and config files");

static CHATTER: Pattern = Pattern::new(concat!(
    r"^(?:(?:Reading package lists|Building dependency tree|Reading state information)\.\.\.(?: Done)?$",
    r"|(?:Get|Hit):\d+ \S+:/|Fetched [\d.,]+ [kMG]?B in |Need to get \S+ .*of archives\.$",
    r"|\(Reading database \.\.\. |Selecting previously unselected package \S+$",
    r"|(?:Preparing to unpack \S+|(?:Unpacking|Processing triggers for) \S+ \(\S+\)|Preconfiguring packages) \.\.\.$",
    r"|Desired=Unknown/Install/|\| Status=Not/Inst/|\|/ Err\?=\(none\)/|\+\+\+-=[=-]+$",
    r"|Extracting templates from packages: ",
    r"|debconf: (?:delaying package configuration|unable to initialize frontend|falling back to frontend|\()",
    r"|update-alternatives: warning: skip creation of /usr/share/man/",
    r"|WARNING: apt does not have a stable CLI interface\.)",
));
static LINK: Pattern = Pattern::new(concat!(
    r"^(?:update-alternatives: using .* in auto mode$|Created symlink '?/",
    r"|Creating config file /\S+ with new version$|Adding debian:\S+\.pem$)",
));
static UPGRADE: Pattern = Pattern::new(r"^Unpacking \S+ \(\S+\) over \(\S+\) \.\.\.$");
static SET_UP: Pattern = Pattern::new(r"^Setting up ([^\s:]+)\S* \(\S+\) \.\.\.$");
static LISTED: Pattern =
    Pattern::new(r"^(?:\|\|/|[uihrp][ncHUFWti][ R]) \S+ +(?:\d|<none>|Version)");

fn filter(lines: &[Line], context: &Context) {
    if context.ran("dpkg") && context.has_flag(&["-L", "--listfiles"]) {
        return paths::shrink(lines, context);
    }
    if context.ran("dpkg") {
        table::unpad_matching(lines, &LISTED);
    }
    say_simulated_steps_once(lines);
    cut_lists(lines);
    lines.iter().filter(|line| LINK.matches(line.text())).for_each(|line| line.cut(&LINKS));
    lines
        .iter()
        .filter(|line| UPGRADE.matches(line.text()))
        .for_each(|line| line.cut(&OLD_VERSIONS));
    install::shrink(lines, context, |text| match SET_UP.groups(text) {
        Some([name]) => Some(Step::Added(name)),
        None => CHATTER.matches(text).then_some(Step::Chatter),
    });
}

/// A simulation lists each package twice: to unpack it, and to configure it.
fn say_simulated_steps_once(lines: &[Line]) {
    let mut unpacked = FxHashSet::default();
    for line in lines {
        let mut words = line.text().splitn(3, ' ');
        match (words.next(), words.next()) {
            (Some("Inst"), Some(name)) => unpacked.extend([name]),
            (Some("Conf"), Some(name)) if unpacked.contains(name) => line.merged(),
            _ => {}
        }
    }
}

/// Until packages are set up, as in a simulation or at a prompt, the plan is the news.
fn cut_lists(lines: &[Line]) {
    const HEADINGS: [&str; 4] = [
        "The following additional packages will be installed:",
        "The following NEW packages will be installed:",
        "Suggested packages:",
        "Recommended packages:",
    ];
    let Some(end) = lines.iter().rposition(|line| line.text().starts_with("Setting up ")) else {
        return;
    };
    for list in lines[..end].chunk_by(|_, next| next.indent() == 2) {
        if HEADINGS.contains(&list[0].text()) {
            list[0].cut_items(&LISTS, 0);
            list[1..].iter().for_each(|line| line.cut(&LISTS));
        }
    }
}
