//! The stages of a user's filter, in the order and with the markers that rtk's schema defines.

use std::borrow::Cow;
use std::ops::Range;

use bumpalo::Bump;

use super::{Expression, Rule};
use crate::clean;

const ELLIPSIS: &str = "...";

pub(super) enum Outcome<'a> {
    Lines(Vec<Survivor<'a>>),
    /// The filter's author has this to say in place of the output.
    Message(&'a str),
}

pub(super) enum Survivor<'a> {
    /// `index` is the line's place in the input.
    Line { index: usize, text: Cow<'a, str> },
    /// Lines that a limit took. `marker` stands for them in a test's result.
    Gap { indices: Vec<usize>, marker: String },
}

impl Survivor<'_> {
    fn text(&self) -> &str {
        match self {
            Self::Line { text, .. } => text,
            Self::Gap { marker, .. } => marker,
        }
    }
}

impl Rule {
    /// What an inline test compares.
    pub(super) fn own_result(&self, input: &str) -> Result<String, regex::Error> {
        let arena = Bump::new();
        let cleaned =
            |line| if self.strip_ansi { clean::without_escapes(line, &arena) } else { line };
        Ok(match self.run(input.lines().map(cleaned), true)? {
            Outcome::Lines(entries) => joined(&entries),
            Outcome::Message(message) => message.to_owned(),
        })
    }

    /// A message is a verdict, so `may_sum_up` is false unless the command is known to have passed.
    pub(super) fn run<'a>(
        &'a self,
        lines: impl Iterator<Item = &'a str>,
        may_sum_up: bool,
    ) -> Result<Outcome<'a>, regex::Error> {
        let entries = lines
            .enumerate()
            .map(|(index, text)| Ok(Survivor::Line { index, text: self.replaced(text)? }));
        let mut entries = entries.collect::<Result<Vec<_>, regex::Error>>()?;
        if may_sum_up && let Some(message) = self.shortcut(&entries)? {
            return Ok(Outcome::Message(message));
        }
        let unwanted = Expression::compile_all(&self.strip_lines_matching)?;
        let wanted = Expression::compile_all(&self.keep_lines_matching)?;
        entries.retain(|entry| {
            let matches = |regex: &&regex::Regex| regex.is_match(entry.text());
            !unwanted.iter().any(matches) && (wanted.is_empty() || wanted.iter().any(matches))
        });
        self.limit(&mut entries);
        let is_empty = entries.iter().all(|entry| entry.text().trim().is_empty());
        Ok(match &self.on_empty {
            Some(message) if is_empty && may_sum_up => Outcome::Message(message),
            _ => Outcome::Lines(entries),
        })
    }

    fn replaced<'a>(&self, text: &'a str) -> Result<Cow<'a, str>, regex::Error> {
        // Replacements feed each other, so without a bound a few could fill the memory.
        let longest = 2 * text.len() + 1024;
        let mut text = Cow::Borrowed(text);
        for rule in &self.replace {
            if let Cow::Owned(new) = rule.pattern.compile()?.replace_all(&text, &rule.replacement)
                && new.len() <= longest
            {
                text = Cow::Owned(new);
            }
        }
        Ok(text)
    }

    fn shortcut(&self, entries: &[Survivor]) -> Result<Option<&str>, regex::Error> {
        let whole = std::cell::LazyCell::new(|| joined(entries));
        for shortcut in &self.match_output {
            let unless = shortcut.unless.as_ref().map(Expression::compile).transpose()?;
            if shortcut.pattern.compile()?.is_match(&whole)
                && !unless.is_some_and(|it| it.is_match(&whole))
            {
                return Ok(Some(&shortcut.message));
            }
        }
        Ok(None)
    }

    fn limit(&self, entries: &mut Vec<Survivor>) {
        for entry in entries.iter_mut() {
            if let (Survivor::Line { text, .. }, Some(width)) = (entry, self.truncate_lines_at)
                && text.chars().count() > width
            {
                let start = text.chars().take(width.saturating_sub(ELLIPSIS.len()));
                *text = start.chain(ELLIPSIS.chars()).collect();
            }
        }
        if self.head_lines.is_some() || self.tail_lines.is_some() {
            let end = entries.len().saturating_sub(self.tail_lines.unwrap_or(0));
            make_gap(entries, self.head_lines.unwrap_or(0)..end, "omitted");
        }
        if let Some(most) = self.max_lines {
            make_gap(entries, most..entries.len(), "truncated");
        }
    }
}

fn make_gap(entries: &mut Vec<Survivor>, range: Range<usize>, verb: &str) {
    if range.is_empty() {
        return;
    }
    let (start, marker) = (range.start, format!("... ({} lines {verb})", range.len()));
    let indices = entries.drain(range).flat_map(|entry| match entry {
        Survivor::Line { index, .. } => vec![index],
        Survivor::Gap { indices, .. } => indices,
    });
    let gap = Survivor::Gap { indices: indices.collect(), marker };
    entries.insert(start, gap);
}

fn joined(entries: &[Survivor]) -> String {
    entries.iter().map(Survivor::text).collect::<Vec<_>>().join("\n")
}
