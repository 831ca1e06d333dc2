//! Node's stack traces and warnings, whichever script prints them.

use super::excerpts::{CONTEXT, LONGEST_SOURCE};
use crate::filter::Context;
use crate::line::Line;
use crate::shapes::traces::{self, Frame, Innermost};
use crate::tools::Tool;

pub(super) static TOOL: Tool = Tool {
    name: "node",
    summary: "The runtime's and libraries' stack frames; hints after warnings",
    commands: &["node", "tsx", "ts-node"],
    signatures: &[
        "(node:",
        "node:internal/",
        "node_modules/",
        "node_modules\\",
        "for the debugger to",
    ],
    runs_others: true,
    filter,
    ..Tool::USUAL
};

/// These start a module, a test or a callback, and so lie under every trace.
const LAUNCHERS: &[&str] = &[
    "node:internal/modules/",
    "node:internal/main/",
    "node:internal/process/",
    "node:internal/test_runner/",
    "node:internal/timers",
    "node:async_hooks",
    "node:diagnostics_channel",
];

fn filter(lines: &[Line], _: &Context) {
    for trace in lines.split(|line| !is_frame(line.text())) {
        shrink_trace(trace);
    }
    for line in lines {
        let text = line.text();
        let is_hint = text.starts_with("(Use `node --trace-")
            || matches!(text, "Debugger attached." | "Waiting for the debugger to disconnect...");
        if is_hint {
            line.noise();
        }
    }
    lines.windows(3).for_each(cut_foreign_source);
}

fn is_frame(text: &str) -> bool {
    let call = text.trim_ascii_start();
    let place = call.trim_end_matches([' ', '{', ',', ')']);
    call.len() < text.len()
        && call.starts_with("at ")
        && (ends_in_position(place) || is_built_in(place))
}

/// `…:12:5`.
fn ends_in_position(place: &str) -> bool {
    let is_number = |part: &&str| part.parse::<u32>().is_ok();
    place.rsplit(':').take(2).filter(is_number).count() == 2
}

/// A function with no source, such as `Array.map` or `Promise.all`.
fn is_built_in(call: &str) -> bool {
    call.trim_end_matches(')').ends_with("(<anonymous>") || call.contains(" (index ")
}

/// Shrinks one trace, given as a frame a line with the innermost first.
pub(super) fn shrink_trace(trace: &[Line]) {
    let mut frames = Vec::new();
    for (index, line) in trace.iter().enumerate() {
        let text = line.text();
        // The last frame may also open the list of the error's properties.
        let opens_properties = text.ends_with(" {");
        if index > 0 && LAUNCHERS.iter().any(|launcher| text.contains(launcher)) {
            if opens_properties { line.edit("{") } else { line.noise() }
        } else if !opens_properties {
            let is_library = is_built_in(text)
                || ["node_modules", "(node:", " node:", "(ext:"].iter().any(|s| text.contains(s));
            frames.push(Frame { lines: &trace[index..=index], is_library });
        }
    }
    traces::cut_library_frames(&frames, Innermost::First);
}

/// An uncaught error opens with its place, the source there, and a caret.
fn cut_foreign_source(opening: &[Line]) {
    let [place, source, caret] = opening else { return };
    let is_caret = || !caret.is_blank() && caret.text().bytes().all(|byte| b" \t^".contains(&byte));
    if place.text().starts_with("node:internal/") && is_caret() {
        opening.iter().for_each(|line| line.noise());
    } else if source.text().len() > LONGEST_SOURCE && (caret.is_blank() || is_caret()) {
        let path = place.text().rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok());
        if path.is_some_and(|(path, _)| path.contains("node_modules") && !path.contains(':')) {
            source.cut(&CONTEXT);
            caret.cut_items(&CONTEXT, 0);
        }
    }
}
