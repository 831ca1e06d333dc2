//! Follows calls: of tools, of Codex's helpers, and of the few built-ins that carry an output whole.

use tree_sitter::Node;

use super::syntax::{MAX_BYTES, field, parts};
use super::value::Value;
use super::{Command, Trace};

/// How many commands one script may start.
const MAX_COMMANDS: usize = 256;

impl Trace<'_> {
    pub(super) fn call(&mut self, node: Node) -> Option<Value> {
        let (function, arguments) = (field(node, "function")?, field(node, "arguments")?);
        if arguments.kind() == "template_string" {
            return (self.global(function)? == "String.raw")
                .then(|| self.string(arguments, true))?;
        }
        let arguments = parts(arguments);
        if let Some(name) = self.global(function) {
            let arguments = self.values(&arguments)?;
            return self.call_global(&name, arguments);
        }
        let object = self.value(field(function, "object")?)?;
        self.call_method(object, self.text(field(function, "property")?), &arguments)
    }

    /// A name such as `text` or `JSON.stringify`, unless the script has bound it.
    fn global(&self, node: Node) -> Option<String> {
        let root = field(node, "object").unwrap_or(node);
        let name = self.text(root);
        (root.kind() == "identifier" && self.named(name).is_none()).then_some(())?;
        Some(match root == node {
            true => name.to_owned(),
            false => format!("{name}.{}", self.text(field(node, "property")?)),
        })
    }

    fn call_global(&mut self, name: &str, arguments: Vec<Value>) -> Option<Value> {
        let first = arguments.first().cloned().unwrap_or(Value::Unknown);
        let all = Value::List(arguments);
        match (name, first) {
            ("text", _) => Some(Value::Unknown),
            ("String" | "JSON.stringify", _) => Some(all.quoted()),
            ("Promise.all", list @ Value::List(_)) => Some(list),
            ("Promise.allSettled", Value::List(items)) => {
                let settled = |value| Value::object([("value", value), ("reason", Value::error())]);
                Some(Value::List(items.into_iter().map(settled).collect()))
            }
            ("tools.exec_command", options) => self.start(&options),
            ("tools.write_stdin", _) => {
                self.script.polls = true;
                all.computed().map(|_| Value::report())
            }
            ("exit" | "store" | "yield_control", _) => all.computed(),
            _ if ["image", "load"].contains(&name) || name.starts_with("tools.") => {
                self.script.has_other_results = true;
                all.computed()
            }
            _ => None,
        }
    }

    fn start(&mut self, options: &Value) -> Option<Value> {
        options.computed()?;
        let Value::Text(lines) = options.field("cmd")? else { return None };
        let yield_time_ms = match options.field("yield_time_ms")? {
            Value::Number(time) => Some(time),
            _ => None,
        };
        let commands = &mut self.script.commands;
        commands.extend(lines.into_iter().map(|line| Command { line, yield_time_ms }));
        (commands.len() <= MAX_COMMANDS).then(Value::report)
    }

    fn call_method(&mut self, object: Value, name: &str, arguments: &[Node]) -> Option<Value> {
        match (name, &object, arguments) {
            ("trim" | "trimEnd" | "trimStart" | "toString", _, []) => Some(object.quoted()),
            ("then", _, [callback]) => self.apply(*callback, vec![object]),
            ("map" | "forEach", Value::List(items), [callback]) => {
                let given = vec![object.item(None)?, Value::Unknown, object.clone()];
                let result = self.apply(*callback, given)?;
                (result.size() * items.len() <= MAX_BYTES)
                    .then(|| Value::List(vec![result; items.len()]))
            }
            ("entries", Value::List(items), []) => {
                let entry = |item: &Value| Value::List(vec![Value::Unknown, item.clone()]);
                Some(Value::List(items.iter().map(entry).collect()))
            }
            ("join", Value::List(items), [separator]) => {
                let separator = self.value(*separator)?;
                let join =
                    |start: Value, item| start.followed_by(separator.clone()).followed_by(item);
                Some(match items.iter().cloned().reduce(join)? {
                    text @ Value::Text(_) => text,
                    other => other.quoted(),
                })
            }
            _ => None,
        }
    }

    /// Calls an arrow function that is written in place, or a helper that is given by its name.
    fn apply(&mut self, function: Node, mut arguments: Vec<Value>) -> Option<Value> {
        if let Some(name) = self.global(function) {
            arguments.truncate(1);
            return self.call_global(&name, arguments);
        }
        let body = field(function, "body").filter(|_| function.kind() == "arrow_function")?;
        let parameters = match field(function, "parameters") {
            Some(list) => parts(list),
            None => vec![field(function, "parameter")?],
        };
        (parameters.len() <= arguments.len()).then_some(())?;
        self.nested(|trace| {
            parameters
                .into_iter()
                .zip(arguments)
                .try_for_each(|(it, value)| trace.bind(it, value))?;
            if body.kind() == "statement_block" { trace.block(body) } else { trace.value(body) }
        })
    }
}
