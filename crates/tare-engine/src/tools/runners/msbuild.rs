//! MSBuild at its normal verbosity, where it names each target and says what each task did.

use rustc_hash::FxHashSet;

use crate::filter::Context;
use crate::line::{Line, Reason};
use crate::pattern::Pattern;
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "msbuild",
    summary: "Targets, compiler commands and copied files; the recap of warnings and errors",
    commands: &["MSBuild", "dotnet build", "dotnet msbuild", "msbuild"],
    signatures: &["Done Building Project \"", "\" on node "],
    runs_others: true,
    // A node's number hides the compilers' formats.
    turn: Turn::First,
    filter,
    ..Tool::USUAL
};

static STEPS: Reason = Reason::gathered("build step", "build steps");

/// In a parallel build, a line starts with its project's number when that changes.
static NODE: Pattern = Pattern::new(r"^ *(\d+(?::\d+)?>)(.*)$");
static DIAGNOSTIC: Pattern = Pattern::new(r": (?:fatal error|error|warning) \w*: .*proj[^\]]*\]$");
static TARGET: Pattern = Pattern::new(r"^_*[A-Z]\w+:$");
static STEP: Pattern = Pattern::new(concat!(
    r#"^(?:Build started \d|Project ".*" (?:\([\d:]+\) is building ".*" \([\d:]+\) )?on node \d"#,
    r#"|Done Building Project ".*\)\.$|Skipping target ".*" because |All outputs are up-to-date\.$"#,
    r#"|(?:Creating directory|Creating|Touching|Deleting file|Copying (?:file|reference assembly) from) ""#,
    r"|Source Link is empty, |Setting DOTNET_\w+ to |Compilation request .*PathToTool=|CompilerServer: ",
    r"|Using shared compilation with compiler from ",
    r#"|.*[/\\](?i:csc|vbc|fsc|cl|link|lib|rc)(?:\.exe|\.dll)?"? +[/-])"#,
));
/// In the recap, the projects and the target that led to some diagnostics.
static TRAIL: Pattern = Pattern::new(r#"^(?:".*" \(.*targets?\) \([\d:]+\)|\(\w+ target\)) -> ?$"#);

fn filter(lines: &[Line], _: &Context) {
    let is_verbose = |line: &Line| {
        let text = split_node(line.text()).1;
        text.starts_with("Done Building Project \"") || text.contains("\" on node ")
    };
    if lines.iter().any(is_verbose) {
        cut_steps(lines);
        drop_recap(lines);
    }
}

fn split_node(text: &str) -> (Option<&str>, &str) {
    let (node, rest) = NODE.groups(text).map_or((None, text), |[node, rest]| (Some(node), rest));
    (node, rest.trim_ascii_start())
}

fn cut_steps(lines: &[Line]) {
    let (mut node, mut shown_node) = (None, None);
    let mut silent_target = None;
    for &line in lines.iter().take_while(|line| !opens_recap(line)) {
        let (own_node, text) = split_node(line.text());
        if own_node.is_some() {
            (node, silent_target) = (own_node, None);
        }
        if DIAGNOSTIC.matches(text) {
            // It names its project itself.
            line.edit(text);
        } else if STEP.matches(text) {
            line.cut(&STEPS);
        } else if TARGET.matches(text) {
            line.cut_items(&STEPS, 0);
            silent_target = Some(line);
        } else if !line.is_blank() {
            // The line that gave the number may be gone.
            let first = silent_target.take().inspect(|target| target.keep()).unwrap_or(line);
            if let Some(node) = node.filter(|node| shown_node.replace(*node) != Some(node)) {
                first.edit(format_args!("{node}{}", split_node(first.text()).1));
            }
        }
    }
}

fn opens_recap(line: &Line) -> bool {
    matches!(line.text(), "Build succeeded." | "Build FAILED.")
}

/// In a fragment, the recap may be all that is left of a diagnostic.
fn drop_recap(lines: &[Line]) {
    let Some(start) = lines.iter().position(opens_recap) else { return };
    let said: FxHashSet<&str> = lines[..start].iter().map(|line| line.text()).collect();
    for line in lines[start + 1..].iter().take_while(|line| !line.text().ends_with(" Warning(s)")) {
        let text = line.text().trim_ascii_start();
        if text.is_empty() || TRAIL.matches(text) || said.contains(text) {
            line.merged();
        }
    }
}
