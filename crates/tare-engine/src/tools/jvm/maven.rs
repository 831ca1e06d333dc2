//! Maven's build log.

use super::{javac, surefire};
use crate::filter::Context;
use crate::line::{Line, Reason, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::recap;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "maven",
    summary: "Downloads, banners, passing tests, repeated compiler errors and standard help",
    commands: &["mvn", "mvnw", "mvnd"],
    signatures: &[
        "[INFO] Scanning for projects",
        "[INFO] BUILD ",
        "[INFO] --- ",
        "] Tests run: ",
        "[ERROR] Failed to execute goal",
        "Downloaded from central: ",
    ],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

static BUILT_MODULES: Reason = Reason::gathered("successful module", "successful modules");
// A cut and not noise, since Maven marks these lines as errors.
static HELP: Reason = Reason::gathered("line of Maven's usual help", "lines of Maven's usual help");

const CHATTER: [&str; 12] = [
    "Scanning for projects...",
    "Reactor Build Order:",
    "skip non existing resourceDirectory ",
    "Nothing to compile",
    "No sources to compile",
    "Changes detected - recompiling the module",
    "Recompiling the module because of ",
    "Using 'UTF-8' encoding to copy filtered ",
    "Using auto detected provider ",
    "Surefire report directory: ",
    "Finished at: ",
    "Final Memory: ",
];
const HELP_LINES: [&str; 6] = [
    "To see the full stack trace of the errors, re-run Maven",
    "Re-run Maven using the -X switch",
    "For more information about the errors and possible solutions",
    "Please refer to dump files (if any exist)",
    "See dump files (if any exist)",
    "[Help ",
];

fn filter(lines: &[Line], _: &Context) {
    respell_compiler_messages(lines);
    recap::drop_restated(
        lines,
        |text| {
            text.starts_with("[ERROR] Failed to execute") && text.contains("Compilation failure")
        },
        |text| message(text, "[ERROR]").is_some_and(|rest| matches!(rest, "" | "-> [Help 1]")),
    );
    surefire::shrink(lines);
    let mut previous = "";
    for line in lines.iter().filter(|line| line.is_open()) {
        let text = line.text();
        if let Some(rest) = message(text, "[INFO]") {
            mark_info(*line, rest, previous);
        } else if let Some(rest) = message(text, "[ERROR]") {
            mark_error(*line, rest);
        } else if is_transfer(text) || message(text, "[WARNING]") == Some("") {
            line.noise();
        }
        previous = text;
    }
    drop_idle_banners(lines);
    for_open_runs(lines, javac::shrink);
}

/// What follows `level` and its space.
fn message<'a>(text: &'a str, level: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(level)?;
    Some(rest.strip_prefix(' ').unwrap_or(rest).trim_ascii_end())
}

fn mark_info(line: Line, text: &str, previous: &str) {
    static STEP: Pattern = Pattern::new(
        r"^(?:Copying \d+ resources?\b|Compiling \d+ source files? | +from \S*pom\.xml$|\S.*\S  +\[(?:jar|pom|war|ear|bundle|maven-plugin)\]$|-+(?:< \S+ >|\[ \S+ \])-+$)",
    );
    static MODULE: Pattern = Pattern::new(r"^(\S.*?) \.* ?(SUCCESS|FAILURE|SKIPPED)(?: \[.*\])?$");
    if text.bytes().all(|byte| byte == b'-')
        || matches!(text, " T E S T S" | "Results:")
        || CHATTER.iter().any(|start| text.starts_with(start))
        || (text.starts_with("Building ") && previous.ends_with('-') && previous.contains(" >-"))
        || is_transfer(text)
        || STEP.matches(text)
    {
        line.noise();
    } else if ["+- ", "\\- ", "|  "].iter().any(|arm| text.trim_ascii_start().starts_with(arm)) {
        // A row of `dependency:tree`.
        line.edit(text);
    } else if text.contains(" ..")
        && let Some([name, outcome]) = MODULE.groups(text)
    {
        line.edit(format_args!("{name} {outcome}"));
        if outcome == "SUCCESS" {
            line.cut(&BUILT_MODULES);
        }
    }
}

fn mark_error(line: Line, text: &str) {
    if text.is_empty() {
        line.noise();
    } else if text == "-> [Help 1]" || HELP_LINES.iter().any(|start| text.starts_with(start)) {
        line.cut(&HELP);
    }
}

/// Uploads stay: they are what `deploy` did.
fn is_transfer(text: &str) -> bool {
    static TRANSFER: Pattern = Pattern::new(
        r"^(?:Download(?:ing|ed) from \S+: \w+://\S+(?: \(.*\))?|Progress \(\d+\): .*B) *$",
    );
    (text.starts_with("Download") || text.starts_with("Progress (")) && TRANSFER.matches(text)
}

/// A goal's banner stays only over something that the goal said, or as the last sign of life.
fn drop_idle_banners(lines: &[Line]) {
    let mut is_needed = true;
    for line in lines.iter().rev().filter(|line| line.is_open()) {
        let text = message(line.text(), "[INFO]").unwrap_or_default();
        let is_banner = text.starts_with("--- ") && text.ends_with(" ---");
        if is_banner && !is_needed {
            line.noise();
        }
        // These name their own module, or belong to no goal.
        let stands_alone = ["BUILD ", "Reactor Summary", "Building jar: ", "Installing /"];
        is_needed = !is_banner && !stands_alone.iter().any(|start| text.starts_with(start));
    }
}

/// Turns `[ERROR] A.java:[7,5] text` into javac's own form, and frees the details below it.
fn respell_compiler_messages(lines: &[Line]) {
    static LOCATED: Pattern = Pattern::new(r"^\[(ERROR|WARNING)\] (\S+):\[(\d+),(\d+)\] (.*)");
    let mut is_in_message = false;
    for line in lines {
        let text = line.text();
        if text.contains(".java:[")
            && let Some([level, path, row, column, rest]) = LOCATED.groups(text)
        {
            let severity = if level == "ERROR" { "error: " } else { "warning: " };
            let rest = rest.strip_prefix(severity).unwrap_or(rest);
            line.edit(format_args!("{path}:{row}:{column}: {severity}{rest}"));
            is_in_message = true;
        } else if is_in_message {
            match message(text, "[ERROR]").filter(|rest| rest.starts_with(' ')) {
                Some(detail) => line.edit(detail),
                None => is_in_message = line.indent() > 0,
            }
        }
    }
}
