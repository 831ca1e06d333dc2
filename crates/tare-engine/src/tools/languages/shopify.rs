//! The Shopify CLI's theme commands, which draw a box around each message.

use crate::filter::Context;
use crate::line::Line;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "shopify",
    summary: "The boxes around messages",
    commands: &["shopify theme"],
    filter,
    ..Tool::USUAL
};

fn filter(lines: &[Line], _: &Context) {
    for line in lines {
        let text = line.text();
        let inside = |left, right| text.strip_prefix(left)?.strip_suffix(right);
        let title = inside('╭', '╮').or_else(|| inside('╰', '╯'));
        let title = title.map(|edge| edge.trim_matches(['─', ' ']));
        match title.or_else(|| inside('│', '│').map(str::trim_end)) {
            Some("") => line.merged(),
            Some(words) => line.reshape(words),
            None => {}
        }
    }
}
