//! Reads a tool's call and its result. Where the agent is not known, every agent's declarations count.

use serde_json::{Value, json};
use tare_engine::{Call, CallKind};

use crate::agent::{Agent, Tool};
use crate::frame::Frame;

/// Tools that a provider defines, for any agent to offer.
const PROVIDERS: &[(&str, Tool)] = &[
    ("str_replace_based_edit_tool", Tool::NumberedFile),
    ("str_replace_editor", Tool::NumberedFile),
];

/// Reads a call of a tool.
///
/// `None` if the arguments do not tell what the call does, so that its result may be a file's text.
pub fn call(agent: Option<&Agent>, name: &str, input: &Value) -> Option<Call> {
    match (declared(agent, name), input) {
        (Some(Tool::Script(lines_in)), Value::String(script)) => {
            Some(Call::of_kind(CallKind::Shell, name, &json!({"cmd": lines_in(script)?})))
        }
        (_, Value::String(_) | Value::Array(_)) => None,
        (Some(Tool::Returns(kind)), _) => Some(Call::of_kind(kind, name, input)),
        (Some(Tool::NumberedFile), _) => {
            let mut call = Call::of_kind(CallKind::File, name, input);
            call.numbers_lines = true;
            Some(call)
        }
        _ => Some(Call::new(name, input)),
    }
}

/// [`Call::numbers_lines`], without the cost of parsing a shell line.
pub fn numbers_lines(agent: Option<&Agent>, name: &str) -> bool {
    matches!(declared(agent, name), Some(Tool::NumberedFile))
}

/// Takes a result apart, whichever agent has framed it.
pub fn frame(text: &str) -> Frame<'_> {
    Frame::of(crate::all().iter().map(|agent| &agent.framing), text)
}

fn declared(agent: Option<&Agent>, name: &str) -> Option<Tool> {
    let agents = crate::all().iter().filter(|it| agent.is_none_or(|known| known.name == it.name));
    let tools = agents.flat_map(|agent| agent.tools).chain(PROVIDERS);
    // Where two agents differ, a file's own text must not be taken for numbers.
    let same_name = tools.filter(|tool| tool.0 == name).map(|tool| tool.1);
    same_name.min_by_key(|tool| matches!(tool, Tool::NumberedFile))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As Claude Code 2.1.358, Codex 0.177.3 and Pi 1.10.0 send them.
    #[test]
    fn each_agents_words_are_kept_and_give_the_status() {
        let cases = [
            ("Exit code 3\nOUT", Some(3)),
            ("OUT\n\n\nCommand exited with code 128", Some(128)),
            (
                "OUT\n\n[Showing lines 9-20 of 20. Full output: /a]\n\nCommand exited with code 1",
                Some(1),
            ),
            ("OUT\n\n\nCommand timed out after 1 seconds", None),
            ("OUT\n\n[40 more lines in file. Use offset=3 to continue.]", None),
            (
                "Chunk ID: 1a\nWall time: 0.2 seconds\nProcess exited with code 2\nOutput:\nOUT",
                Some(2),
            ),
            ("Wall time: 0.5 seconds\nProcess running with session ID 54\nOutput:\nOUT", None),
            (
                "Exit code: 0\nOutput:\nWarning: truncated output (9)\nTotal output lines: 4\nOUT",
                Some(0),
            ),
            (r#"{"chunk_id":"20","exit_code":3,"output":"OUT"}"#, Some(3)),
            (r#"{"output":"OUT","metadata":{"exit_code":1}}"#, Some(1)),
        ];
        for (text, exit_code) in cases {
            let frame = frame(text);
            assert_eq!((&*frame.output, frame.exit_code), ("OUT", exit_code), "{text}");
            assert_eq!(frame.around("view"), text.replace("OUT", "view"));
        }
    }

    #[test]
    fn output_that_only_resembles_a_frame_is_all_output() {
        for text in ["Process 12 started\nready", "Exit code is unknown\nx", r#"{"output":"a"}"#] {
            assert_eq!(frame(text).output, text);
        }
    }

    #[test]
    fn a_tool_is_told_by_declarations_whole_words_and_arguments() {
        use CallKind::{File, Listing, Other, Prose, Search, Shell};
        let cases = [
            ("exec", json!(r#"text(await tools.exec_command({cmd: "ls"}))"#), Shell),
            ("mcp__docker__container_exec", json!({"command": "ls"}), Shell),
            ("Bash", json!({}), File),
            ("mcp__mail__get_thread", json!({"id": 1}), Other),
            ("mcp__hub__list_reviews", json!({}), Other),
            ("mcp__chat__read_channel", json!({"id": 1}), Other),
            ("mcp__cloud__get_profile", json!({}), Other),
            ("mcp__hub__getFileContents", json!({}), File),
            ("mcp__disk__read_object", json!({"object_name": "a"}), File),
            ("mcp__hub__get", json!({"path": "src/a.json"}), File),
            ("mcp__disk__readfile", json!({"path": "Makefile"}), File),
            ("mcp__hub__get", json!({"file_path": "Makefile"}), File),
            ("SlashCommand", json!({"command": "/review"}), Prose),
            ("WebFetch", json!({"url": "https://a.example/b"}), Other),
            ("webfetch", json!({"url": "https://raw.a.example/b.json"}), File),
            ("webfetch", json!({"url": "https://a.example", "format": "html"}), File),
            ("grep_search", json!({"pattern": "a"}), Search),
            ("list_directory", json!({}), Listing),
            ("AskUserQuestion", json!({}), Prose),
        ];
        for (name, input, kind) in cases {
            assert_eq!(call(None, name, &input).unwrap().kind, kind, "{name}");
        }
    }

    #[test]
    fn only_a_tool_that_is_sure_to_number_lines_is_believed_to() {
        let numbers = |agent| numbers_lines(crate::named(agent), "read");
        assert_eq!(["opencode", "pi", "unknown"].map(numbers), [true, false, false]);
    }
}
