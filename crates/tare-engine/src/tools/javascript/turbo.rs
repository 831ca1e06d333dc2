//! Turborepo, which puts `package:task: ` before each line that a task prints.

use rustc_hash::FxHashSet;

use super::npm;
use crate::filter::Context;
use crate::line::{Line, Reason, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::logs;
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "turbo",
    summary: "Each line's task prefix, cache hashes and script banners",
    commands: &["turbo"],
    signatures: &[
        SCOPE,
        TOTALS,
        "cache hit, ",
        "cache miss, ",
        "cache bypass, ",
        ":build: ",
        ":lint: ",
        ":test: ",
        ":typecheck: ",
    ],
    runs_others: true,
    turn: Turn::First,
    filter,
    ..Tool::USUAL
};

const SCOPE: &str = "• Packages in scope: ";
const TOTALS: &str = " Tasks:    ";

static BANNERS: Reason = Reason::gathered("task's command", "tasks' commands");

static TASK: Pattern = Pattern::new(r"^(?:@[\w.-]+/)?(?:[a-z][\w.-]*|//):[a-z][\w:-]*$");
static CACHE: Pattern = Pattern::new(concat!(
    r"^cache (?:hit(?: \(outputs already on disk\))?, (?:replaying|suppressing) logs",
    r"|miss, executing|bypass, force executing) [0-9a-f]{16} ?$",
));

fn filter(lines: &[Line], context: &Context) {
    let shows = |text| lines.iter().any(|line| line.text().contains(text));
    let has_ended = shows(TOTALS);
    let is_certain = has_ended || shows(SCOPE) || !context.invocations.is_empty();
    let tasks = tasks(lines, is_certain);
    let split_task = |text| split(text).filter(|(task, _)| tasks.contains(task));
    shrink_own_lines(lines);
    cut_openings(
        lines.iter().filter_map(|&line| Some((line, split_task(line.text())?))),
        has_ended,
    );
    for_open_runs(lines, |run| logs::say_sources_once(run, split_task));
}

/// What may be a task's name, and what it printed.
fn split(text: &str) -> Option<(&str, &str)> {
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    Some((first.strip_suffix(':')?, rest))
}

/// `a:b: ` could be anyone's, so in a fragment something must show that it names a task.
fn tasks<'a>(lines: &[Line<'a>], is_certain: bool) -> FxHashSet<&'a str> {
    let is_likely = |&(task, rest): &(&str, &str)| {
        let is_usual = task.starts_with('@')
            || matches!(task.split(':').nth(1), Some("build" | "lint" | "test" | "typecheck"));
        // A YAML file's keys can look the same.
        let may_be_key = rest.is_empty();
        is_cache_notice(rest) || ((is_certain || is_usual) && !may_be_key)
    };
    let prefixed = lines.iter().filter_map(|line| split(line.text()));
    let mut tasks: FxHashSet<_> = prefixed.filter(is_likely).map(|(task, _)| task).collect();
    tasks.retain(|task| TASK.matches(task));
    tasks
}

fn is_cache_notice(text: &str) -> bool {
    text.starts_with("cache ") && CACHE.matches(text)
}

fn shrink_own_lines(lines: &[Line]) {
    let mut failed_commands = FxHashSet::default();
    for line in lines {
        let text = line.text().trim_ascii_start();
        let is_banner = text.starts_with("• turbo ") || text.starts_with("• Remote caching ");
        if is_banner || is_cache_notice(split(text).map_or(text, |(_, rest)| rest)) {
            line.noise();
        } else if text.ends_with(')')
            && let Some((_, command)) = text.split_once(": command (")
        {
            // The longer wording is an error of its own, which the shorter cannot stand for.
            let is_longer = text.contains("finished with error");
            let is_new = failed_commands.insert((command, is_longer));
            failed_commands.insert((command, false));
            if !is_new {
                line.merged();
            }
        }
    }
}

/// Cuts the script banners that follow each task's cache notice.
fn cut_openings<'a>(lines: impl Iterator<Item = (Line<'a>, (&'a str, &'a str))>, has_ended: bool) {
    let mut opening = FxHashSet::default();
    for (line, (task, rest)) in lines {
        // Until the run ends, a banner may be all that shows which task hangs.
        if is_cache_notice(rest) && (has_ended || rest.starts_with("cache hit")) {
            opening.insert(task);
        } else if rest.is_empty() && opening.contains(task) {
            line.noise();
        } else if (rest.starts_with("$ ") || rest.starts_with("> ")) && opening.contains(task) {
            line.cut_items(&BANNERS, usize::from(!npm::is_banner(rest)));
        } else {
            opening.remove(task);
        }
    }
}
