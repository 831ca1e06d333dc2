//! One warning about many files, or about one header from many files: it is shown once, with its places.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::line::{Line, Reason, cut_as_one};
use crate::pattern::Pattern;

static COPIES: Reason = Reason::gathered("copy of a warning", "copies of warnings");

/// Fewer copies of a warning are each worth reading with their source.
const LEAST_COPIES: usize = 5;
/// A row of places wraps here, so that a flood can be cut between lines.
const ROW_BYTES: usize = 400;

struct Warning<'a> {
    /// A path, with any line and column.
    place: &'a str,
    /// The line that gives the message.
    head: usize,
    /// With the lines that lead up to it, its source and its notes.
    lines: Range<usize>,
}

pub(crate) fn say_once(lines: &[Line]) {
    // After a change of folder, the same path is another file.
    let starts_afresh = |line: &Line| {
        line.has_heading()
            || ["Entering dir", "Leaving dir"].iter().any(|it| line.text().contains(it))
    };
    for stretch in lines.chunk_by(|_, next| !starts_afresh(next)) {
        let mut by_wording = FxHashMap::<_, Vec<Warning>>::default();
        let mut at = 0;
        while at < stretch.len() {
            match Warning::read(stretch, at) {
                Some((wording, warning)) => {
                    at = warning.lines.end;
                    by_wording.entry(wording).or_default().push(warning);
                }
                None => at += 1,
            }
        }
        by_wording.values().for_each(|copies| gather(stretch, copies));
    }
}

impl<'a> Warning<'a> {
    /// Also returns the words before and after its place.
    fn read(lines: &[Line<'a>], head: usize) -> Option<([&'a str; 2], Self)> {
        static LEVEL: Pattern = Pattern::new(r"(?:^|[\s\[])(?:[wW]arning|WARNING)(?:\]|:| \w+:)");
        static PLACE: Pattern = Pattern::new(concat!(
            r#"^(|.*?[\s'"`(])((?:[A-Z]:)?[\w@.+/\\-]+\.[A-Za-z]\w*(?:(?::\d+){1,2}|\([\d,]+\))?)"#,
            r#"($|[\s'"`):,].*)"#,
        ));
        let text = lines[head].text();
        let is_warning =
            (text.contains("arning") || text.contains("ARNING")) && LEVEL.matches(text);
        let [before, place, after] = is_warning.then(|| PLACE.groups(text))??;
        let is_detail = |line: &&Line| {
            (line.indent() > lines[head].indent() && !line.is_blank())
                || line.text().contains(": note: ")
        };
        let details = lines[head + 1..].iter().take_while(is_detail);
        let is_frame = |line: &Line| line.text().contains(" |") || line.text().contains(": note: ");
        // Other lines below it may say what differs from one copy to the next.
        if !details.clone().all(is_frame) {
            return None;
        }
        let lead = lines[..head].iter().rev().take_while(|line| leads_up(line.text())).count();
        let lines = head - lead..head + 1 + details.count();
        Some(([before, after], Self { place, head, lines }))
    }
}

/// Whether a compiler says here how it came to the warning below.
fn leads_up(text: &str) -> bool {
    const SCOPES: [&str; 4] =
        [": In function ", ": In member function ", ": At top level:", ": At global scope:"];
    text.starts_with("In file included from ")
        || text.starts_with("                 from ")
        || (text.ends_with(':') && SCOPES.iter().any(|scope| text.contains(scope)))
}

fn gather(lines: &[Line], copies: &[Warning]) {
    let Some((first, others)) = copies.split_first() else { return };
    let mut files = FxHashSet::default();
    files.extend(copies.iter().map(|copy| copy.place.split([':', '(']).next()));
    let is_one_place = others.iter().all(|copy| copy.place == first.place);
    if copies.len() < LEAST_COPIES || (files.len() < LEAST_COPIES && !is_one_place) {
        return;
    }
    let mut seen = FxHashSet::from_iter([first.place]);
    let mut text = lines[first.lines.end - 1].text().to_owned();
    let mut row_start = None;
    for place in others.iter().map(|copy| copy.place).filter(|place| seen.insert(place)) {
        if row_start.is_none_or(|start| text.len() - start > ROW_BYTES) {
            row_start = Some(text.len());
            text.push_str("\n  the same for:");
        }
        text.extend([" ", place]);
    }
    let [shown @ .., last] = &lines[first.lines.clone()] else { return };
    shown.iter().for_each(|line| line.keep());
    if seen.len() == copies.len() && copies.iter().all(|copy| copy.lines.len() == 1) {
        last.reshape(text);
        others.iter().for_each(|copy| lines[copy.head].merged());
    } else {
        // The list is part of the cut, so that it goes if the copies come back.
        last.shorten(text, &COPIES, 0);
        others.iter().for_each(|copy| cut_as_one(&lines[copy.lines.clone()], &COPIES));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shapes::shown_after;

    fn for_each_file(line: impl Fn(char) -> String) -> String {
        "abcdef".chars().map(line).collect()
    }

    #[test]
    fn a_warning_with_other_words_stays_apart() {
        let size = |name| if name == 'c' { "huge" } else { "large" };
        let raw = for_each_file(|name| format!("WARNING: img/{name}.png is {}\n", size(name)));
        let expected = "WARNING: img/a.png is large\n  the same for: img/b.png img/d.png img/e.png \
            img/f.png\nWARNING: img/c.png is huge\n";
        assert_eq!(shown_after(&raw, say_once), expected);
    }

    #[test]
    fn no_warning_leaves_its_folder_or_its_explanation() {
        for raw in [
            for_each_file(|it| {
                format!("make: Entering directory '{it}'\n{it}.c:1: warning: old\n")
            }),
            for_each_file(|it| format!("{it}.c:1: warning: old\n  since version {it}\n")),
        ] {
            assert_eq!(shown_after(&raw, say_once), raw);
        }
    }
}
