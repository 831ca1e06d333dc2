//! Finds the errors that no filter has marked, and keeps count of the distinct ones.

use std::borrow::Cow;
use std::hash::Hasher;

use memchr::memchr;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::outline::{Finding, Kind, Outline};
use super::reader::LONGEST_ROW;
use crate::render::{ErrorsLeftOut, NOTE_START};
use crate::signal::{self, Severity};

/// Bounds the memory. Past it, counts are lower bounds.
const MOST_DISTINCT: usize = 20_000;

#[derive(Default)]
pub(super) struct Errors {
    /// The errors that no view has shown or counted yet.
    unshown: FxHashSet<u64>,
    shown: FxHashSet<u64>,
    /// How many held lines each family has, those that are gone included.
    families: FxHashMap<u64, u64>,
    has_seen_any: bool,
}

impl Errors {
    /// Adds the findings in the rows from `first_row` on, and counts those from `first_finding` on.
    pub fn scan(&mut self, outline: &mut Outline, first_row: usize, first_finding: usize) {
        let Some(first) = outline.rows.get(first_row) else { return };
        let base = first.start as usize;
        let (mut row, mut done) = (first_row, base);
        let mut found = Vec::new();
        for alarm in signal::alarms(&outline.text[base..]).map(|at| base + at) {
            if alarm < done {
                continue;
            }
            row += outline.rows[row..].iter().take_while(|row| row.end as usize <= alarm).count();
            let rest = &outline.text[outline.rows[row].start as usize..];
            let window = &rest[..rest.len().min(LONGEST_ROW)];
            let line = &window[..memchr(b'\n', window).unwrap_or(window.len())];
            done = outline.rows[row].start as usize + line.len();
            found.extend(read(row, line, outline, found.last()));
        }
        outline.findings.append(&mut found);
        outline.findings[first_finding..].sort_by_key(|finding| finding.row);
        outline.findings[first_finding..].iter().for_each(|finding| self.count(finding));
    }

    fn count(&mut self, finding: &Finding) {
        self.has_seen_any |=
            finding.severity < Severity::Logged && finding.severity != Severity::PassingTotals;
        if finding.severity.is_error()
            && self.unshown.len() < MOST_DISTINCT
            && !self.is_shown(finding)
        {
            self.unshown.insert(finding.identity);
        }
        if let Some(count) = self.families.get_mut(&finding.family) {
            *count += 1;
        } else if self.families.len() < MOST_DISTINCT {
            self.families.insert(finding.family, 1);
        }
    }

    /// Whether the command is likely to fail.
    pub fn has_seen_any(&self) -> bool {
        self.has_seen_any
    }

    pub fn has_unshown(&self) -> bool {
        !self.unshown.is_empty()
    }

    /// Whether an earlier part of the view has shown this error.
    pub fn is_shown(&self, finding: &Finding) -> bool {
        self.shown.contains(&finding.identity)
    }

    pub fn family_size(&self, finding: &Finding) -> u64 {
        self.families.get(&finding.family).copied().unwrap_or(1)
    }

    pub fn left_out<'f>(&self, shown: impl Iterator<Item = &'f Finding>) -> ErrorsLeftOut {
        let shown: FxHashSet<u64> = shown.map(|finding| finding.identity).collect();
        let count = self.unshown.difference(&shown).count();
        ErrorsLeftOut { count, is_at_least: self.unshown.len() == MOST_DISTINCT }
    }

    /// Call when a part of the view has been sent, with the findings that it showed.
    pub fn restart<'f>(&mut self, shown: impl Iterator<Item = &'f Finding>) {
        let room = MOST_DISTINCT - self.shown.len();
        let errors = shown.filter(|finding| finding.severity >= Severity::Report);
        self.shown.extend(errors.take(room).map(|finding| finding.identity));
        self.unshown.clear();
        self.families.clear();
    }
}

/// `last` is the finding before it. A flood's errors mostly come in runs, which share a rank.
fn read(row: usize, line: &[u8], outline: &Outline, last: Option<&Finding>) -> Option<Finding> {
    let kind = outline.rows[row].kind;
    if matches!(kind, Kind::Essential | Kind::Quoted) || line.starts_with(NOTE_START.as_bytes()) {
        return None;
    }
    let (mut identity, mut family) = (FxHasher::default(), FxHasher::default());
    signal::hash_family(line, &mut family);
    let is_in_run = |last: &&Finding| {
        last.family == family.finish()
            && matches!(last.severity, Severity::Error | Severity::Logged | Severity::Warning)
    };
    let text =
        || str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::Borrowed);
    let severity =
        last.filter(is_in_run).map(|it| it.severity).or_else(|| signal::severity(&text()))?;
    let severity = match kind {
        Kind::Detail if signal::is_error_report(&text()) => Severity::Error,
        Kind::Detail if severity >= Severity::Report => return None,
        _ => severity,
    };
    signal::hash_error(line, &mut identity);
    // The same words under another job, service or file are another error.
    let outermost =
        outline.owners(row).filter(|&at| outline.rows[at].kind == Kind::Landmark).last();
    for owner in outline.owners(row).filter(|&at| kind == Kind::Plain || Some(at) == outermost) {
        signal::hash_error(outline.bytes(owner), &mut identity);
    }
    Some(Finding {
        row,
        severity,
        identity: identity.finish(),
        family: family.finish(),
        is_block: false,
    })
}
