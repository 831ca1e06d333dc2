//! Finds the commands in a script of Codex's, which runs them from JavaScript.

/// The lines that `script` runs, if it calls no other tool and gives each as a plain string.
pub(super) fn commands(script: &str) -> Option<String> {
    let lines: Vec<String> = script.split("tools.").skip(1).map(command).collect::<Option<_>>()?;
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn command(call: &str) -> Option<String> {
    let arguments =
        call.strip_prefix("exec_command(")?.trim_start().strip_prefix('{')?.trim_start();
    let value = arguments.strip_prefix("cmd").or_else(|| arguments.strip_prefix("\"cmd\""))?;
    let value = value.trim_start().strip_prefix(':')?;
    let mut strings = serde_json::Deserializer::from_str(value).into_iter();
    let line = strings.next()?.ok()?;
    let is_whole = value.get(strings.byte_offset()..)?.trim_start().starts_with([',', '}']);
    is_whole.then_some(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_strings_are_taken_for_commands() {
        let two = r#"text(await tools.exec_command({cmd: "echo \"a\""}));
                     text(await tools.exec_command({ "cmd":"ls", tty: true }))"#;
        assert_eq!(commands(two).as_deref(), Some("echo \"a\"\nls"));
        for script in
            [r#"tools.exec_command({cmd: "cat " + a})"#, "tools.apply_patch(p)", "text(1)"]
        {
            assert_eq!(commands(script), None, "{script}");
        }
    }
}
