//! Follows statements. Every branch is taken, and a loop's body once, for any of its items.

use tree_sitter::Node;

use super::Trace;
use super::syntax::{field, parts};
use super::value::Value;

/// Bounds the stack.
const MAX_DEPTH: usize = 64;

impl<'a> Trace<'a> {
    /// Gives what the block's last statement returns.
    pub(super) fn block(&mut self, node: Node) -> Option<Value> {
        let mut statements = parts(node);
        let last = statements.pop_if(|last| last.kind() == "return_statement");
        statements.into_iter().try_for_each(|statement| self.statement(statement))?;
        match last.and_then(|last| parts(last).pop()) {
            Some(returned) => self.value(returned),
            None => Some(Value::Unknown),
        }
    }

    /// Takes a step in a scope of its own.
    pub(super) fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let names = self.names.len();
        self.depth += 1;
        let result = (self.depth <= MAX_DEPTH).then(|| step(self))?;
        self.depth -= 1;
        self.names.truncate(names);
        result
    }

    pub(super) fn bind(&mut self, pattern: Node, value: Value) -> Option<()> {
        match pattern.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                self.names.push((self.text(pattern), value));
                Some(())
            }
            "array_pattern" => {
                let mut index = 0;
                for part in pattern.children(&mut pattern.walk()) {
                    index += usize::from(part.kind() == ",");
                    if part.is_named() {
                        let item = value.item(Some(index))?;
                        self.bind_part(part, item)?;
                    }
                }
                Some(())
            }
            "object_pattern" => parts(pattern).into_iter().try_for_each(|part| {
                let name = self.key(field(part, "key").unwrap_or(part))?;
                self.bind_part(field(part, "value").unwrap_or(part), value.field(&name)?)
            }),
            _ => None,
        }
    }

    pub(super) fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn bind_part(&mut self, pattern: Node, value: Value) -> Option<()> {
        self.deeper(|trace| trace.bind(pattern, value))
    }

    /// Like [`nested`](Self::nested), for a step whose names stay.
    fn deeper(&mut self, step: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let names = self.names.len();
        let new = self.nested(|trace| step(trace).map(|()| trace.names.split_off(names)))?;
        self.names.extend(new);
        Some(())
    }

    fn statement(&mut self, node: Node) -> Option<()> {
        match node.kind() {
            "lexical_declaration" => self.declare(node),
            // In a block, `var` could give a new value to a name outside it.
            "variable_declaration" if self.depth == 0 => self.declare(node),
            _ => self.nested(|trace| trace.run(node)),
        }
    }

    fn declare(&mut self, node: Node) -> Option<()> {
        parts(node).into_iter().try_for_each(|declarator| {
            let value = self.value(field(declarator, "value")?)?;
            self.bind(field(declarator, "name")?, value)
        })
    }

    fn run(&mut self, node: Node) -> Option<()> {
        match node.kind() {
            "statement_block" | "else_clause" | "finally_clause" | "try_statement" => {
                parts(node).into_iter().try_for_each(|part| self.statement(part))
            }
            "catch_clause" => {
                field(node, "parameter").map_or(Some(()), |it| self.bind(it, Value::error()))?;
                self.statement(field(node, "body")?)
            }
            "if_statement" if self.only_skips_empty_text(node) == Some(true) => {
                self.statement(field(node, "consequence")?)
            }
            "if_statement" | "while_statement" | "do_statement" | "for_statement" => {
                parts(node).into_iter().try_for_each(|part| match part.kind() {
                    kind if kind.ends_with("_expression") => self.value(part)?.computed().map(drop),
                    _ => self.statement(part),
                })
            }
            "for_in_statement" if self.text(field(node, "operator")?) == "of" => {
                field(node, "kind").filter(|kind| self.text(*kind) != "var")?;
                let item = self.value(field(node, "right")?)?.item(None)?;
                self.bind(field(node, "left")?, item)?;
                self.statement(field(node, "body")?)
            }
            "expression_statement" => self.value(parts(node).pop()?).map(drop),
            "break_statement" | "continue_statement" | "empty_statement" => Some(()),
            _ => None,
        }
    }

    /// Whether this is `if (x) text(x)`.
    fn only_skips_empty_text(&self, node: Node) -> Option<bool> {
        let [condition, body] = parts(node)[..] else { return None };
        let body = self.text(body).trim_matches(|c: char| c.is_whitespace() || "{};".contains(c));
        Some(body.strip_prefix("text")? == self.text(condition))
    }
}
