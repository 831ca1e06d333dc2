//! Vite's builds.

use crate::line::{Line, Reason};
use crate::pattern::Pattern;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "vite",
    summary: "Build steps and the list of small assets",
    commands: &["vite build"],
    signatures: &[" modules transformed.", " │ gzip: "],
    runs_others: true,
    filter: |lines, _| lines.iter().for_each(|&line| shrink_line(line, line.text())),
    ..Tool::USUAL
};

static SMALL_ASSETS: Reason = Reason::gathered("asset under 100 kB", "assets under 100 kB");

static STEP: Pattern = Pattern::new(concat!(
    r"^(?:transforming(?:\.\.\.| \(\d+\) \S+)|(?:rendering chunks|computing gzip size)(?: \(\d+\))?\.\.\.",
    r"|✓ \d+ modules transformed\.)$",
));
/// Larger assets stay, since they are what a warning about size means.
static SMALL_ASSET: Pattern =
    Pattern::new(r"^\S+/\S+ +\d\d?\.\d\d kB(?: │ (?:gzip|map): +[\d.,]+ kB)*$");

/// Marks `line`, in which Vite wrote `text`.
pub(super) fn shrink_line(line: Line, text: &str) {
    if STEP.matches(text) {
        line.noise();
    } else if text.ends_with(" kB") && SMALL_ASSET.matches(text) {
        line.cut(&SMALL_ASSETS);
    }
}
