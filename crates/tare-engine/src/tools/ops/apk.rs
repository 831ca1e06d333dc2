//! Alpine's package manager, most often met in an image's build.

use crate::pattern::Pattern;
use crate::shapes::install::{self, Step};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "apk",
    summary: "Index downloads and triggers; long lists of installed packages",
    commands: &["apk add", "apk update", "apk upgrade"],
    signatures: &["/APKINDEX.tar.gz", ") Installing "],
    filter: |lines, context| install::shrink(lines, context, step),
    ..Tool::USUAL
};

fn step(text: &str) -> Option<Step<'_>> {
    static ADDED: Pattern = Pattern::new(r"^\( *\d+/\d+\) Installing (\S+) \(\S+\)$");
    static CHATTER: Pattern =
        Pattern::new(r"^(?:fetch \S+/APKINDEX\.tar\.gz|Executing \S+\.trigger)$");
    match ADDED.groups(text) {
        Some([name]) => Some(Step::Added(name)),
        None => CHATTER.matches(text).then_some(Step::Chatter),
    }
}
