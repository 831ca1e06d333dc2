//! Ruby's backtraces, bare or within a test runner's report.

use crate::filter::Context;
use crate::line::Line;
use crate::pattern::Pattern;
use crate::shapes::traces;
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "ruby-trace",
    summary: "Frames of gems and the standard library in a backtrace",
    signatures: &[":in `", ":in '"],
    filter,
    ..Tool::USUAL
};

fn filter(lines: &[Line], context: &Context) {
    // The runners hide library frames themselves, and these flags are how to ask for them.
    let wants_all = context.command.invocations().any(|run| {
        ["rspec", "rake", "rails"].iter().any(|runner| run.is(runner))
            && run.has_flag(&["-b", "--backtrace", "--trace"])
    });
    if !wants_all {
        traces::cut_library_lines(lines, is_library_frame);
    }
}

fn is_library_frame(text: &str) -> Option<bool> {
    static FRAME: Pattern = Pattern::new(r"^\s*(?:from |# )?(\S+):\d+:in [`'][^']*'$");
    // The version tells an installed gem from a project's own `gems` folder.
    static LIBRARY: Pattern = Pattern::new(r"/gems/[^/]+-\d|/lib/ruby/|^<internal:|^/usr/.*bin/");
    let [path] = text.ends_with('\'').then(|| FRAME.groups(text))??;
    Some(LIBRARY.matches(path))
}
