//! Documents, as MCP tools and web fetches return them.

mod markup;
mod page;

use crate::line::{Line, Reason};
use crate::shapes::json;

pub(crate) static MARKUP: Reason = Reason::gathered(
    "HTML tag and any scripts, styles and pictures",
    "HTML tags and any scripts, styles and pictures",
);

/// A tool may say in a few lines what it has fetched, before the page itself.
const MOST_LINES_BEFORE: usize = 8;

/// Compacts each whole JSON document. A minified one can still gain by having rows.
pub(crate) fn compact_json(lines: &[Line]) {
    json::compact_documents(lines, 1);
}

/// Cuts a whole HTML page down to its text and links. The lines around the page stay.
pub(crate) fn reduce_html(lines: &[Line]) {
    let Some(lines) = page_in(lines) else { return };
    let html = Vec::from_iter(lines.iter().map(|line| line.text())).join("\n");
    let Some(simplified) = markup::simplify(&html) else { return };
    // A page that only a script fills has nothing else to show.
    let Some(text) = page::text_of(&simplified.html).filter(|text| !text.is_empty()) else {
        return;
    };
    lines[0].shorten(text, &MARKUP, simplified.tags);
    lines[1..].iter().for_each(|line| line.cut_items(&MARKUP, 0));
}

/// A page must have its end: a tool's notice that it was cut short could be taken for a script.
fn page_in<'l, 'a>(lines: &'l [Line<'a>]) -> Option<&'l [Line<'a>]> {
    let has_tag = |text: &str, tags: &[&str], part: fn(&str, usize) -> Option<&str>| {
        let text = text.trim_start_matches('\u{feff}').trim_ascii();
        tags.iter().any(|tag| part(text, tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag)))
    };
    let opens = |line: &Line| {
        has_tag(line.text(), &["<!doctype html", "<html"], |text, length| text.get(..length))
    };
    let closes = |line: &Line| {
        has_tag(line.text(), &["</html>"], |text, length| {
            text.get(text.len().checked_sub(length)?..)
        })
    };
    // A page in a Markdown code block is being quoted for its markup.
    let before = lines.iter().take_while(|line| !line.text().starts_with("```"));
    let rest = &lines[before.take(MOST_LINES_BEFORE + 1).position(opens)?..];
    Some(&rest[..=rest.iter().rposition(closes)?])
}
