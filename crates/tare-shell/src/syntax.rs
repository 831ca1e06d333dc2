//! A line as pipelines of commands, grouped the way bash groups them.
//!
//! The grammar's own grouping cannot be used: it hangs the redirect of `a && b > file` on the whole
//! list, and puts the rest of a line inside its here-document. So the tree only supplies words,
//! operators and compound commands, in order, and they are grouped again here.

use std::ops::Range;

use tree_sitter::Node;

use crate::grammar;
use crate::redirect::Streams;
use crate::role::{Compound, Role, push_children};
use crate::word::{Word, assignment};

/// How deep compound commands may nest.
const MAX_NESTING: usize = 32;

/// Where a command's name should be, one of these shows that the grammar missed a compound command.
const RESERVED_WORDS: [&str; 19] = [
    "!", "{", "}", "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function",
    "if", "select", "then", "until", "while", "]]",
];

/// A parsed line.
pub(crate) struct Script {
    pub chains: Vec<Chain>,
    /// The functions that the line defines.
    pub functions: Vec<String>,
    /// Whether every part is understood well enough to edit the line.
    pub is_exact: bool,
}

/// A pipeline, or a command that stands alone.
#[derive(Default)]
pub(crate) struct Chain {
    pub stages: Vec<Stage>,
    pub in_background: bool,
}

/// A simple command, or a compound one with the commands inside it.
#[derive(Default)]
pub(crate) struct Stage {
    /// The variables set before the name, or a loop's variable.
    pub assignments: Vec<Word>,
    pub words: Vec<Word>,
    pub compound: Option<(Compound, Vec<Chain>)>,
    pub streams: Streams,
    /// The parts of the line that spell this stage, here-documents left out.
    pub spans: Vec<Range<usize>>,
    /// Whether stdin is redirected.
    pub has_input: bool,
    /// Whether `|&` follows.
    pub pipes_stderr: bool,
}

impl Script {
    /// Nothing when the line has a syntax error, unknown syntax, or is past a limit.
    pub fn parse(line: &str) -> Option<Self> {
        let respelled = grammar::respell(line)?;
        let tree = grammar::parse(&respelled)?;
        let is_exact = grammar::agrees_with_bash(&tree, line);
        let mut reader = Reader { line, respelled: &respelled, functions: Vec::new(), is_exact };
        let chains = reader.list(tree.root_node(), 0)?;
        Some(Self { chains, functions: reader.functions, is_exact: reader.is_exact })
    }
}

impl Stage {
    pub fn name(&self) -> Option<&str> {
        self.words.first().map(|word| word.text.as_str())
    }

    pub fn argv(&self) -> Vec<String> {
        self.words.iter().map(|word| word.text.clone()).collect()
    }

    /// The commands inside a compound command.
    pub fn body(&self) -> &[Chain] {
        self.compound.as_ref().map_or(&[], |(_, chains)| chains)
    }

    fn is_empty(&self) -> bool {
        self.spans.is_empty() && !self.has_input
    }

    fn cover(&mut self, span: Range<usize>, previous_end: usize) {
        match self.spans.last_mut() {
            Some(last) if last.end == previous_end => last.end = span.end,
            _ => self.spans.push(span),
        }
    }
}

/// The commands of one list, as far as they have been read.
#[derive(Default)]
struct List {
    chains: Vec<Chain>,
    chain: Chain,
    stage: Stage,
    /// The first chain of the current run of `&&` and `||`, all of which `&` puts in the background.
    and_or_start: usize,
    /// Where the last token ended.
    position: usize,
}

impl List {
    fn end_stage(&mut self) {
        if !self.stage.is_empty() {
            self.chain.stages.push(std::mem::take(&mut self.stage));
        }
    }

    fn end_chain(&mut self) {
        self.end_stage();
        if !self.chain.stages.is_empty() {
            self.chains.push(std::mem::take(&mut self.chain));
        }
    }

    fn end_statement(&mut self, in_background: bool) {
        self.end_chain();
        for chain in self.chains.iter_mut().skip(self.and_or_start) {
            chain.in_background = in_background;
        }
        self.and_or_start = self.chains.len();
    }
}

struct Reader<'a> {
    line: &'a str,
    respelled: &'a str,
    functions: Vec<String>,
    is_exact: bool,
}

impl<'a> Reader<'a> {
    fn text(&self, span: Range<usize>) -> &'a str {
        self.line.get(span).unwrap_or_default()
    }

    /// Reads the commands inside `parent`. Long lists are deep trees, so only compounds recurse.
    fn list(&mut self, parent: Node, depth: usize) -> Option<Vec<Chain>> {
        if depth > MAX_NESTING {
            return None;
        }
        let mut list = List { position: parent.start_byte(), ..List::default() };
        let mut pending = Vec::new();
        push_children(&mut pending, parent);
        while let Some((node, role)) = pending.pop() {
            if role == Role::Container {
                push_children(&mut pending, node);
                continue;
            }
            self.read_gap(&mut list, node.start_byte());
            let mut end = node.end_byte();
            match role {
                Role::Word => self.read_word(&mut list, node.byte_range()),
                Role::Redirect => end = self.read_redirect(&mut list, node, &mut pending),
                Role::Compound(kind) => self.read_compound(&mut list, node, kind, depth)?,
                Role::Heredoc => list.stage.has_input = true,
                Role::Pipe => {
                    if node.kind() == "|&" {
                        list.stage.streams.redirect(Some("2"), ">&", "1");
                        list.stage.pipes_stderr = true;
                    }
                    list.end_stage();
                }
                Role::AndOr => list.end_chain(),
                Role::End => list.end_statement(node.kind() == "&"),
                Role::Inert | Role::Container => {}
                Role::Unknown => return None,
            }
            list.position = end;
        }
        list.end_statement(false);
        Some(list.chains)
    }

    /// Newlines are not in the tree, and the grammar sometimes reads straight across one.
    fn read_gap(&mut self, list: &mut List, next: usize) {
        let gap = self.respelled.get(list.position..next).unwrap_or_default().replace("\\\n", "");
        self.is_exact &= gap.chars().all(|c| matches!(c, ' ' | '\t' | '\n'));
        if gap.contains('\n') && !list.stage.is_empty() {
            list.end_statement(false);
        }
    }

    fn read_word(&mut self, list: &mut List, mut span: Range<usize>) {
        // The grammar puts the newline before `\name` into the word.
        let typed = self.text(span.clone());
        if typed.starts_with('\n') {
            span.start += typed.len() - typed.trim_start().len();
            self.read_gap(list, span.start);
            list.position = span.start;
        }
        let stage = &mut list.stage;
        let last = if stage.words.is_empty() { &mut stage.assignments } else { &mut stage.words };
        let is_joined =
            |word: &mut Word| self.text(word.span.end..span.start).replace("\\\n", "").is_empty();
        let start = last.pop_if(is_joined).map_or(span.start, |word| word.span.start);
        let typed = self.text(start..span.end);

        let starts_pipeline = stage.is_empty() && list.chain.stages.is_empty();
        if starts_pipeline && matches!(typed, "!" | "time" | "-p") {
            return;
        }
        let word = Word::new(self.line, start..span.end);
        self.is_exact &= stage.compound.is_none();
        if stage.words.is_empty() && assignment(typed).is_some() {
            stage.assignments.push(word);
        } else {
            self.is_exact &= !(stage.words.is_empty() && RESERVED_WORDS.contains(&typed));
            stage.words.push(word);
        }
        stage.cover(span, list.position);
    }

    /// Returns where the redirect ends: the grammar counts the arguments after it as targets too.
    fn read_redirect<'tree>(
        &mut self,
        list: &mut List,
        node: Node<'tree>,
        pending: &mut Vec<(Node<'tree>, Role)>,
    ) -> usize {
        let mut cursor = node.walk();
        let mut parts = node.children(&mut cursor).peekable();
        let descriptor = parts.next_if(|part| part.kind() == "file_descriptor");
        let operator = parts.next().unwrap_or(node);
        let target = parts.next_if(|_| !operator.kind().ends_with('-'));
        let arguments: Vec<Node> = parts.collect();
        pending.extend(arguments.into_iter().rev().map(|word| (word, Role::Word)));

        let end = target.unwrap_or(operator).end_byte();
        let target = Word::new(self.line, target.map_or(end..end, |target| target.byte_range()));
        let descriptor = descriptor.map(|descriptor| self.text(descriptor.byte_range()));
        list.stage.streams.redirect(descriptor, operator.kind(), &target.text);
        list.stage.has_input |= descriptor.is_none() && operator.kind().starts_with('<');
        list.stage.cover(node.start_byte()..end, list.position);
        end
    }

    fn read_compound(
        &mut self,
        list: &mut List,
        node: Node,
        kind: Compound,
        depth: usize,
    ) -> Option<()> {
        let field = |name| Some(Word::new(self.line, node.child_by_field_name(name)?.byte_range()));
        self.is_exact &= list.stage.is_empty();
        list.stage.assignments.extend(field("variable"));
        self.functions.extend(field("name").map(|name| name.text));
        list.stage.compound = Some((kind, self.list(node, depth + 1)?));
        list.stage.cover(node.byte_range(), list.position);
        Some(())
    }
}
