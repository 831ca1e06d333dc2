//! Respells the tags that `html2text` would render wrongly, and bounds a page's nesting.
//!
//! It runs the text of newer block elements together, leaves out a title, a caption and a table's
//! foot, and pads each cell to the widest of its column.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

use crate::readers::is_among;

/// The parser's time grows with the square of the depth.
const DEEPEST: usize = 256;

const BLOCKS: &str = "address article aside button center details dialog dl fieldset figcaption \
    figure footer form header legend main nav section summary table";
/// These have no end tag, or need none, so counting tags does not tell how deep they nest.
const UNPAIRED: &str = "area base br col dd dt embed hr img input li link meta option p param \
    source tbody td tfoot th thead tr track wbr";

/// Something that is not shown, a title, text that holds no tags, or else one tag.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?isx)
        (?<hidden> <!--.*?--> | <script[\s>].*?</script\s*> | <style[\s>].*?</style\s*>
            | <svg(?:\s[^>]*[^/>])?>.*?</svg\s*> )
        | <title(?:\s[^>]*)?> (?<title>.*?) </title\s*>
        | <textarea[\s>].*?</textarea\s*>
        | < (?<slash>/?) (?<name>[a-z][^\s/>]*) (?<attributes>(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*) >"#;
    Regex::new(pattern).expect("the pattern is valid")
});

static SPAN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)\s(colspan|rowspan)\s*=\s*["']?([2-9]|[1-9][0-9]+)\b"#).expect("it is valid")
});

/// `html2text` numbers every list upwards in figures.
static OWN_NUMBERING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)\s(?:reversed|value\s*=|type\s*=\s*["']?[ai]\b)"#).expect("it is valid")
});

pub(super) struct Simplified {
    pub html: String,
    /// How many start and end tags the page had, outside scripts and pictures.
    pub tags: usize,
}

/// `None` if the page nests too deep, or has a list that would get other numbers.
pub(super) fn simplify(html: &str) -> Option<Simplified> {
    let mut open = FxHashMap::<String, usize>::default();
    let (mut depth, mut tags, mut is_fit) = (0, 0, true);
    let html = TOKEN.replace_all(html, |token: &Captures| {
        if let Some(title) = token.name("title") {
            tags += 2;
            return format!("<p>{}</p>", title.as_str().replace('<', "&lt;"));
        }
        let Some(name) = token.name("name").map(|name| name.as_str().to_ascii_lowercase()) else {
            return if token.name("hidden").is_some() { "" } else { &token[0] }.to_owned();
        };
        let (is_end, attributes) = (!token["slash"].is_empty(), &token["attributes"]);
        tags += 1;
        if !is_among(&name, UNPAIRED) {
            let count = open.entry(name.clone()).or_default();
            let new = if is_end { count.saturating_sub(1) } else { *count + 1 };
            depth = depth + new - std::mem::replace(count, new);
        }
        let is_renumbered = is_among(&name, "li ol") && OWN_NUMBERING.is_match(attributes);
        is_fit &= depth <= DEEPEST && !is_renumbered;
        respell(&name, is_end, attributes).unwrap_or_else(|| token[0].to_owned())
    });
    is_fit.then(|| Simplified { html: html.into_owned(), tags })
}

fn respell(name: &str, is_end: bool, attributes: &str) -> Option<String> {
    let spelling = match (name, is_end) {
        ("td" | "th", false) => {
            let spans =
                SPAN.captures_iter(attributes).map(|it| format!("({} {}) ", &it[1], &it[2]));
            return Some(format!(" | {}", String::from_iter(spans)));
        }
        ("caption" | "dt" | "option" | "tr", false) => "<br>",
        ("dd", false) => "<br>: ",
        ("s" | "strike", false) => "<del>",
        ("s" | "strike", true) => "</del>",
        _ if is_among(name, "caption dd dt option tbody td tfoot th thead tr") => "",
        (_, false) if is_among(name, BLOCKS) => "<div>",
        (_, true) if is_among(name, BLOCKS) => "</div>",
        _ => return None,
    };
    Some(spelling.to_owned())
}
