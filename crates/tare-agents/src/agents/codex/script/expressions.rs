//! Follows expressions. An output may be moved about and put into strings, and nothing else.

use tree_sitter::Node;

use super::Trace;
use super::syntax::{MAX_BYTES, field, parts, unescape};
use super::value::Value;

impl Trace<'_> {
    pub(super) fn value(&mut self, node: Node) -> Option<Value> {
        self.nested(|trace| trace.evaluate(node)).filter(|value| value.size() <= MAX_BYTES)
    }

    /// The name of a field, unless it is computed.
    pub(super) fn key(&mut self, node: Node) -> Option<String> {
        if node.kind().contains("property_identifier") {
            return Some(self.text(node).to_owned());
        }
        let Value::Text(mut names) = self.value(node)? else { return None };
        names.pop().filter(|_| names.is_empty())
    }

    pub(super) fn named(&self, name: &str) -> Option<&Value> {
        self.names.iter().rfind(|(bound, _)| *bound == name).map(|(_, value)| value)
    }

    /// A string or a template. In a raw one, a backslash stands for itself.
    pub(super) fn string(&mut self, node: Node, is_raw: bool) -> Option<Value> {
        parts(node).into_iter().try_fold(Value::text(""), |start, part| {
            Some(start.followed_by(match part.kind() {
                "template_substitution" => self.value(parts(part).pop()?)?,
                "escape_sequence" if !is_raw => Value::text(&unescape(self.text(part))?),
                _ => Value::text(self.text(part)),
            }))
        })
    }

    fn evaluate(&mut self, node: Node) -> Option<Value> {
        match node.kind() {
            "identifier" | "shorthand_property_identifier" => self.named(self.text(node)).cloned(),
            "number" => {
                Some(self.text(node).replace('_', "").parse().map_or(Value::Unknown, Value::Number))
            }
            "true" | "false" | "null" | "undefined" => Some(Value::Unknown),
            "string" | "template_string" => self.string(node, false),
            "array" => self.list(node),
            "object" => self.object(node),
            "await_expression" | "parenthesized_expression" => self.value(parts(node).pop()?),
            "call_expression" => self.call(node),
            "member_expression" => {
                self.operand(node, "object")?.field(self.text(field(node, "property")?))
            }
            "subscript_expression" => {
                match (self.operand(node, "object")?, field(node, "index")?) {
                    (object, key) if key.kind() == "string" => object.field(&self.key(key)?),
                    (list, index) => {
                        self.value(index)?.computed()?;
                        list.item(self.text(index).parse().ok())
                    }
                }
            }
            "binary_expression" => {
                let (left, right) = (self.operand(node, "left")?, self.operand(node, "right")?);
                match self.text(field(node, "operator")?) {
                    "+" => Some(left.followed_by(right)),
                    "??" | "||" if !self.has_call(field(node, "right")?) => Some(left.or(right)),
                    _ => left.computed().and(right.computed()),
                }
            }
            "ternary_expression" => {
                self.operand(node, "condition")?.computed()?;
                Some(self.operand(node, "consequence")?.or(self.operand(node, "alternative")?))
            }
            "unary_expression" if self.text(field(node, "operator")?) != "delete" => {
                self.operand(node, "argument")?.computed()
            }
            "update_expression" => self.assign(field(node, "argument")?, Value::Unknown),
            "assignment_expression" => {
                let value = self.operand(node, "right")?;
                self.assign(field(node, "left")?, value)
            }
            _ => None,
        }
    }

    fn operand(&mut self, node: Node, name: &str) -> Option<Value> {
        self.value(field(node, name)?)
    }

    /// What stands after `||` runs or not by what stands before it.
    fn has_call(&self, node: Node) -> bool {
        node.kind() != "string" && self.text(node).contains('(')
    }

    /// A name keeps its kind of value, so that one pass through a loop holds for every pass.
    fn assign(&self, target: Node, value: Value) -> Option<Value> {
        let is_scalar = |value: &Value| matches!(value, Value::Unknown | Value::Number(_));
        let old = self.named(self.text(target))?;
        (*old == value || is_scalar(old) && is_scalar(&value)).then_some(value)
    }

    fn list(&mut self, node: Node) -> Option<Value> {
        // A hole, as in `[a, , b]`, would shift the items after it.
        let items = parts(node);
        let commas = node.children(&mut node.walk()).filter(|part| part.kind() == ",").count();
        let has_last_comma = self.text(node).trim_end_matches(']').trim_end().ends_with(',');
        (commas + 1 - usize::from(has_last_comma) == items.len().max(1)).then_some(())?;
        self.values(&items).map(Value::List)
    }

    /// The values of a list of expressions, which together keep to the bound on one.
    pub(super) fn values(&mut self, nodes: &[Node]) -> Option<Vec<Value>> {
        let mut size = 0;
        let each = nodes.iter().map(|node| {
            let value = self.value(*node)?;
            size += value.size();
            (size <= MAX_BYTES).then_some(value)
        });
        each.collect()
    }

    fn object(&mut self, node: Node) -> Option<Value> {
        let parts = parts(node);
        let sources = parts.iter().map(|&part| match part.kind() {
            "spread_element" => part.named_child(0),
            _ => field(part, "value").or(Some(part)),
        });
        let values = self.values(&sources.collect::<Option<Vec<_>>>()?)?;
        let mut fields = Vec::new();
        for (part, value) in parts.into_iter().zip(values) {
            match (part.kind(), value) {
                ("spread_element", Value::Object(more)) => fields.extend(more),
                ("spread_element", _) => return None,
                (_, value) => fields.push((self.key(field(part, "key").unwrap_or(part))?, value)),
            }
        }
        Some(Value::Object(fields))
    }
}
