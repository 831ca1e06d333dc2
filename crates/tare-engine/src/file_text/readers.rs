//! The commands that print a file's text.

use tare_shell::{CommandLine, Invocation, Pipeline};

use crate::choose::{is_plain, source_and_trimmers};
use crate::tools::named_by;

/// These print the files that they are given, or some of their lines. Separated by spaces.
const READERS: &str = "awk base32 base64 bat batcat bzcat cat col colrm column comm cut delta \
    difft dwdiff envsubst expand fmt fold gawk gcat ghead glow gsed gtail hd head hexdump highlight \
    icdiff iconv join less look lz4cat lzcat mawk more nawk nl od paste pr pv pygmentize rev sdiff \
    sed shuf sort strings tac tail tee tr unexpand uniq wdiff xmllint xxd xzcat yq zcat zgrep zless \
    zmore zstdcat";
const DECOMPRESSORS: &str = "brotli bunzip2 bzip2 gunzip gzip lz4 pigz unxz unzstd xz zstd";
const INTERPRETERS: &str = "bun deno node perl php python ruby";

/// The endings of files that are shown more often than they are run or compiled.
const DOCUMENTS: &str =
    "cfg conf csv html ini json jsonl lock log md rst toml tsv txt xml yaml yml";

/// How a script that is typed into the line gets at a file's text.
const READING_CALLS: &[&str] = &[
    ".read()",
    ".readlines(",
    "File.foreach",
    "File.read",
    "IO.read",
    "copyfileobj(",
    "createReadStream",
    "file_get_contents",
    "fileinput",
    "getsource",
    "in open(",
    "line in f",
    "readFile",
    "readTextFile",
    "read_text(",
    "readfile(",
];

/// A longer argument is prose or data, and no shell line.
const LONGEST_INNER_LINE: usize = 4096;

fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// Whether any of what `pipeline` prints may be a file's text.
pub(crate) fn prints_file_text(pipeline: &Pipeline, line: &str) -> bool {
    let Some((source, _)) = source_and_trimmers(pipeline) else { return false };
    let mut tools = named_by(source).peekable();
    match source.program.as_str() {
        "echo" | "printf" => {
            let is_expanded = source.args.iter().any(|arg| arg.contains(['$', '`']));
            is_expanded && (pipeline.stages.iter().any(is_reader) || holds_a_file(line))
        }
        _ if is_reader(source) => true,
        name if is_among(name, INTERPRETERS) => has_reading_script(source, line),
        _ if is_plain(source) => false,
        "git" if tools.peek().is_none() => false,
        _ if tools.peek().is_none() => runs_a_reader(source) || is_given_a_document(source),
        _ => tools.any(|tool| (tool.prints_file_text)(source)),
    }
}

/// Whether printing files is this program's job.
pub(crate) fn is_reader(stage: &Invocation) -> bool {
    let has_arg = |wanted: fn(&str) -> bool| stage.args.iter().any(|arg| wanted(arg));
    let edits_in_place = || stage.has_flag(&["-i", "--in-place"]);
    match stage.program.as_str() {
        "sed" | "gsed" | "yq" => !edits_in_place(),
        "perl" | "ruby" => stage.has_flag(&["-n", "-p"]) && !edits_in_place(),
        "dd" => !has_arg(|arg| arg.starts_with("of=") && arg != "of=/dev/stdout"),
        "cp" => has_arg(|arg| arg == "/dev/stdout"),
        "git" => stage.is("git cat-file"),
        name if is_among(name, DECOMPRESSORS) => {
            stage.has_flag(&["-c", "--stdout"]) || stage.operands().next().is_none()
        }
        name => is_among(name, READERS),
    }
}

/// Whether a reader is among the arguments, as in `hg cat a.rs` or `ssh web 'cd app; cat a.rs'`.
pub(crate) fn runs_a_reader(stage: &Invocation) -> bool {
    let is_reading_line = |arg: &String| {
        arg.len() <= LONGEST_INNER_LINE
            && arg.contains(' ')
            && names_a_reader(arg)
            && CommandLine::parse(arg).pipelines.iter().any(|inner| {
                source_and_trimmers(inner).is_some_and(|(source, _)| is_reader(source))
            })
    };
    // A line with a variable in it stands as it was typed, quotes included.
    let is_unparsed = |arg: &String| arg.starts_with('"') && names_a_reader(arg);
    let before_an_operand = stage.args.split_last().map_or(&[][..], |(_, earlier)| earlier);
    before_an_operand.iter().any(|arg| is_among(arg.rsplit('/').next().unwrap_or(arg), READERS))
        || stage.args.iter().any(|arg| is_reading_line(arg) || is_unparsed(arg))
}

pub(super) fn names_a_reader(text: &str) -> bool {
    text.split(|c: char| c.is_whitespace() || "\"'(;&|".contains(c))
        .any(|word| is_among(word, READERS))
}

/// Whether a variable or a substitution may hold a file's text.
fn holds_a_file(line: &str) -> bool {
    let starts_with_a_reader = |inner: &str| {
        let (name, rest) = inner.trim_ascii_start().split_once(' ').unwrap_or_default();
        inner.starts_with('<')
            || (is_among(name, READERS) && !rest.starts_with("<<"))
            || (name == "git" && (rest.starts_with("cat-file ") || rest.starts_with("show ")))
    };
    line.split("$(").skip(1).chain(line.split('`').skip(1).step_by(2)).any(starts_with_a_reader)
        || ["done <", "done<", "mapfile ", "readarray "].iter().any(|text| line.contains(text))
}

/// An option's value, as in `--config a.toml`, is a setting and not the program's subject.
fn is_given_a_document(stage: &Invocation) -> bool {
    let is_document = |arg: &str| arg.rsplit_once('.').is_some_and(|it| is_among(it.1, DOCUMENTS));
    let previous = [""].into_iter().chain(stage.args.iter().map(String::as_str));
    let mut pairs = previous.zip(&stage.args);
    pairs.any(|(before, arg)| !before.starts_with('-') && !arg.starts_with('-') && is_document(arg))
}

/// A script that also writes is an edit, which has little to say.
fn has_reading_script(interpreter: &Invocation, line: &str) -> bool {
    let is_typed = interpreter.has_flag(&["-c", "-e", "-p", "-r", "--eval", "--print"])
        || interpreter.operands().all(|operand| operand == "eval");
    let writes = || line.matches("write").count() > line.matches("stdout.write").count();
    is_typed && READING_CALLS.iter().any(|call| line.contains(call)) && !writes()
}

/// Whether a program is given a JSON file, so that JSON in its output may be that file's text.
pub(crate) fn is_given_json(command: &CommandLine) -> bool {
    command.invocations().flat_map(|stage| &stage.args).any(|arg| arg.ends_with(".json"))
}
