//! Plays an agent that starts a shell, with or without what `init` has put in its settings.

use std::fs;

use anyhow::Context;
use serde_json::Value;

use super::Reply;
use crate::cases::Shell;
use crate::process::Streams;
use crate::sandbox::Sandbox;
use crate::subject::Subject;
use crate::text::quote;

pub(super) fn ask(
    subject: &Subject,
    sandbox: &Sandbox,
    shell: &Shell,
    line: &str,
) -> anyhow::Result<Reply> {
    let mut init = sandbox.command(&subject.path);
    // A setup's broken data folder is a fault that came after the installation.
    init.args(["init", "--global", "--agent", &shell.name])
        .env("XDG_DATA_HOME", sandbox.temporary());
    let answer = sandbox.run(&mut init, b"", Streams::Apart)?;

    let retired = shell.retired.clone().map(|setting| vec![setting]);
    let settings = settings(sandbox, shell).or_else(|error| retired.ok_or(error));
    Ok(Reply {
        launch: Some(launch(sandbox, shell, line, settings.as_deref().unwrap_or_default())?),
        defect: settings
            .err()
            .map(|error| format!("after `init`, {} is of no use: {error}", shell.settings)),
        answer: Some(answer),
        ..Reply::default()
    })
}

/// The script that starts `line` as the agent does.
pub(super) fn launch(
    sandbox: &Sandbox,
    shell: &Shell,
    line: &str,
    settings: &[String],
) -> anyhow::Result<String> {
    let settings = settings.iter().map(|it| quote(it)).collect::<Vec<_>>().join(" ");
    let cat = quote(&sandbox.programs().require("cat")?.to_string_lossy());
    let (line, launch) = (quote(line), &shell.launch);
    Ok(format!("line={line} quoted={} cat={cat} settings=({settings})\n{launch}", quote(&line)))
}

/// As `NAME=VALUE`.
fn settings(sandbox: &Sandbox, shell: &Shell) -> anyhow::Result<Vec<String>> {
    let text = fs::read_to_string(sandbox.home().join(&shell.settings))?;
    let is_toml = shell.settings.ends_with(".toml");
    let file: Value = if is_toml { toml::from_str(&text)? } else { serde_json::from_str(&text)? };
    let variables = file.pointer(&shell.variables).and_then(Value::as_object);
    let spell = |(name, value): (&String, &Value)| Some(format!("{name}={}", value.as_str()?));
    Ok(variables.context("it sets no variable")?.iter().filter_map(spell).collect())
}
