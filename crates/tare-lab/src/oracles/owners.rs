//! Finds a line that a view shows under the wrong file, service, commit, key or column heading.
//!
//! The raw output says who owns each line. In the view, a line belongs to the owner that it names,
//! or else to the last one that was named above it, which is how a reader takes it.

use std::collections::{BTreeSet, HashMap};

use super::facts::words;
use super::{Fault, notes};
use crate::text::{excerpt, pattern};

/// A shorter line could be any owner's.
const LEAST_WORDS: usize = 3;
/// A heading names its owner within this many fields, as `diff --git a/NAME` does.
const HEADING_FIELDS: usize = 3;

/// A line of raw output: its owner, if it has one, and the text that it is recognised by.
type Owned<'a> = (Option<&'a str>, &'a str);

/// One relation of owning. A line of `git log -p` has both a commit and a file.
struct Relation {
    read: for<'a> fn(&'a str) -> Vec<Owned<'a>>,
    /// The parts of a view's line that may be an owned text.
    parts: fn(&str) -> Vec<&str>,
    /// Whether a view's line names the owner.
    names: fn(&str, &str) -> bool,
}

const RELATIONS: [Relation; 6] = [
    Relation { read: by_file_heading, parts: line_or_rest, names: names_path },
    Relation { read: by_file_prefix, parts: line_or_rest, names: names_path },
    Relation { read: by_service, parts: line_or_rest, names: names_service },
    Relation { read: by_commit, parts: line_or_rest, names: names_commit },
    Relation { read: by_json_key, parts: strings, names: names_key },
    Relation { read: by_table_header, parts: first_cell, names: names_columns },
];

pub fn misplaced(raw: &str, view: &str) -> Option<Fault> {
    RELATIONS.iter().find_map(|relation| relation.misplaced(raw, view))
}

impl Relation {
    fn misplaced(&self, raw: &str, view: &str) -> Option<Fault> {
        let lines = (self.read)(raw);
        let owners = BTreeSet::from_iter(lines.iter().filter_map(|(owner, _)| *owner));
        if owners.len() < 2 {
            return None;
        }
        let mut owners_of = HashMap::<_, BTreeSet<_>>::new();
        for (owner, text) in lines {
            owners_of.entry(key(text)).or_default().insert(owner);
        }
        owners_of.remove(&None);
        let mut current = Vec::new();
        // Minified JSON passes from one key to the next within a line.
        let pieces =
            |line| if raw.starts_with('{') { str::split(line, "],").collect() } else { vec![line] };
        let lines = view.lines().enumerate();
        for (index, line) in
            lines.flat_map(|(index, it)| pieces(it).into_iter().map(move |it| (index, it)))
        {
            let text = notes::note().replace_all(line, "");
            let mut known = (self.parts)(&text).into_iter().map(key);
            let Some(true_owners) = known.find_map(|key| owners_of.get(&key)) else {
                let named = Vec::from_iter(owners.iter().filter(|it| (self.names)(&text, it)));
                current = if named.is_empty() { current } else { named };
                continue;
            };
            let named =
                Vec::from_iter(true_owners.iter().flatten().filter(|it| (self.names)(&text, it)));
            if !named.is_empty() {
                current = named;
            } else if let Some(Some(owner)) = true_owners.first()
                && !current.iter().any(|it| true_owners.contains(&Some(it)))
            {
                let heading = current.first().map_or("no heading".to_owned(), |it| excerpt(it));
                let (line, owner) = (excerpt(line), excerpt(owner));
                return Some(Fault::in_view(
                    index,
                    format!("{line} of {owner} stands under {heading}"),
                ));
            }
        }
        None
    }
}

/// What a text is recognised by, whatever its spacing and punctuation.
fn key(text: &str) -> Option<String> {
    let words = Vec::from_iter(words(text));
    (words.len() >= LEAST_WORDS).then(|| words.join(" "))
}

/// Gives each line to the last `heading` above it, until a line that `ends` the heading's block.
fn under<'a>(raw: &'a str, heading: &regex::Regex, ends: fn(&str, &str) -> bool) -> Vec<Owned<'a>> {
    let mut open: Option<(&str, &str)> = None;
    let read = |line: &'a str| {
        if let Some(name) = heading.captures(line).and_then(|it| it.iter().skip(1).flatten().next())
        {
            open = Some((line, name.as_str()));
            return None;
        }
        open = open.filter(|(heading, _)| !ends(heading, line));
        Some((open.map(|(_, name)| name), line))
    };
    raw.lines().filter_map(read).collect()
}

/// A diff, `head` or `tail` of several files, and a search or a linter that groups by file.
fn by_file_heading(raw: &str) -> Vec<Owned<'_>> {
    let heading = pattern!(
        r"^diff --git \S+ b/(\S+)$|^\+\+\+ (?:b/)?(\S+\.\w+)(?:\t.*)?$|^==> (\S+) <==$|^([\w./-]+\.[a-z]{1,5})$"
    );
    under(raw, heading, |heading, line| match heading.split(' ').next() {
        Some("==>") => false,
        Some("diff" | "+++") => line.starts_with("--- ") || !line.starts_with(['+', '-', ' ', '@']),
        _ => !pattern!(r"^ *[0-9]+[:-]|^--$").is_match(line),
    })
}

fn prefixed<'a>(raw: &'a str, prefix: &regex::Regex) -> Vec<Owned<'a>> {
    let read = |line| match prefix.captures(line).map(|it| it.extract().1) {
        Some([owner, text]) => (Some(owner), text),
        None => (None, line),
    };
    raw.lines().map(read).collect()
}

/// A search's matches, and a compiler's messages.
fn by_file_prefix(raw: &str) -> Vec<Owned<'_>> {
    prefixed(raw, pattern!(r"^([\w./-]+\.[a-z]{1,5})[:(]([0-9]+[:,].*)"))
}

/// The logs of several containers, or of several packages' tasks.
fn by_service(raw: &str) -> Vec<Owned<'_>> {
    prefixed(raw, pattern!(r"^([a-z@][\w/-]*(?:-[0-9]+|:[a-z]+))(?: +\||:) (.*)"))
}

fn by_commit(raw: &str) -> Vec<Owned<'_>> {
    let mut lines = under(raw, pattern!(r"^commit ([0-9a-f]{7})[0-9a-f]{33}"), |_, line| {
        !pattern!(
            r"^($|[-+ @\\]|[A-Z]\w+: |diff |index |\w+ (file )?mode |similarity |rename |Binary )"
        )
        .is_match(line)
    });
    // A view may say once what all commits share.
    lines.retain(|(_, line)| line.starts_with(['+', '-', ' ']));
    lines
}

/// The strings under each key of a JSON object that is printed with indents.
fn by_json_key(raw: &str) -> Vec<Owned<'_>> {
    let Some(first) = raw.strip_prefix("{\n") else { return Vec::new() };
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (mut owner, mut lines) = (None, Vec::new());
    for line in raw.lines() {
        if indent(line) <= indent(first) {
            let key = pattern!(r#"^\s+"(\w+)": [\[{]$"#).captures(line);
            owner = key.map(|it| it.extract::<1>().1[0]);
        }
        lines.extend(strings(line).into_iter().map(|text| (owner, text)));
    }
    lines
}

/// The rows of tables that have a header in capitals, by their first cell.
fn by_table_header(raw: &str) -> Vec<Owned<'_>> {
    let header = pattern!(r"^([A-Z][A-Z()/ -]*(?:  +[A-Z][A-Z()/ -]*){2,})$");
    let rows = under(raw, header, |_, line| !line.contains("  "));
    rows.into_iter().flat_map(|(owner, row)| Some((owner, *first_cell(row).first()?))).collect()
}

/// The line, and the line without a first field that may name its owner.
fn line_or_rest(line: &str) -> Vec<&str> {
    let rest = line.trim_start().split_once([' ', ':', '(']).map(|(_, rest)| rest);
    [line].into_iter().chain(rest).collect()
}

fn strings(line: &str) -> Vec<&str> {
    let found = pattern!(r#""((?:[^"\\]|\\.)*)"(:)?"#).captures_iter(line);
    found.filter(|it| it.get(2).is_none()).filter_map(|it| Some(it.get(1)?.as_str())).collect()
}

fn first_cell(line: &str) -> Vec<&str> {
    line.split([' ', '\t', '|']).take(1).collect()
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace()
        .take(HEADING_FIELDS)
        .map(|it| it.trim_matches(['[', ']', '"', ':', ',']))
}

/// A view may give a path from a folder that it has named above, or that the agent is in.
fn names_path(line: &str, path: &str) -> bool {
    let ends_with = |long: &str, short: &str| {
        long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    let name = path.rsplit('/').next().unwrap_or(path);
    line.contains(name)
        && fields(line).filter_map(|field| field.split([':', '(']).next()).any(|field| {
            let field = field.trim_start_matches("./").trim_start_matches("…/");
            !field.is_empty() && (ends_with(path, field) || ends_with(field, path))
        })
}

fn names_service(line: &str, service: &str) -> bool {
    fields(line).next() == Some(service)
}

fn names_commit(line: &str, hash: &str) -> bool {
    let mut fields = fields(line).skip_while(|field| *field == "commit");
    fields.next().is_some_and(|field| field.starts_with(hash))
}

fn names_key(line: &str, key: &str) -> bool {
    line.contains(&format!("\"{key}\""))
}

/// A view may take the columns that are the same in every row out of a header.
fn names_columns(line: &str, header: &str) -> bool {
    words(line).count() > 1 && words(line).all(|word| words(header).any(|it| it == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HASH: &str = "000000000000000000000000000000000";

    /// A raw output, and the lines of a sound view: a heading, its line, a heading, its line.
    fn outputs() -> Vec<(String, [&'static str; 4])> {
        let diff = |file, line| {
            format!("diff --git a/{file} b/{file}\nindex 1..2\n+++ b/{file}\n@@ -1 +1 @@\n{line}\n")
        };
        let commit = |start, line| format!("commit {start}{HASH}\nAuthor: Dev\n\n    {line}\n\n");
        vec![
            (
                diff("x/a.c", "+int red = 1;") + &diff("y/a.c", "+int blue = 2;"),
                ["diff x/a.c", "+int red = 1;", "diff y/a.c", "+int blue = 2;"],
            ),
            (
                "==> a.log <==\nred is on\n\n==> b.log <==\nblue is off\n".into(),
                ["==> a.log <==", "red is on", "==> b.log <==", "blue is off"],
            ),
            (
                "src/a.c:3:red on\nsrc/b.c:9:see a.c\n".into(),
                ["src/a.c", "3:red on", "  b.c:", "9:see a.c"],
            ),
            (
                "web-1  | red is on\ndb-1   | blue is off\n".into(),
                ["[web-1]", "red is on", "[db-1]", "blue is off [tare: 2 times]"],
            ),
            (
                commit("aaaaaaa", "Turn red on") + &commit("bbbbbbb", "Turn blue off"),
                ["aaaaaaa0 Dev", " Turn red on", "bbbbbbb0 Dev", " Turn blue off"],
            ),
            (
                "{\n \"on\": [\n  \"red lamp 1\"\n ],\n \"off\": [\n  \"blue lamp 2\"\n ]\n}\n"
                    .into(),
                ["{\"on\":[", "\"red lamp 1\"", "],\"off\":[", "7,\"blue lamp 2\""],
            ),
            (
                "NAME  READY  AGE\npod/red-1  1/1  2d\n\nNAME  TYPE  PORT\nsvc/blue-2  IP  80\n"
                    .into(),
                ["NAME READY", "pod/red-1 1/1", "NAME TYPE PORT", "svc/blue-2 IP 80"],
            ),
        ]
    }

    #[test]
    fn a_line_must_keep_its_heading_whatever_else_is_cut() {
        for (raw, [first, its_line, second, other_line]) in outputs() {
            let fault = |lines: &[&str]| misplaced(&raw, &lines.join("\n")).map(|it| it.detail);
            assert_eq!(fault(&[&raw]), None);
            assert_eq!(fault(&[first, its_line, second, other_line]), None);
            assert_eq!(fault(&[second, "[tare: cut 2 lines]", other_line]), None);
            assert!(fault(&[first, its_line, other_line]).is_some(), "{raw}");
            assert!(fault(&[second, its_line, first, other_line]).is_some(), "{raw}");
            assert!(fault(&[other_line]).is_some_and(|it| it.ends_with("no heading")), "{raw}");
        }
    }

    #[test]
    fn a_key_at_the_end_of_a_line_owns_the_next_line() {
        let (raw, _) = outputs().swap_remove(5);
        assert!(misplaced(&raw, "{\"on\":[\"red lamp 1\"],\"off\":[\n\"blue lamp 2\"]}").is_none());
    }

    #[test]
    fn a_line_that_two_owners_share_may_stand_under_either() {
        let raw = "a.c:1:the same line\nb.c:1:the same line\nc.c:2:some other line\n";
        assert!(misplaced(raw, "b.c\n1:the same line\n").is_none());
        assert!(misplaced(raw, "c.c\n1:the same line\n").is_some());
    }
}
