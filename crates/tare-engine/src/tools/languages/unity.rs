//! The Unity editor's log, as a batch run prints it with `-logFile -`.

use rustc_hash::FxHashSet;

use crate::filter::Context;
use crate::line::{Line, Reason, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::{diagnostics, traces};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "unity",
    summary: "Imports, profiles and other housekeeping; engine frames; repeated compiler messages",
    commands: &["Unity", "unity-editor"],
    signatures: &[
        "[Licensing::",
        "Domain Reload Profiling: ",
        " using Guid(",
        "UnityEngine.Debug:",
    ],
    filter,
    ..Tool::USUAL
};

static IMPORTS: Reason = Reason::gathered("imported asset", "imported assets");
static HOUSEKEEPING: Reason =
    Reason::gathered("line of the editor's housekeeping", "lines of the editor's housekeeping");

static IMPORT: Pattern = Pattern::new(r"^Start importing .* using Guid\(.* in [\d.]+ seconds *$");
/// Each takes the indented lines under it along.
static CHORE: Pattern = Pattern::new(concat!(
    r"^(?:\[(?:Licensing::\w+|UnityMemory|Subsystems|Performance|Physics::Module|ALLOC_\w+)\]",
    r"|Domain Reload Profiling: |Asset Pipeline Refresh|Memory Statistics:|Begin MonoManager ReloadAssembly",
    r"|Mono(?: path\[| config path|: successfully reloaded)|- (?:Loaded All Assemblies|Finished resetting)",
    r"|Register(?:ing precompiled | platform support module: |ed in [\d.]+ seconds)",
    r"|Refreshing native plugins |Preloading \d+ native plugins|Unloading \d+ [uU]nused ",
    r"|Memory consumption went from |Total: [\d.]+ ms \(FindLiveObjects|Application\.AssetDatabase ",
    r#"|DisplayProgressbar: |##utp:\{"type":"MemoryLeaks"|\[ *\d+/\d+ +\d+s\] )"#,
));
static TROUBLE: Pattern =
    Pattern::new(r"(?i)error|fail|exception|warning|invalid|unable|\bno valid");

fn filter(lines: &[Line], _: &Context) {
    let mut is_in_chore = false;
    let mut said = FxHashSet::default();
    for line in lines {
        let text = line.text();
        is_in_chore =
            (CHORE.matches(text) || (is_in_chore && line.indent() > 0)) && !TROUBLE.matches(text);
        let is_compiler_message = text.contains("): error CS") || text.contains("): warning CS");
        if is_in_chore {
            line.cut(&HOUSEKEEPING);
        } else if IMPORT.matches(text) {
            line.cut(&IMPORTS);
        } else if is_compiler_message && !said.insert(text) {
            // The build system prints it, and the console prints it again.
            line.merged();
        }
    }
    for_open_runs(lines, |lines| traces::cut_library_lines(lines, is_engine_frame));
    for_open_runs(lines, |lines| diagnostics::shrink(lines, |head| head.is_in(&["cs"])));
}

/// Reads a message's `Type:Method () (at File.cs:7)` and an exception's `  at Type.Method () [0x1] in …`.
fn is_engine_frame(text: &str) -> Option<bool> {
    static FRAME: Pattern =
        Pattern::new(r"^(?:  at (\S+) \(.*\) (?:\[0x|\(at ).*|(\S+:\S+) ?\(.*\))$");
    let [thrown, logged] = FRAME.groups(text)?;
    let namespaces = ["System.", "Unity.", "UnityEditor.", "UnityEngine."];
    Some(namespaces.iter().any(|it| thrown.starts_with(it) || logged.starts_with(it)))
}
