//! The .NET SDK: MSBuild's messages, test runs and stack traces.

use crate::filter::Context;
use crate::line::{Line, for_open_runs};
use crate::pattern::Pattern;
use crate::shapes::failures;
use crate::shapes::test_run::{self, Outcome};
use crate::shapes::{diagnostics, recap, traces};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "dotnet",
    summary: "Restore chatter, repeated diagnostics, passing tests and framework frames",
    commands: &[
        "dotnet build",
        "dotnet format",
        "dotnet pack",
        "dotnet publish",
        "dotnet restore",
        "dotnet test",
        "msbuild",
    ],
    signatures: &["Determining projects to restore", ".csproj]", ".fsproj]", "   at System."],
    filter,
    ..Tool::USUAL
};

const CHATTER: [&str; 12] = [
    "  Determining projects to restore...",
    "MSBuild version ",
    "VSTest version ",
    "Microsoft (R) Test Execution Command Line Tool",
    "Copyright (c) Microsoft Corporation.",
    "Starting test execution, please wait...",
    "A total of 1 test files matched ",
    "Write your first app: https://aka.ms/",
    "Find out what's new: https://aka.ms/",
    "Explore documentation: https://aka.ms/",
    "Report issues and find source on GitHub: ",
    "Use 'dotnet --help' to see available commands",
];
const FRAMEWORKS: [&str; 7] =
    ["System.", "Microsoft.", "Xunit.", "NUnit.", "FluentAssertions.", "Moq.", "Newtonsoft."];

fn filter(lines: &[Line], _: &Context) {
    failures::mark(
        lines,
        &failures::USUAL,
        |text| Some(text.strip_prefix("  Failed ")?.strip_suffix("s]")?.rsplit_once(" [")?.0),
        |text| {
            ["  Passed ", "  Skipped ", "[xUnit.net ", "Failed! ", "Test Run "]
                .iter()
                .any(|it| text.starts_with(it))
        },
    );
    recap::drop_restated(
        lines,
        |text| matches!(text, "Build succeeded." | "Build FAILED."),
        |text| text.ends_with(" Warning(s)"),
    );
    test_run::shrink(lines, outcome);
    traces::cut_library_lines(lines, is_library_frame);
    let mut last_project = None;
    for line in lines.iter().filter(|line| line.is_open()) {
        if let Some((message, project)) = split_project(line.text())
            && last_project.replace(project) == Some(project)
        {
            line.edit(message);
        }
    }
    // MSBuild indents what follows, which would otherwise be taken for a diagnostic's details.
    for_open_runs(lines, |lines| {
        for stretch in lines.split(|line| line.indent() > 0) {
            diagnostics::shrink(stretch, |head| {
                head.is_in(&["cs", "fs", "vb", "razor", "cshtml", "xaml"]) && head.has_column()
            });
        }
    });
}

fn outcome(text: &str) -> Option<Outcome> {
    static XUNIT_STAGE: Pattern = Pattern::new(
        r"^\[xUnit\.net [\d:.]+\] +(?:(?:Discovering|Discovered|Starting|Finished): |xUnit\.net VSTest Adapter )",
    );
    if text.starts_with("  Passed ") && text.ends_with("s]") {
        Some(Outcome::Passed)
    } else if text.starts_with("  Skipped ") && text.ends_with("s]") {
        Some(Outcome::Skipped)
    } else {
        let is_stage = text.starts_with("[xUnit.net ") && XUNIT_STAGE.matches(text);
        (is_stage || CHATTER.iter().any(|start| text.starts_with(start)))
            .then_some(Outcome::Chatter)
    }
}

/// A frame with a source line is the project's, whatever its namespace.
fn is_library_frame(text: &str) -> Option<bool> {
    let call = text.strip_prefix("   ")?.trim_ascii_start().strip_prefix("at ")?;
    Some(!call.contains(":line ") && FRAMEWORKS.iter().any(|name| call.starts_with(name)))
}

/// A diagnostic and the project that ends it, if the file is in that project's folder.
fn split_project(text: &str) -> Option<(&str, &str)> {
    let (message, project) = text.strip_suffix("proj]")?.rsplit_once(" [")?;
    let (folder, _) = project.rsplit_once(['/', '\\'])?;
    message.strip_prefix(folder)?.starts_with(['/', '\\']).then_some((message, project))
}
