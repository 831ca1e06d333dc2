//! Renders a page as text, with its headings, lists and links spelled as in Markdown.

use html2text::render::TextDecorator;
use html2text::{Element, Handle, config};

/// Wider than any piece of output, so that no line is wrapped.
const WIDTH: usize = 1 << 20;

pub(super) fn text_of(html: &str) -> Option<String> {
    let config = config::with_decorator(Markdown::default());
    let config = config.unicode_strikeout(false).link_footnotes(false);
    let dom = config.parse_html(html.as_bytes()).ok()?;
    adopt_strays(&dom.document)?;
    let text = config.render_to_string(config.dom_to_render_tree(&dom).ok()?, WIDTH).ok()?;
    let mut lines = Vec::from_iter(text.lines().map(str::trim_end));
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    Some(lines.join("\n").trim_matches('\n').to_owned())
}

/// `html2text` drops whatever stands in a numbered list outside its items, as a nested list often
/// does. This moves it into the item before. `None` if there is no such item.
fn adopt_strays(root: &Handle) -> Option<()> {
    let name = |node: &Handle| match &node.data {
        Element { name, .. } => Some(name.local.clone()),
        _ => None,
    };
    let mut pending = vec![root.clone()];
    while let Some(node) = pending.pop() {
        let mut children = node.children.borrow_mut();
        if name(&node).is_some_and(|name| &name == "ol") {
            for child in std::mem::take(&mut *children) {
                match (name(&child).as_deref(), children.last()) {
                    (Some("li"), _) => children.push(child),
                    (_, Some(item)) => item.children.borrow_mut().push(child),
                    (Some(_), None) => return None,
                    (None, None) => {}
                }
            }
        }
        pending.extend(children.iter().cloned());
    }
    Some(())
}

/// Holds the target of each link that is open, unless it leads nowhere that can be fetched.
#[derive(Clone, Default)]
struct Markdown(Vec<Option<String>>);

impl TextDecorator for Markdown {
    type Annotation = ();

    fn decorate_link_start(&mut self, url: &str) -> (String, ()) {
        let is_local = ["#", "data:", "javascript:"].iter().any(|start| url.starts_with(start));
        self.0.push((!is_local).then(|| url.to_owned()));
        (if is_local { "" } else { "[" }.to_owned(), ())
    }

    fn decorate_link_end(&mut self) -> String {
        self.0.pop().flatten().map(|url| format!("]({url})")).unwrap_or_default()
    }

    fn decorate_em_start(&self) -> (String, ()) {
        Default::default()
    }

    fn decorate_em_end(&self) -> String {
        String::new()
    }

    fn decorate_strong_start(&self) -> (String, ()) {
        Default::default()
    }

    fn decorate_strong_end(&self) -> String {
        String::new()
    }

    /// Text that is struck out would otherwise read as still true.
    fn decorate_strikeout_start(&self) -> (String, ()) {
        ("~~".to_owned(), ())
    }

    fn decorate_strikeout_end(&self) -> String {
        "~~".to_owned()
    }

    fn decorate_code_start(&self) -> (String, ()) {
        Default::default()
    }

    fn decorate_code_end(&self) -> String {
        String::new()
    }

    fn decorate_preformat_first(&self) {}

    fn decorate_preformat_cont(&self) {}

    fn decorate_image(&mut self, _source: &str, title: &str) -> (String, ()) {
        (format!("![{title}]"), ())
    }

    fn header_prefix(&self, level: usize) -> String {
        "#".repeat(level) + " "
    }

    fn quote_prefix(&self) -> String {
        "> ".to_owned()
    }

    fn unordered_item_prefix(&self) -> String {
        "- ".to_owned()
    }

    fn ordered_item_prefix(&self, number: i64) -> String {
        format!("{number}. ")
    }

    fn make_subblock_decorator(&self) -> Self {
        self.clone()
    }
}
