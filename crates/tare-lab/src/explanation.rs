//! Reads what `filter --explain` prints.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use crate::text::pattern;

/// What one filter did with some lines of an output.
pub struct Step {
    /// Counted from 1.
    pub lines: RangeInclusive<usize>,
    pub filter: String,
    /// False for a filter that failed, and for the guard.
    pub is_a_change: bool,
}

/// The stages that an explanation names.
#[derive(Clone, Debug, Default)]
pub struct Stages {
    /// Those that changed a line, the busiest first.
    pub filters: Vec<String>,
    /// Those that only failed, or refused a change.
    pub idle: Vec<String>,
}

impl Stages {
    pub fn of(explanation: &str) -> Self {
        let (changes, rest): (Vec<_>, _) =
            steps(explanation).into_iter().partition(|it| it.is_a_change);
        let [filters, mut idle] = [changes, rest]
            .map(|it| Vec::from_iter(busiest_first(&it).into_iter().map(str::to_owned)));
        idle.retain(|name| !filters.contains(name));
        Self { filters, idle }
    }
}

pub fn steps(explanation: &str) -> Vec<Step> {
    let row = pattern!(r"(?m)^lines? (\d+)(?:-(\d+))? +(\S+) *(noise|reshaped|cut)?");
    let read = |found: regex::Captures| {
        let first = found[1].parse().ok()?;
        let last = found.get(2).map_or(Ok(first), |last| last.as_str().parse()).ok()?;
        let (filter, is_a_change) = (found[3].to_owned(), found.get(4).is_some());
        Some(Step { lines: first..=last, filter, is_a_change })
    };
    row.captures_iter(explanation).filter_map(read).collect()
}

/// The filters of `steps`, by their number of lines. Cleaning, which all output gets, comes last.
pub fn busiest_first(steps: &[Step]) -> Vec<&str> {
    let mut filters: Vec<(&str, usize)> = Vec::new();
    for step in steps {
        let count = step.lines.clone().count();
        match filters.iter_mut().find(|(name, _)| *name == step.filter) {
            Some((_, lines)) => *lines += count,
            None => filters.push((&step.filter, count)),
        }
    }
    filters.sort_by_key(|&(name, lines)| (name == "clean", Reverse(lines)));
    filters.into_iter().map(|(name, _)| name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_the_filters_and_tells_a_change_from_a_refusal() {
        let steps = steps(
            "line 1           pip            noise\n\
             lines 3-9        pytest         cut: passing tests\n\
             lines 10-90      clean          reshaped\n\
             lines 91-92      guard          shown raw: not smaller\n",
        );
        assert_eq!(busiest_first(&steps), ["pytest", "guard", "pip", "clean"]);
        let changes = steps.iter().filter(|step| step.is_a_change).map(|step| step.lines.clone());
        assert_eq!(Vec::from_iter(changes), [1..=1, 3..=9, 10..=90]);
    }

    #[test]
    fn a_stage_that_changed_nothing_is_no_filter_of_the_case() {
        let Stages { filters, idle } = Stages::of(
            "lines 1-62  crashes  failed: it died\nlines 1-62  guard  shown raw\nlines 2-5  repeats  noise\n",
        );
        assert_eq!((filters.join(" "), idle.join(" ")), ("repeats".into(), "crashes guard".into()));
    }
}
