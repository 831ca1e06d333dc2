//! Takes out what differs between two runs of one command: times, ids and temporary paths.

use std::borrow::Cow;

use crate::text::pattern;

pub fn without_escapes(text: &str) -> Cow<'_, str> {
    pattern!(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|\([0-B])").replace_all(text, "")
}

/// What a terminal would show: no escape codes, and only the last frame of a redrawn line.
pub fn visible(text: &str) -> String {
    let text = without_escapes(text);
    let frames = text.split('\n').map(|line| line.rsplit('\r').find(|it| !it.is_empty()));
    frames.map(Option::unwrap_or_default).collect::<Vec<_>>().join("\n")
}

/// `text` with each time, id and temporary path replaced by one mark.
pub fn masked(text: &str) -> String {
    let varying = pattern!(
        r"(?x-u)
          \b\d+(\.\d+)?\ ?(ns|us|ms|s|secs?|seconds?)\b
        | (\bduration_ms:?|\bTime:|\x22Elapsed\x22:)\ ?\d+(\.\d+)?(e-\d+)?
        | \b\d{4}-\d\d-\d\d[T\ ]\d\d:\d\d(:\d\d(\.\d+)?)?
        | \b\d\d:\d\d:\d\d(\.\d+)?\b
        | \\t\d+\.\d+s\b
        | \((transform|import|tests|worker|environment)\ \d+%[\w\ ,%]*\)
        | \b0x[0-9a-f]{6,}\b
        | \bgoroutine\ \d+
        | \(\d+\)\ panicked
        | \b(Inode:\ |node:|line\ \d+:\ +)\d+
        | /tmp/(cc|go-build|rustc|tmp\.?)\w+"
    );
    let keep_verb = |found: &regex::Captures| {
        if found[0].ends_with("panicked") { "(·) panicked" } else { "·" }
    };
    varying.replace_all(text, keep_verb).into_owned()
}

/// Whether more than times, ids and temporary paths sets the two apart.
pub fn differ(one: &str, other: &str) -> bool {
    one != other && masked(one) != masked(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_what_varies_and_nothing_else() {
        let run = |time, id| format!("thread 'a' ({id}) panicked at a.rs:12:5; 3 failed in {time}");
        assert_eq!(masked(&run("0.02s", 71)), masked(&run("12 ms", 9000)));
        assert_eq!(masked(&run("1s", 1)), "thread 'a' (·) panicked at a.rs:12:5; 3 failed in ·");
        assert_eq!(masked(r#"{"Test":"A","Elapsed":0.25}"#), r#"{"Test":"A",·}"#);
    }

    #[test]
    fn shows_what_a_terminal_would() {
        assert_eq!(visible("1%\r\x1b[1m99%\x1b[0m\r\nok\n"), "99%\nok\n");
    }
}
