//! The kinds of node that are understood, and what each means to the list it stands in.

use tree_sitter::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Compound {
    /// Braces, `if` or `case`.
    Group,
    Subshell,
    Loop,
    /// A definition, whose body does not run here.
    Function,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Only its children matter.
    Container,
    Compound(Compound),
    Word,
    Redirect,
    Heredoc,
    Pipe,
    AndOr,
    /// Ends a statement.
    End,
    /// Runs nothing that writes to the model.
    Inert,
    Unknown,
}

/// Queues the children of `parent`, so that they are popped in order.
pub(crate) fn push_children<'tree>(pending: &mut Vec<(Node<'tree>, Role)>, parent: Node<'tree>) {
    let first = pending.len();
    let has_header = matches!(
        parent.kind(),
        "for_statement" | "c_style_for_statement" | "case_statement" | "function_definition"
    );
    let mut in_pattern = parent.kind() == "case_item";
    for child in parent.children(&mut parent.walk()) {
        let role = role(child);
        let is_body =
            matches!(role, Role::Compound(_)) || matches!(child.kind(), "do_group" | "case_item");
        let in_header = in_pattern || (has_header && !is_body);
        in_pattern &= child.kind() != ")";
        pending.push((child, if in_header { Role::End } else { role }));
    }
    pending[first..].reverse();
}

fn role(node: Node) -> Role {
    match node.kind() {
        "list"
        | "pipeline"
        | "redirected_statement"
        | "negated_command"
        | "command"
        | "declaration_command"
        | "unset_command"
        | "variable_assignments"
        | "heredoc_redirect"
        | "do_group"
        | "elif_clause"
        | "else_clause"
        | "case_item" => Role::Container,

        "compound_statement" if node.child(0).is_some_and(|open| open.kind() == "((") => Role::Word,
        "subshell" => Role::Compound(Compound::Subshell),
        "compound_statement" | "if_statement" | "case_statement" => Role::Compound(Compound::Group),
        "for_statement" | "c_style_for_statement" | "while_statement" => {
            Role::Compound(Compound::Loop)
        }
        "function_definition" => Role::Compound(Compound::Function),

        "command_name"
        | "word"
        | "number"
        | "string"
        | "raw_string"
        | "ansi_c_string"
        | "translated_string"
        | "concatenation"
        | "brace_expression"
        | "expansion"
        | "simple_expansion"
        | "arithmetic_expansion"
        | "command_substitution"
        | "process_substitution"
        | "variable_assignment"
        | "variable_name"
        | "test_command"
        | "declare"
        | "export"
        | "local"
        | "readonly"
        | "typeset"
        | "unset"
        | "!"
        | "$"
        | "==" => Role::Word,
        "file_redirect" | "herestring_redirect" => Role::Redirect,
        "<<" | "<<-" => Role::Heredoc,
        "comment" | "heredoc_start" | "heredoc_body" | "heredoc_end" => Role::Inert,

        "|" | "|&" => Role::Pipe,
        "&&" | "||" => Role::AndOr,
        ";" | "&" | ";;" | "(" | ")" | "{" | "}" | "if" | "then" | "elif" | "else" | "fi"
        | "while" | "until" | "do" | "done" => Role::End,
        _ => Role::Unknown,
    }
}
