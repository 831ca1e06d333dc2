//! xcodebuild's log of build steps. The compilers' and the tests' lines are left to their filters.

use crate::filter::Context;
use crate::line::{Line, Reason, cut_as_one};
use crate::pattern::Pattern;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "xcodebuild",
    summary: "Build steps, with their command lines and environments",
    commands: &["xcodebuild"],
    signatures: &["' from project '"],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

static STEPS: Reason = Reason::gathered("build step", "build steps");

fn filter(lines: &[Line], _: &Context) {
    let is_detail = |line: &Line| {
        let text = line.text();
        let command = text.strip_prefix("    ").unwrap_or_default();
        line.is_blank()
            || ["cd ", "export ", "/", "builtin-", "write-file "]
                .iter()
                .any(|start| command.starts_with(start))
    };
    for step in lines.chunk_by(|_, next| is_detail(next)) {
        if is_step(step[0].text()) {
            cut_as_one(step, &STEPS);
        }
    }
}

/// Warnings end with their target too, and the list of failed steps is indented. Both stay.
fn is_step(text: &str) -> bool {
    static IN_TARGET: Pattern =
        Pattern::new(r"^[A-Z][A-Za-z]+(?:\\ \w+)* .*\(in target '.*' from project '.*'\)$");
    const SHARED: [&str; 7] = [
        "ClangStatCache ",
        "ComputePackagePrebuildTargetDependencyGraph",
        "CreateBuildDirectory ",
        "ExecuteExternalTool ",
        "SwiftExplicitDependencyGeneratePcm ",
        "SwiftExplicitDependencyCompileModuleFromInterface ",
        "WriteAuxiliaryFile ",
    ];
    (text.ends_with("')") && IN_TARGET.matches(text))
        || SHARED.iter().any(|start| text.starts_with(start))
}
