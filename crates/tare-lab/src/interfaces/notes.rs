//! Follows a view's notes as a model would.

use std::collections::BTreeSet;

use crate::process::{Output, Streams};
use crate::sandbox::Sandbox;
use crate::subject::Subject;
use crate::text::{pattern, quote};

/// What came of doing as a note says.
#[derive(Clone, Debug)]
pub struct Recall {
    pub line: String,
    pub output: Output,
    /// A handle stands for the original. A file may hold only what was cut, in the binary's words.
    pub is_by_handle: bool,
}

/// tare names a handle, and rtk a file.
fn note() -> &'static regex::Regex {
    pattern!(
        r"\brecall (\w+)[^\n\]]*\]|\[(?:full output: |see remaining: tail -n \+(\d+) )(~/|)([^\]\n]+)\]"
    )
}

/// Whether `view` tells how to get the output back.
pub fn has_note(view: &str) -> bool {
    note().is_match(view)
}

pub fn follow(
    subject: &Subject,
    sandbox: &Sandbox,
    view: &str,
    raw: &str,
) -> anyhow::Result<Vec<Recall>> {
    let recall = |(line, is_by_handle): (String, bool)| {
        Ok(Recall { output: sandbox.shell(&line, Streams::Apart)?, line, is_by_handle })
    };
    lines_to_run(&subject.name, view, raw).into_iter().map(recall).collect()
}

/// The line for each note that the binary has added, and whether it names a handle.
fn lines_to_run(binary: &str, view: &str, raw: &str) -> BTreeSet<(String, bool)> {
    let line = |note: regex::Captures| match note.get(1) {
        Some(handle) => (format!("{} recall {}", quote(binary), handle.as_str()), true),
        None => {
            let first = note.get(2).map_or("1", |number| number.as_str());
            (format!("tail -n +{first} {}{}", &note[3], quote(&note[4])), false)
        }
    };
    note().captures_iter(view).filter(|note| !raw.contains(&note[0])).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_note_gives_a_line_unless_the_command_printed_it() {
        let quoted = "[tare: cut 2 lines; tare recall 111111]";
        let view = format!(
            "{quoted} [tare: cut 9 lines; tare recall 3f9a1c]\n\
             [full output: ~/a b.log]\n[see remaining: tail -n +21 /b;c.log]"
        );
        let expected = [
            ("tail -n +1 ~/'a b.log'".to_owned(), false),
            ("tail -n +21 '/b;c.log'".to_owned(), false),
            ("tare recall 3f9a1c".to_owned(), true),
        ];
        assert_eq!(lines_to_run("tare", &view, quoted), expected.into());
    }
}
