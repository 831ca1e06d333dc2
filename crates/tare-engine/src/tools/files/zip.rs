//! zip and unzip, which put a verb before each file.

use crate::filter::Context;
use crate::line::Line;
use crate::pattern::Pattern;
use crate::shapes::paths;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "zip",
    summary: "Each file's verb and ratio; folders, said once",
    commands: &["unzip", "zip"],
    signatures: &["  inflating: ", " (deflated "],
    prints_file_text: |stage| stage.is("unzip") && stage.has_flag(&["-c", "-p"]),
    filter,
    ..Tool::USUAL
};

fn filter(lines: &[Line], _: &Context) {
    // A file that fails its check has more words after its name, and so stays as it is.
    static UNPACKED: Pattern = Pattern::new(r"^ +(?:creating|extracting|inflating): (\S+) *$");
    static ADDED: Pattern = Pattern::new(r"^  adding: (\S+) \((?:deflated|stored) \d+%\)$");
    for (label, pattern) in [("extracting:", &UNPACKED), ("adding:", &ADDED)] {
        paths::gather(lines, label, |text| pattern.groups(text).map(|[path]| path));
    }
}
