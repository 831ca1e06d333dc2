//! JavaScript's syntax tree, and the text of its strings.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// A longer script is not read.
pub const MAX_BYTES: usize = 128 << 10;

/// The tree of a script that has no syntax error.
pub fn parse(source: &str) -> Option<Tree> {
    let source = Some(source.as_bytes()).filter(|it| it.len() <= MAX_BYTES)?;
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_javascript::LANGUAGE.into()).ok()?;
    // Recovering from an error can take seconds.
    let mut stop_at_error = |state: &ParseState| match state.has_error() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let options = ParseOptions::new().progress_callback(&mut stop_at_error);
    let mut read = |offset: usize, _| source.get(offset..).unwrap_or_default();
    parser
        .parse_with_options(&mut read, None, Some(options))
        .filter(|it| !it.root_node().has_error())
}

/// A node's children, without punctuation and comments.
pub fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|part| !part.is_extra()).collect()
}

/// The child that has this role in the grammar.
pub fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
}

/// What an escape sequence stands for.
pub fn unescape(sequence: &str) -> Option<String> {
    let rest = sequence.strip_prefix('\\')?;
    let character = match rest.chars().next()? {
        '\n' | '\r' | '\u{2028}' | '\u{2029}' => return Some(String::new()),
        'b' => '\u{8}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\u{b}',
        'u' | 'x' => {
            char::from_u32(u32::from_str_radix(rest.get(1..)?.trim_matches(['{', '}']), 16).ok()?)?
        }
        '0'..='9' => return None,
        other => other,
    };
    Some(character.into())
}
