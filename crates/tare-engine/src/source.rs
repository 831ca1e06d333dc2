//! Which stage of a pipeline gives its output its format.

use tare_shell::{Invocation, Pipeline};

/// In a pipeline, these pass on some of the producer's lines in the producer's format.
const TRIMMERS: &[&str] = &[
    "awk", "cat", "cut", "egrep", "fgrep", "grep", "head", "less", "more", "rg", "sed", "sort",
    "strings", "tail", "tee", "tr", "uniq",
];

/// These print little, and never another tool's format.
const PLAIN: &[&str] = &[
    "[", "basename", "chmod", "cp", "date", "dirname", "echo", "false", "kill", "ln", "mkdir",
    "mv", "printf", "pwd", "realpath", "rm", "sed", "sleep", "test", "touch", "true", "wc",
    "which",
];

pub(crate) fn is_plain(stage: &Invocation) -> bool {
    PLAIN.contains(&stage.program.as_str())
}

/// The stage whose format the pipeline's output has, and the stages after it.
pub(crate) fn source_and_trimmers(pipeline: &Pipeline) -> Option<(&Invocation, &[Invocation])> {
    // Behind `xargs`, a `cat` reads files and a `grep` searches them.
    let is_trimmer = |stage: &Invocation| {
        TRIMMERS.contains(&stage.program.as_str())
            && !stage.prefixes.iter().any(|prefix| prefix.program == "xargs")
    };
    let source = pipeline.stages.iter().rposition(|stage| !is_trimmer(stage)).unwrap_or(0);
    pipeline.stages[source..].split_first()
}
