//! The names that tar lists or unpacks.

use tare_shell::Invocation;

use super::ls;
use crate::filter::Context;
use crate::line::{Line, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::paths::{self, PathLine};
use crate::shapes::table;
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "tar",
    summary: "Padding; folders, said once",
    commands: &["bsdtar", "gtar", "tar"],
    turn: Turn::Last,
    prints_file_text: |tar| has_option(tar, "-O", "--to-stdout"),
    filter,
    ..Tool::USUAL
};

fn filter(lines: &[Line], context: &Context) {
    let is_long = |tar| has_option(tar, "-t", "--list") && has_option(tar, "-v", "--verbose");
    let names = |tar| has_option(tar, "-t", "--list") || has_option(tar, "-v", "--verbose");
    if context.invocations.iter().any(is_long) {
        paths::shrink_rows(lines, long_row);
        // BSD's tar lists as `ls -l` does.
        for_open_runs(lines, ls::long::shrink);
    } else if context.invocations.iter().any(names) {
        // BSD's tar puts a letter before each name, and an error after it.
        for verb in ["a ", "x "] {
            let name = |text| str::strip_prefix(text, verb).filter(|name| !name.contains(' '));
            paths::gather(lines, verb.trim_ascii_end(), name);
        }
        // Without its invocations, only what is evidently a path counts as one.
        let context = Context { invocations: &[], ..*context };
        for_open_runs(lines, |lines| paths::shrink(lines, &context));
    }
}

/// The first argument holds options even without a dash, as in `tar xvf`.
fn has_option(tar: &Invocation, short: &str, long: &str) -> bool {
    let bundle = tar.args.first().filter(|first| !first.starts_with('-'));
    tar.has_flag(&[short, long]) || bundle.is_some_and(|it| it.contains(short.trim_matches('-')))
}

fn long_row(text: &str) -> Option<PathLine<'_>> {
    static ROW: Pattern = Pattern::new(r"^([-dl]\S{9} \S+/\S+ +\d+ [\d-]{10} [\d:]+) (\S.*)$");
    let [facts, path] = ROW.groups(text)?;
    Some(PathLine::new(table::unpadded(facts) + " ", path, ""))
}
