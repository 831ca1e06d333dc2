//! RSpec's progress and documentation formats.

use crate::filter::Context;
use crate::line::Line;
use crate::pattern::Pattern;
use crate::shapes::failures;
use crate::shapes::test_run::PASSING_TESTS;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "rspec",
    summary: "Passing examples, progress and timing",
    commands: &["rspec"],
    signatures: &[" seconds to load)"],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

const PENDING: &str =
    "Pending: (Failures listed here are expected and do not affect your suite's status)";

fn filter(lines: &[Line], context: &Context) {
    // A dry run is a way to list the examples.
    if context.has_flag(&["--dry-run"]) {
        return;
    }
    mark_failures(lines);
    for run in lines.split_inclusive(|line| total(line.text()).is_some()) {
        let Some(total) = run.last().and_then(|line| total(line.text())) else { continue };
        let is_ending = |text| matches!(text, PENDING | "Failures:") || is_timing(text);
        let Some(end) = run.iter().position(|line| is_ending(line.text())) else { continue };
        cut_passing_examples(&run[..end], total);
        for (index, line) in run.iter().enumerate() {
            let text = line.text();
            let is_progress = text.contains('.') && text.bytes().all(|byte| b".F*".contains(&byte));
            if is_timing(text) || (index < end && is_progress) {
                line.noise();
            } else if text == PENDING {
                line.edit("Pending:");
            }
        }
    }
}

fn is_timing(text: &str) -> bool {
    text.starts_with("Finished in ") && text.ends_with(" to load)")
}

fn total(text: &str) -> Option<usize> {
    static TOTALS: Pattern = Pattern::new(r"^(\d+) examples?, \d+ failures?");
    let [count] = text.contains(" example").then(|| TOTALS.groups(text))??;
    count.parse().ok()
}

/// A passing example bears no mark, so a spec's own prints could pass for one. The outline is
/// trusted only if it has just as many leaves as there were examples.
fn cut_passing_examples(lines: &[Line], total: usize) {
    let nested: Vec<_> =
        lines.iter().filter(|line| line.indent() > 0 && !line.is_blank()).collect();
    let groups = nested.windows(2).filter(|pair| pair[1].indent() > pair[0].indent()).count();
    if nested.len() - groups != total {
        return;
    }
    // Going upwards: the depth of the line below, and of the nearest one that is shown.
    let (mut below, mut shown) = (0, 0);
    for (index, line) in lines.iter().enumerate().rev().filter(|(_, line)| !line.is_blank()) {
        let (depth, text) = (line.indent(), line.text());
        let gap = lines[..index].last().filter(|above| depth == 0 && above.is_blank());
        if depth == 0 && (gap.is_none() || below != 2) {
            continue;
        }
        let is_group = depth < below;
        if (is_group && depth < shown)
            || text.contains(" (FAILED - ")
            || text.contains(" (PENDING: ")
        {
            shown = depth;
        } else {
            line.cut_items(&PASSING_TESTS, usize::from(!is_group));
            gap.into_iter().for_each(|line| line.cut_items(&PASSING_TESTS, 0));
        }
        below = depth;
    }
}

fn mark_failures(lines: &[Line]) {
    // Pending examples are numbered too.
    let mut is_pending = false;
    let title = |text| {
        is_pending = text == PENDING || is_pending && !failures::is_flush(text);
        failures::numbered_title(text).filter(|_| !is_pending && !text.starts_with("     "))
    };
    failures::mark(lines, &failures::USUAL, title, failures::is_flush);
    for line in lines {
        let example = line.text().strip_prefix("rspec ").and_then(|it| it.split_once(" # "));
        if let Some((place, name)) = example {
            line.mentions(place.rsplit_once(':').map_or(place, |(path, _)| path), name);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shapes::shown_after;

    #[test]
    fn an_indented_print_is_not_taken_for_an_example() {
        let examples = "  adds the price of one more item\n".repeat(9);
        let shown = |text: &str| shown_after(text, |lines| cut_passing_examples(lines, 9));
        assert!(shown(&format!("\nCart\n{examples}\n")).contains("9 passing tests"));
        let with_print = format!("\nCart\n  total: 5\n{examples}");
        assert_eq!(shown(&with_print), with_print);
    }
}
