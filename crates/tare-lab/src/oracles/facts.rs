//! Finds what must survive in raw output: errors, paths, line numbers, counts and changed lines.
//! A view may regroup them, so each is looked for by its words, not by its spelling.

use std::collections::HashSet;
use std::fmt;

use crate::text::{excerpt, pattern};

/// A view may shorten a longer message.
const MESSAGE_BYTES: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact<'a> {
    /// A message that says what went wrong.
    Error(&'a str),
    FailedTest(&'a str),
    /// A warning, or a further line of an error.
    Remark(&'a str),
    Location {
        file: &'a str,
        line: &'a str,
    },
    Path(&'a str),
    Count {
        number: &'a str,
        of: &'a str,
    },
    Change(&'a str),
}

impl fmt::Display for Fact<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Error(text) => write!(formatter, "the error {}", excerpt(text)),
            Self::FailedTest(name) => write!(formatter, "the failed test {}", excerpt(name)),
            Self::Remark(text) => write!(formatter, "the message {}", excerpt(text)),
            Self::Location { file, line } => write!(formatter, "the location `{file}:{line}`"),
            Self::Path(path) => write!(formatter, "the path {}", excerpt(path)),
            Self::Count { number, of } => write!(formatter, "the count `{number} {of}`"),
            Self::Change(text) => write!(formatter, "the changed line {}", excerpt(text)),
        }
    }
}

/// Each fact, after the index of its line.
pub fn facts(text: &str) -> Vec<(usize, Fact<'_>)> {
    let mut facts = Vec::new();
    let (mut is_in_hunk, mut above) = (false, "");
    for (index, line) in text.lines().enumerate() {
        is_in_hunk =
            line.starts_with("@@ -") || is_in_hunk && line.starts_with(['+', '-', ' ', '\\']);
        if is_in_hunk {
            let is_change =
                line.starts_with(['+', '-']) && !pattern!(r"^(---|\+\+\+) ").is_match(line);
            facts.extend(is_change.then_some((index, Fact::Change(line))));
        } else if !is_quoted_source(line) {
            let found = messages(line, above).into_iter().chain(figures(line));
            facts.extend(found.map(|fact| (index, fact)));
        }
        above = line;
    }
    facts
}

/// Compilers quote source beside its line number. The agent can read that from the file.
fn is_quoted_source(line: &str) -> bool {
    pattern!(r"^\s*>?\s*[0-9]+\s*[|│]").is_match(line)
}

fn group<'a>(pattern: &regex::Regex, line: &'a str) -> Option<&'a str> {
    pattern.captures(line)?.iter().skip(1).flatten().next().map(|found| found.as_str())
}

fn messages<'a>(line: &'a str, above: &str) -> Vec<Fact<'a>> {
    let failed_test = pattern!(r"^ *(?:--- )?(?:FAIL|FAILED|not ok):? +(.+?)(?: - .*)?$");
    let labelled = pattern!(
        r"(?x-u) (?:^|[\ \]])( (?: (?i:error|fatal|warning|panic) | \w+(?:Error|Exception) )
                               (?:\[\w+\]|\ [A-Z]+\d+)? :\ (?u:.+) )"
    );
    let logged = pattern!(r"^\S*·\S* +\[?(?:ERROR|FATAL)\]? +(.+)");
    let test = group(failed_test, line).map(Fact::FailedTest);
    // Rust and Go print a failure's message, with no label, on the line below its heading.
    let is_below_heading = pattern!(r"panicked at \S+:$|^ *--- FAIL: ").is_match(above);
    let message = if let Some(text) = line.strip_prefix("E   ") {
        Some((text, !above.starts_with("E ")))
    } else if let Some(text) = group(labelled, line) {
        // A summary may give only the start of a message.
        let is_shortened = test.is_some() && text.ends_with("...");
        (!is_shortened).then(|| (text, !pattern!("^(?i)warning").is_match(text)))
    } else if is_below_heading && test.is_none() {
        let text = group(pattern!(r"^ +\w+\.go:\d+: (.+)"), line);
        text.or(above.ends_with(':').then_some(line)).map(|text| (text, true))
    } else {
        group(logged, line).map(|text| (text, true))
    };
    let message = message.map(|(text, is_error)| match is_error {
        true => Fact::Error(gist(text)),
        false => Fact::Remark(gist(text)),
    });
    test.into_iter().chain(message).collect()
}

/// The start of a message, without a closing "(run `cargo fix` to …)", which is only advice.
fn gist(message: &str) -> &str {
    let advice = pattern!(r" \(run `[^`]+` to [^)]*\)$").find(message);
    let message = message.split_at(advice.map_or(message.len(), |it| it.start())).0.trim();
    match message.split_at(message.floor_char_boundary(MESSAGE_BYTES)) {
        (whole, "") => whole,
        (start, _) => start.trim_end_matches(char::is_alphanumeric),
    }
}

/// The paths, locations and counts in a line.
pub fn figures(line: &str) -> Vec<Fact<'_>> {
    let location =
        pattern!(r#"([A-Za-z_][\w-]*\.[a-z]{1,5})(?::|\(|", line )([0-9]+)(?:[:,) ]|$)"#);
    let path = pattern!(
        r"^(?:\s*(?:modified|deleted|new file):\s+|[ MADR?]{2} |[-l][rwx-]{9} .* |\+\+\+ b/)?((?:[\w.-]*/)*[\w-]+\.[a-z]{1,5})$"
    );
    let count = pattern!(
        r"(?:^|[ (])([1-9][0-9]*) (passed|failed|passing|failing|skipped|errors?|warnings?|problems?|vulnerabilit\w+|files? changed)(?-u:\b)"
    );
    let mut facts = Vec::from_iter(group(path, line).map(Fact::Path));
    if !line.contains("://") || line.contains("file://") {
        let found = location.captures_iter(line).map(|found| found.extract().1);
        facts.extend(found.map(|[file, line]| Fact::Location { file, line }));
    }
    let found = count.captures_iter(line).map(|found| found.extract().1);
    facts.extend(found.map(|[number, of]| Fact::Count { number, of }));
    facts
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A text in which facts are looked up.
pub struct Reading<'a> {
    text: &'a str,
    words: HashSet<&'a str>,
}

impl<'a> Reading<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, words: words(text).collect() }
    }

    pub fn has_words(&self, text: &str) -> bool {
        words(text).all(|word| self.words.contains(word))
    }

    pub fn has(&self, fact: &Fact) -> bool {
        match *fact {
            // In a long view, a message's words could each be found somewhere by chance.
            Fact::Error(text) => self.has_words(text) && self.has_in_one_line(text),
            Fact::FailedTest(text) | Fact::Remark(text) | Fact::Path(text) => self.has_words(text),
            // A file may be named once, above its line numbers.
            Fact::Location { file, line } => {
                self.text.split_once(file).is_some_and(|(_, below)| has_number(below, line))
            }
            Fact::Count { number, of } => {
                let lines = self.text.lines().filter(|line| line.contains(of));
                let mut clauses = lines.flat_map(|line| line.split([',', ';', '|']));
                clauses.any(|clause| clause.contains(of) && has_number(clause, number))
            }
            Fact::Change(line) => self.text.contains(line.trim_end()),
        }
    }

    fn has_in_one_line(&self, text: &str) -> bool {
        // A view may move a path to a heading.
        let own = || text.split(' ').filter(|field| !field.contains('/')).flat_map(words);
        let mut lines = self.text.lines();
        self.text.contains(text) || lines.any(|line| own().all(|word| line.contains(word)))
    }
}

fn has_number(text: &str, number: &str) -> bool {
    let is_digit = |it: char| it.is_ascii_digit();
    text.match_indices(number).any(|(at, _)| {
        !text.split_at(at).0.ends_with(is_digit)
            && !text.split_at(at + number.len()).1.starts_with(is_digit)
    })
}
