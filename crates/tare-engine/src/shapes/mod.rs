//! The forms that many tools' output shares, each handled once.

pub(crate) mod diagnostics;
pub(crate) mod diff;
pub(crate) mod echoes;
pub(crate) mod failures;
pub(crate) mod install;
pub(crate) mod json;
pub(crate) mod line_numbers;
pub(crate) mod logs;
pub(crate) mod matches;
pub(crate) mod paths;
pub(crate) mod progress;
pub(crate) mod quote;
pub(crate) mod recap;
pub(crate) mod repeats;
pub(crate) mod routine;
pub(crate) mod table;
pub(crate) mod test_run;
pub(crate) mod traces;
pub(crate) mod warnings;

/// What `shape` makes of `text`, before the guard.
#[cfg(test)]
pub(crate) fn shown_after(text: &str, shape: impl Fn(&[crate::line::Line])) -> String {
    let arena = crate::line::LineArena::default();
    let lines = crate::clean::lines(text.as_bytes(), &arena);
    shape(&lines);
    let mut renderer = crate::render::Renderer::new("3f9a1c", true);
    let mut text = renderer.render(&lines, true).text;
    renderer.write_note(&mut text);
    String::from_utf8(text).unwrap()
}
