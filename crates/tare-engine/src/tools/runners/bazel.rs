//! Bazel, as it reports to a pipe.

use crate::filter::Context;
use crate::line::Line;
use crate::pattern::Pattern;
use crate::shapes::table;
use crate::shapes::test_run::{self, Outcome};
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "bazel",
    summary: "Loading, analysis and action progress; passing tests; the repeated verdict",
    commands: &["bazel", "bazelisk"],
    signatures: &[" targets configured)", "INFO: Elapsed time: ", "INFO: Invocation ID: "],
    runs_others: true,
    // Progress would part the diagnostics around it.
    turn: Turn::First,
    filter,
    ..Tool::USUAL
};

static PROGRESS: Pattern = Pattern::new(concat!(
    r"^(?:Loading: (?:\d+ packages? loaded)?|Computing main repo mapping: ?",
    r"|Analyzing: (?:\d+ targets|target \S+) \(\d+ packages? loaded.*\)|\[[\d,]+ / [\d,]+\] .*)$",
));
/// What is running, listed under a line of progress.
static ACTIVITY: Pattern =
    Pattern::new(r"^    (?:currently loading: |Fetching |\[\w+\] |\.\.\. \(|\S.*; \d+s(?: |$))");
static CHATTER: Pattern = Pattern::new(concat!(
    r"^(?:Starting local Bazel server.* connecting to it\.\.\.|Extracting Bazel installation\.\.\.",
    r"|INFO: Invocation ID: [\da-f-]{36}|INFO: Found \d+ (?:test )?targets?(?: and \d+ test targets?)?\.\.\.",
    r"|Use --verbose_failures to see the command lines of failed build steps\.",
    r"|There were tests whose specified size is too big\. .*)$",
));
static RESULT: Pattern = Pattern::new(
    r"^@{0,2}[\w+~.-]*//\S+ +(?:\(cached\) )?(PASSED|SKIPPED|FAILED|FLAKY|TIMEOUT|NO STATUS)\b",
);

fn filter(lines: &[Line], _: &Context) {
    let mut is_under_progress = false;
    let mut verdict = None;
    // The last line says where a build that was cut short had got to.
    let last = lines.iter().rposition(|line| !line.is_blank() && !ACTIVITY.matches(line.text()));
    for (at, line) in lines.iter().enumerate() {
        let text = line.text();
        is_under_progress = (PROGRESS.matches(text) && Some(at) != last)
            || (is_under_progress && (line.is_blank() || ACTIVITY.matches(text)));
        let is_verdict =
            text.starts_with("INFO: Build completed") || text.starts_with("FAILED: Build did NOT ");
        if is_under_progress || CHATTER.matches(text) {
            line.noise();
        } else if text.starts_with("INFO: Elapsed time: ") {
            verdict = None;
        } else if is_verdict && verdict.replace(text) == Some(text) {
            line.merged();
        } else if RESULT.matches(text) {
            line.edit(table::unpadded(text));
        }
    }
    test_run::shrink(lines, |text| match RESULT.groups(text)? {
        ["PASSED"] => Some(Outcome::Passed),
        ["SKIPPED" | "NO STATUS"] => Some(Outcome::Skipped),
        _ => None,
    });
}
