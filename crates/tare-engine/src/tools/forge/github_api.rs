//! What GitHub's REST API puts in every object, whatever the caller wanted from it.

use super::markup;
use crate::line::Reason;
use crate::shapes::json::{Boilerplate, Field, Value};

pub(super) static BOILERPLATE: Boilerplate = Boilerplate {
    reason: Reason::gathered("field, or part of one", "API links and parts of long fields"),
    prune,
};

/// A review comment's hunk runs from its header to the line that the comment is on, which in a new
/// file can be a thousand lines. This many at the end stay whole.
const HUNK_END_LINES: usize = 70;

/// A reply repeats the hunk of the comment that it answers, so this many show where it is.
const REPLY_END_LINES: usize = 8;

/// Links that cannot be made from the object's other fields.
const DOWNLOADS: [&str; 5] =
    ["archive_download_url", "download_url", "tarball_url", "upload_url", "zipball_url"];

fn prune(fields: &mut Vec<Field>) -> usize {
    let mut pruned = markup::prune(fields);
    if fields.iter().any(|(key, _)| *key == "hooray") {
        // The counts of reactions have a link too.
        return fields.extract_if(.., |(key, _)| *key == "url").count();
    }
    let get =
        |key: &str| fields.iter().find(|(own, _)| *own == key).map(|(_, value)| value.spelling());
    // An object without both of these has fields that the caller picked.
    if get("node_id").is_none() || get("url").is_none() {
        return pruned;
    }
    let is_account = get("login").is_some();
    let has_page = get("html_url").is_some();
    let is_boilerplate = |(key, value): &Field| match *key {
        "gravatar_id" | "avatar_url" | "_links" => true,

        // GraphQL calls name a comment or an issue by its node.
        "html_url" | "node_id" => is_account,
        "url" => has_page && is_api_link(value),
        _ => key.ends_with("_url") && is_api_link(value) && !DOWNLOADS.contains(key),
    };
    let line = |key| get(key).and_then(|number| number.parse::<usize>().ok());
    let commented = line("original_line").zip(line("original_start_line"));
    let end_lines = commented.map_or(0, |(last, first)| last.abs_diff(first).saturating_add(1));
    let is_reply = line("in_reply_to_id").is_some();
    pruned += fields.extract_if(.., |field| is_boilerplate(field)).count();
    if let Some((_, hunk)) = fields.iter_mut().find(|(key, _)| *key == "diff_hunk") {
        let least = if is_reply { REPLY_END_LINES } else { HUNK_END_LINES };
        pruned += usize::from(hunk.change_text(|hunk| outline(hunk, end_lines.max(least))));
    }
    pruned
}

fn is_api_link(value: &Value) -> bool {
    value.spelling().starts_with("\"https://api.github.com/")
        || value.spelling().contains("/api/v3/")
}

/// Whether a hunk's line starts at the margin, after its sign.
fn is_declaration(line: &str) -> bool {
    line.get(1..).is_some_and(|code| code.starts_with(|c: char| c.is_alphabetic() || c == '@'))
}

/// The last `end_lines` of a hunk, from the start of the declaration that they begin in. Before
/// them only its outline stays: comments and declarations. `…` marks each gap.
fn outline(hunk: &str, end_lines: usize) -> Option<String> {
    let lines: Vec<&str> = hunk.split('\n').collect();
    let end = lines.len().checked_sub(end_lines)?;
    let opening = lines[..end].iter().rposition(|line| is_declaration(line));
    let (start, end) = lines.split_at(opening.unwrap_or(end));
    let mut left = Vec::new();
    for &line in start {
        let code = line.get(1..).unwrap_or_default();
        let is_comment = ["//", "#"].iter().any(|mark| code.trim_ascii_start().starts_with(mark));
        if is_comment || is_declaration(line) {
            left.push(line);
        } else if left.last() != Some(&"…") {
            left.push("…");
        }
    }
    left.extend(end);
    Some(left.join("\n")).filter(|left| left.len() < hunk.len())
}
