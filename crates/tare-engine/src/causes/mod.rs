//! Shows each cause of failure once. One bug often fails hundreds of tests.
//!
//! Later failures with a known cause are folded: their reports are cut, and one note counts and
//! names them. That note is written when the view is fitted, so it spans pieces and gives as many
//! names as there is room for.

mod failure;

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use self::failure::{Failure, ends_report};
use crate::block::Mark;
use crate::line::{Fate, Line, Reason};
use crate::render::{FoldedFailures, FoldedTest, LEAST_SPARED_TOKENS};
use crate::shapes::failures;
use crate::shapes::test_run::{PASSING_TESTS, SKIPPED_TESTS};
use crate::signal;

pub(crate) static SAME_CAUSE: Reason =
    Reason::noted_apart("failure with a cause shown above", "failures with a cause shown above");
pub(crate) static RESTATED: Reason =
    Reason::gathered("failure that was printed again", "failures that were printed again");

/// These bound the memory. Further causes are not folded, and further names are only counted.
const MOST_GROUPS: usize = 4096;
const MOST_NAME_BYTES: usize = 256 * 1024;
const LONGEST_QUOTE: usize = 120;
/// About what the note of a group costs without its names.
const NOTE_BYTES: usize = 110;
const BYTES_PER_TOKEN: usize = 4;

/// The causes that one stream has shown.
#[derive(Default)]
pub(crate) struct Causes {
    known: FxHashSet<u64>,
    /// The group that takes further failures with each cause.
    open: FxHashMap<u64, usize>,
    groups: Vec<FoldedFailures>,
    name_bytes: usize,
    /// The identity of the latest section's heading.
    section: u64,
}

/// What folding one piece adds to [`Causes`], once the guard has accepted its view.
#[derive(Default)]
pub(crate) struct Folding {
    known: FxHashSet<u64>,
    open: FxHashMap<u64, usize>,
    /// A run of tests ended, so the groups that were open before it take no more failures.
    has_ended_a_run: bool,
    section: Option<u64>,
    groups: Vec<FoldedFailures>,
    /// Each folded failure's group and test.
    members: Vec<(usize, FoldedTest)>,
}

impl Causes {
    /// Marks the failures in `lines`, and cuts those with a known cause where that pays.
    pub fn fold(&self, lines: &[Line], has_cuts: bool) -> Folding {
        let mut folding = Folding::default();
        let titles = (0..lines.len()).filter(|&at| lines[at].report().is_some());
        let failures: Vec<_> =
            titles.filter_map(|at| Some((at, Failure::read(&lines[at..])?))).collect();
        let paying = self.paying_causes(&failures, has_cuts);
        let mut folded = FxHashSet::default();
        let mut done = 0;
        for (at, failure) in &failures {
            folding.pass(&lines[done..=*at], self);
            done = at + failure.lines.len();
            let is_known =
                self.known.contains(&failure.cause) || folding.known.contains(&failure.cause);
            let may_cut = is_known && failure.spared_bytes() > 0;
            if may_cut && failure.report.is_restated {
                cut(failure, &RESTATED);
            } else if may_cut
                && paying.contains(&failure.cause)
                && let Some(group) = folding.group_for(failure, self)
            {
                cut(failure, &SAME_CAUSE);
                let place = failure.test_place.map(|at| (at.path.to_owned(), at.line.to_owned()));
                folding.members.push((group, (place, failure.report.name.to_owned())));
                folded.extend(failure.test_place.map(|at| (at.path, failure.report.name)));
            } else {
                failure.mark_as_shown();
                if folding.open_group(failure, None, self).is_some() {
                    folding.known.insert(failure.cause);
                }
            }
        }
        folding.pass(&lines[done..], self);
        let is_folded = |line: &&Line| line.mention().is_some_and(|test| folded.contains(&test));
        lines.iter().filter(is_folded).for_each(|line| line.cut_items(&SAME_CAUSE, 0));
        folding
    }

    /// The causes whose repeats spare more than their note costs, if together they are worth a cut.
    fn paying_causes(&self, failures: &[(usize, Failure)], has_cuts: bool) -> FxHashSet<u64> {
        let mut spared = FxHashMap::default();
        for (_, failure) in failures {
            let bytes = failure.spared_bytes();
            let first = if self.known.contains(&failure.cause) { bytes } else { 0 };
            spared.entry(failure.cause).and_modify(|sum| *sum += bytes).or_insert(first);
        }
        spared.retain(|_, bytes| *bytes > NOTE_BYTES);
        let gain: usize = spared.values().map(|bytes| bytes - NOTE_BYTES).sum();
        let pays = has_cuts || gain >= LEAST_SPARED_TOKENS * BYTES_PER_TOKEN;
        spared.into_keys().filter(|_| pays).collect()
    }

    /// `handle` goes in the first new note, if the view has not given it yet.
    pub fn commit(&mut self, folding: Folding, mut handle: Option<String>) {
        if folding.has_ended_a_run {
            self.open.clear();
        }
        self.section = folding.section.unwrap_or(self.section);
        self.known.extend(folding.known);
        self.open.extend(folding.open);
        self.groups.extend(folding.groups);
        for (group, (place, name)) in folding.members {
            let group = &mut self.groups[group];
            group.handle = group.handle.take().or_else(|| handle.take());
            group.count += 1;
            if self.name_bytes < MOST_NAME_BYTES {
                self.name_bytes += name.len() + place.as_ref().map_or(0, |(path, _)| path.len());
                group.tests.push((place, name));
            }
        }
    }

    pub fn groups(&self) -> &[FoldedFailures] {
        &self.groups
    }

    /// Call when the notes have been written. Later failures then get notes of their own.
    pub fn close_groups(&mut self) {
        self.open.clear();
        self.groups.clear();
        self.name_bytes = 0;
        if self.known.len() > MOST_GROUPS {
            self.known.clear();
        }
    }
}

/// The index of the line that starts the last report, if `lines` end before that report does.
pub(crate) fn unfinished_report(lines: &[Line]) -> Option<usize> {
    let last = lines.iter().rposition(|line| ends_report(*line))?;
    lines[last].report().map(|_| last)
}

impl Folding {
    pub fn has_cuts(&self) -> bool {
        !self.members.is_empty()
    }

    /// Text that costs about as much as the notes will, for the guard.
    pub fn note_estimate(&self) -> String {
        let mut groups = FxHashMap::<usize, FoldedFailures>::default();
        for (group, test) in &self.members {
            groups.entry(*group).or_default().tests.push(test.clone());
        }
        let quotes = self.groups.iter().filter_map(|group| group.earlier_error.clone());
        let notes = groups.into_values().map(|mut group| {
            (group.count, group.handle) = (group.tests.len(), Some("000000".to_owned()));
            group.note(usize::MAX)
        });
        notes.chain(quotes).collect()
    }

    /// Names must not move from one run, job or service to a note in another.
    fn pass(&mut self, between: &[Line], causes: &Causes) {
        for line in between {
            // Each piece names its section anew, so only another name starts another section.
            let is_new_section = line.0.section.get().is_some_and(|heading| {
                let mut hash = FxHasher::default();
                signal::hash_error(heading.as_bytes(), &mut hash);
                self.section.replace(hash.finish()).unwrap_or(causes.section) != hash.finish()
            });
            let has_open =
                !self.open.is_empty() || !self.has_ended_a_run && !causes.open.is_empty();
            if has_open && (is_new_section || signal::is_totals(line.text())) {
                self.open.clear();
                self.has_ended_a_run = true;
            }
        }
    }

    fn group_for(&mut self, failure: &Failure, causes: &Causes) -> Option<usize> {
        let earlier = causes.open.get(&failure.cause).filter(|_| !self.has_ended_a_run);
        self.open.get(&failure.cause).or(earlier).copied().or_else(|| {
            let error = failure.error;
            let end = error.floor_char_boundary(LONGEST_QUOTE);
            let more = if end < error.len() { "…" } else { "" };
            let place = failure.origin.map(|at| format!(" at {}:{}", at.path, at.line));
            let quote = format!(
                "`{}{more}`{}",
                error.get(..end).unwrap_or_default(),
                place.unwrap_or_default()
            );
            self.open_group(failure, Some(quote), causes)
        })
    }

    /// Starts a group whose note stands at the end of this failure's report.
    fn open_group(
        &mut self,
        failure: &Failure,
        earlier_error: Option<String>,
        causes: &Causes,
    ) -> Option<usize> {
        let group = Some(causes.groups.len() + self.groups.len()).filter(|&n| n < MOST_GROUPS)?;
        let last = failure.lines.iter().rfind(|line| !line.is_blank())?;
        last.mark_after(Mark::Folded(group));
        self.groups.push(FoldedFailures { earlier_error, ..FoldedFailures::default() });
        self.open.insert(failure.cause, group);
        Some(group)
    }
}

fn cut(failure: &Failure, reason: &'static Reason) {
    let is_other_test = |line: &Line| matches!(line.fate(), Fate::Cut { reason, .. } if [&PASSING_TESTS, &SKIPPED_TESTS].contains(&reason));
    failure.lines[0].cut(reason);
    failures::end(failure.lines[0]);
    for line in failure.lines[1..].iter().filter(|line| !is_other_test(line)) {
        line.cut_items(reason, 0);
        line.0.heading.set(None);
    }
}
