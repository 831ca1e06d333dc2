//! Tells the terms that developer tools print as a matter of course from the substance of a line.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::looks::with_ascii_edges;
use crate::judge::loss::{Line, Term};
use crate::judge::terms::Form;

/// Stretches of a line. The last `ROUTINE_KINDS` are no filler in a line that speaks of trouble.
pub const FILLERS: [(&str, &str); 11] = [
    (
        "timing",
        r"(?i)(\b(finished|completed|done|took|time|elapsed|duration|in|after|start|at)\W+)*·|\b[0-9]+:[0-9:.]{5,}|\b(time|elapsed|duration)\W+[0-9:.]+|\b[0-9]+\.[0-9]{3,}\b|\b(mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b[ 0-9]*|[-+][01][0-9][03]0\b",
    ),
    (
        "meter",
        r"(?i)\b[0-9][0-9.,]* ?([kmg]i?b|b|bytes)\b(/s\w*)?|[(\[] *[0-9]+( ?/ ?[0-9]+|%) *[)\]]|^#[0-9]+",
    ),
    (
        "nought",
        r"\b0 [A-Za-z]+( out)?|\b[A-Za-z-]+([:=] *0($|[ ,;)])| 0($|,))|\b[A-Za-z]+: +(none|\{\}|\[\])",
    ),
    (
        "id",
        r"\b0x[0-9a-f]+|\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]+|\b[0-9a-f]{12,}|^index \S+|\b(mode )?100[67][45][45]\b|^[-dl][-rwx]{9}\S* +[0-9]+",
    ),
    (
        "scaffold",
        r"^@@.*@@|^(diff --git|---|\+\+\+) [ab]/| b/|^\W*[0-9]+ *[|│]\s*$|^\s*(File|at|from) |, line |(?i)^\W*(info|debug|trace|notice|verbose)\b",
    ),
    ("link", r"https?://\S+"),
    (
        "advice",
        r"(?i)(^\W*|[(.;:,\]] *)(hint|help|tip|note: run|use|see|run|re-?run|try|please|you can|to (see|get|learn|\w+ th)|for (more|further|details|help)|learn|read more|visit|consider|enable|if you)\b:? +[^ 0-9].*",
    ),
    (
        "library",
        r"(?i)^\W*(at |from |File |[0-9]+: )?(\S+ ){0,3}[(\x22]?(/(usr|opt|rustc|lib)/\S+(:|, line )[0-9]|\S*(/vendor/|node_modules/|site-packages/|/gems/|\binternal/)).*|^\W*(at |[0-9]+: )?<?(java|javax|jdk|sun|org|std|core|alloc|system|runtime)(\.|::)[^ ]*(\(.*|$)",
    ),
    ("version", r"\bv?[0-9]+\.[0-9]+\.[0-9][\w.+-]*"),
    ("chore", r"^[^A-Za-z]*(\[[^\]]*\][^A-Za-z]*|\w+: )?([A-Z][a-z]+ing|[a-z]{3,}ing) .*"),
    ("pass", r"^\W*(✓|✔|ok\b|PASS).*|.*(\.\.\.? ?(ok|OK|done|Passed|yes)|PASSED|\[OK\]).*"),
];
const ROUTINE_KINDS: usize = 2;

/// Small words, and the stems of words for advice, chores, success, the machine and measures.
const STOCK_WORDS: &str = "a an and are as at be by can do does for from has have if in is it of on or that the this to \
    will with \
    you your please see use try hint tip help more info information details docs documentation \
    visit learn rerun enable disable consider run above below available option flag \
    download fetch resolv load read writ build built compil link check scan search prepar \
    process collect unpack extract install copy creat generat configur detect connect start \
    initializ updat enter leav look using runn wait clean remov sav comput count compress receiv \
    select sett lock find determin analyz bundl transform render \
    done finish complet success succeed ok pass ready already cach unchang \
    version platform director cache config environment plugin seed thread worker pid home usr \
    lib tmp bin opt linux x86 mode index registry server target profile \
    time took elapsed duration second ms kb mb gb kib mib byte size speed eta memory total";
const ENDINGS: &str = "s e es ed d ing ings ion ation or ors er ure ures ful fully y ies";

/// Why a term may be filler.
#[derive(Default)]
pub struct Filler {
    pub kinds: [bool; FILLERS.len()],
    is_stock_or_typed: bool,
}

impl Filler {
    /// One for each term. `typed` holds the command's words, in lower case.
    pub fn of(line: &Line, is_alarming: bool, typed: &HashSet<String>) -> Vec<Self> {
        static PATTERNS: LazyLock<[Regex; FILLERS.len()]> = LazyLock::new(|| {
            FILLERS.map(|it| Regex::new(&with_ascii_edges(it.1)).expect("the patterns are valid"))
        });
        let of_term = |term: &Term| {
            let word = term.text.to_lowercase();
            let is_letter = word.len() == 1 && term.form == Form::Word;
            let is_stock_or_typed = is_letter || is_stock(&word) || typed.contains(&word);
            Self { is_stock_or_typed, ..Self::default() }
        };
        let mut fillers = Vec::from_iter(line.terms.iter().map(of_term));
        let kinds = FILLERS.len() - if is_alarming { ROUTINE_KINDS } else { 0 };
        for (kind, pattern) in PATTERNS.iter().enumerate().take(kinds) {
            for found in pattern.find_iter(&line.text) {
                let [first, end] = [found.start(), found.end()]
                    .map(|at| line.terms.partition_point(|term| term.span.start < at));
                fillers[first..end].iter_mut().for_each(|it| it.kinds[kind] = true);
            }
        }
        fillers
    }

    pub fn is_substance(&self) -> bool {
        !self.is_stock_or_typed && !self.kinds.contains(&true)
    }
}

fn is_stock(word: &str) -> bool {
    static STEMS: LazyLock<HashSet<&str>> = LazyLock::new(|| STOCK_WORDS.split(' ').collect());
    let stems = ENDINGS.split(' ').filter_map(|ending| word.strip_suffix(ending));
    stems.filter(|stem| stem.len() > 2).chain([word]).any(|stem| STEMS.contains(stem))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::features::looks::Looks;
    use crate::judge::loss::align;

    #[test]
    fn what_is_left_of_a_line_is_its_substance() {
        for (text, expected) in [
            ("3 broken, 0 ignored; finished in 0.31s", "3 broken"),
            ("Downloading left-pad from https://example.com/a", ""),
            ("Downloading left-pad failed", "left-pad failed"),
            ("lamp is stale (use `make fresh` to renew it)", "lamp stale"),
            ("  at java.util.List.get(List.java:9)", ""),
            ("java.lang.IllegalStateException: empty", "java.lang.IllegalStateException empty"),
            ("Make: lamp", "lamp"),
        ] {
            let line = &align(text, "")[0];
            let typed = HashSet::from(["make".to_owned()]);
            let fillers = Filler::of(line, Looks::of(text).is_alarming(), &typed);
            let left = line.terms.iter().zip(fillers).filter(|it| it.1.is_substance());
            assert_eq!(Vec::from_iter(left.map(|it| &*it.0.text)).join(" "), expected, "{text}");
        }
    }
}
