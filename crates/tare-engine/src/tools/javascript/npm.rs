//! npm's installs, script banners and error reports.

use super::spacing;
use crate::filter::Context;
use crate::line::{Line, Reason};
use crate::pattern::Pattern;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "npm",
    summary: "Deprecation warnings, notices, script banners, box drawing and each line's `npm error`",
    commands: &["npm"],
    signatures: &["npm error ", "npm ERR! ", "npm warn ", "npm WARN ", "npm notice"],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

static DEPRECATED: Reason = Reason::gathered("deprecated package", "deprecated packages");

static BANNER: Pattern = Pattern::new(r"^> (@?[^@ ]+)@\S* (\S+(?: /.*)?)$");
static DEPRECATION: Pattern = Pattern::new(r"(?:^npm warn|WARN)\S* +deprecated (@?[^@ ]+)@");
static CHATTER: Pattern = Pattern::new(concat!(
    r"^(?:\d+ packages? (?:is|are) looking for funding|  run `npm fund` for details",
    r"|npm notice (?:New \w+ version of npm available|Changelog: |To update run: |Run npm install -g).*",
    r")$",
));
/// npm's names for its levels, since version 10 and before.
const LEVELS: [&str; 5] = ["npm error", "npm warn", "npm notice", "npm ERR!", "npm WARN"];

fn filter(lines: &[Line], context: &Context) {
    shrink_banners(lines);
    for line in lines {
        let text = line.text();
        if CHATTER.matches(text) {
            line.noise();
        }
    }
    if ["npm la", "npm list", "npm ll", "npm ls"].iter().any(|name| context.ran(name)) {
        indent_tree(lines);
    }
    cut_deprecations(lines, context);
    let level = |line: &Line| split_level(line.text()).map(|(level, _)| level);
    for report in lines.chunk_by(|a, b| level(a).is_some() && level(a) == level(b)) {
        shrink_report(report);
    }
    spacing::close_gaps(lines);
}

/// Joins the two lines that announce a script, which pnpm prints too, and drops the blank around.
pub(super) fn shrink_banners(lines: &[Line]) {
    for (index, pair) in lines.windows(2).enumerate() {
        let Some(command) = pair[1].text().strip_prefix("> ") else { continue };
        let Some([package, script]) = BANNER.groups(pair[0].text()) else { continue };
        pair[0].edit(format_args!("> {package} {script}: {command}"));
        pair[1].merged();
        if let Some(above) = lines[..index].last().filter(|line| line.is_blank()) {
            above.noise();
        }
    }
}

/// A warning about a package that the command names stays. pnpm's have the same form.
pub(super) fn cut_deprecations(lines: &[Line], context: &Context) {
    for line in lines.iter().filter(|line| line.text().contains("deprecated ")) {
        let warning = DEPRECATION.groups(line.text());
        if warning.is_some_and(|[package]| !context.command.text.contains(package)) {
            line.cut(&DEPRECATED);
        }
    }
}

/// Each level of the drawing is two characters wide, so the indent says as much.
fn indent_tree(lines: &[Line]) {
    static BRANCH: Pattern = Pattern::new(r"^((?:│ |[| ] )*)(?:(?:├|└)─(?:─|┬)|[+`]--) (.*)$");
    for line in lines {
        if let Some([trunks, package]) = BRANCH.groups(line.text()) {
            let indent = trunks.chars().count() + 2;
            line.reshape(format_args!("{:indent$}{package}", ""));
        }
    }
}

fn split_level(text: &str) -> Option<(&'static str, &str)> {
    LEVELS.into_iter().find_map(|level| Some((level, text.strip_prefix(level)?)))
}

/// Says the level once, and indents the rest of the report under it.
fn shrink_report(report: &[Line]) {
    let mut is_first = true;
    let mut folder = None;
    for line in report.iter().filter(|line| line.is_open()) {
        let Some((_, rest)) = split_level(line.text()) else { continue };
        folder = rest.strip_prefix(" path ").or(folder);
        if rest.trim_ascii().is_empty() || rest == " command failed" {
            line.noise();
        } else if folder.is_some() && rest.strip_prefix(" location ") == folder {
            line.merged();
        } else if !std::mem::take(&mut is_first) {
            line.edit(format_args!(" {rest}"));
        }
    }
}

/// Whether `text` names the package and the script that is about to run.
pub(super) fn is_banner(text: &str) -> bool {
    BANNER.matches(text)
}
