//! What compilers and linters report: a location and a message, often over a frame of source.
//!
//! Every form is shown as `path:line:column: message`, with a repeated path or message said once.
//! A tool with another form can `edit` its lines into this one first.

mod details;
mod layout;

use crate::block::{Level, Mark};
use crate::line::Line;
use details::Detail;

/// Where a diagnostic points, and what it says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Head<'a> {
    pub path: &'a str,
    /// The line and any column, as the tool wrote them: `12`, `12:5` or `12,5`.
    pub place: &'a str,
    /// The rest, with its severity and code.
    pub message: &'a str,
}

impl<'a> Head<'a> {
    /// Reads `a.c:12:5: text`, `a.py:12: text`, `a.ts(12,5): text` and `a.ts:12:5 - text`.
    pub fn read(text: &'a str) -> Option<Self> {
        let (location, rest) = text.split_once(' ')?;
        let (location, message) = match location.strip_suffix(':') {
            Some(location) => (location, rest),
            None => (location, rest.strip_prefix("- ")?),
        };
        Self::at(location, message)
    }

    /// Reads a location that stands apart from its message.
    pub fn at(location: &'a str, message: &'a str) -> Option<Self> {
        let (path, place) = match location.strip_suffix(')') {
            Some(location) => location.rsplit_once('(')?,
            None => {
                let name = location.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
                let colon = name.len() + location.get(name.len()..)?.find(':')?;
                (location.get(..colon)?, location.get(colon + 1..)?)
            }
        };
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        let is_path = path.contains(char::is_alphabetic) && !path.starts_with('\t');
        (is_path && place.split([':', ',']).all(is_number)).then_some(Self { path, place, message })
    }

    /// Whether the file's name ends in a dot and one of `extensions`.
    pub fn is_in(&self, extensions: &[&str]) -> bool {
        self.path.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
    }

    pub fn has_column(&self) -> bool {
        self.place.contains([':', ','])
    }

    fn line_number(&self) -> &'a str {
        self.place.split([':', ',']).next().unwrap_or_default()
    }
}

struct Diagnostic<'a> {
    head: Head<'a>,
    details: Vec<Detail<'a>>,
}

/// Reshapes each run of diagnostics that `is_ours` accepts, and leaves other lines open.
///
/// A diagnostic starts with a line that [`Head::read`] knows, or with a title over ` --> a.rs:1:2`.
/// Its notes, labels, suggestions and marked source lines stay. Empty gutters, bare carets and the
/// source lines around the marked ones go.
pub(crate) fn shrink(lines: &[Line], is_ours: impl Fn(&Head) -> bool) {
    // A heading says whose lines follow, so nothing may move across one.
    for mut rest in lines.chunk_by(|_, next| !next.has_heading() && next.legend().is_none()) {
        while !rest.is_empty() {
            let (run, length) = read_run(rest, &is_ours);
            if let Some((first, others)) = rest[..length].split_first() {
                let page = layout::shortest(&run);
                first.reshape(page.text.trim_end_matches('\n'));
                page.marks.iter().for_each(|&(at, mark)| first.mark_at(at, mark));
                first.mark_after(Mark::End(Level::Title));
                others.iter().for_each(|line| line.merged());
            }
            rest = &rest[length.max(1)..];
        }
    }
}

/// The diagnostics that `lines` start with, and how many lines they take.
fn read_run<'a>(
    lines: &[Line<'a>],
    is_ours: impl Fn(&Head) -> bool,
) -> (Vec<Diagnostic<'a>>, usize) {
    let mut run: Vec<Diagnostic> = Vec::new();
    let mut length = 0;
    while let Some((head, taken)) = read_head(&lines[length..]).filter(|(head, _)| is_ours(head)) {
        let (details, more) = details::read(&lines[length + taken..], head);
        length += taken + more;
        match run.last_mut() {
            Some(last) if head.message.starts_with("note:") => {
                last.details.push(Detail::Related(head));
                last.details.extend(details);
            }
            _ => run.push(Diagnostic { head, details }),
        }
    }
    (run, length)
}

fn read_head<'a>(lines: &[Line<'a>]) -> Option<(Head<'a>, usize)> {
    let first = lines.first()?;
    let arrow = lines.get(1).and_then(|line| line.text().trim_ascii_start().strip_prefix("--> "));
    match arrow {
        Some(_) if first.indent() > 0 || first.is_blank() => None,
        Some(location) => Some((Head::at(location, first.text())?, 2)),
        None => Some((Head::read(first.text())?, 1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shapes::shown_after;

    fn shown(text: &str) -> String {
        shown_after(text, |lines| shrink(lines, |_| true))
    }

    #[test]
    fn a_message_that_many_files_share_heads_them() {
        let text = ["a", "b", "c"].map(|name| format!("{name}.py:1:0: Missing module docstring\n"));
        assert_eq!(
            shown(&text.concat()),
            "Missing module docstring\n a.py:1:0\n b.py:1:0\n c.py:1:0\n"
        );
    }

    #[test]
    fn equal_messages_with_different_reasons_stay_apart() {
        let text = "a.ts(1,2): no overload\n  for text\na.ts(3,4): no overload\n  for numbers\n";
        assert_eq!(
            shown(text),
            "a.ts:\n1:2: no overload\n  for text\n3:4: no overload\n  for numbers\n"
        );
    }

    #[test]
    fn a_help_text_is_said_once() {
        let text = "a.py:1:1: bad x\n  |\n  = help: Rename it\na.py:2:1: bad y\n  |\n  = help: Rename it\n";
        assert_eq!(shown(text), "a.py:\n1:1: bad x\nhelp: Rename it\n2:1: bad y\n");
    }

    #[test]
    fn a_caret_stays_where_it_alone_gives_the_column() {
        let text = "A.java:3: error: ';' expected\n  int a\n       ^\n";
        assert_eq!(shown(text), text);
    }

    #[test]
    fn a_head_is_read_in_each_spelling() {
        for (text, path, place) in [
            ("src/a.c:12:5: no", "src/a.c", "12:5"),
            ("a.mp3:12: no", "a.mp3", "12"),
            ("app/(shop)/a.ts(12,5): no", "app/(shop)/a.ts", "12,5"),
            ("a.ts:12:5 - no", "a.ts", "12:5"),
            (r"C:\src\a.go:12:5: no", r"C:\src\a.go", "12:5"),
        ] {
            assert_eq!(Head::read(text), Some(Head { path, place, message: "no" }));
        }
    }

    #[test]
    fn times_calls_and_matches_are_not_heads() {
        for text in ["10:15:02: started", "main(): no", "a.c:12:int x;", "  a.go:1: log", "a.c: no"]
        {
            assert_eq!(Head::read(text), None, "{text}");
        }
    }
}
