//! `rtk deps`: the dependencies that a project's manifests declare.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, ensure};
use clap::Parser;
use serde_json::Value;
use tare_core::{Context, user_file};

use super::{feed, parse};

/// Each heading, with its dependencies.
type Groups = Vec<(String, Vec<String>)>;
type Reader = fn(&str) -> anyhow::Result<Groups>;

const MANIFESTS: [(&str, Reader); 6] = [
    ("Cargo.toml", from_toml),
    ("composer.json", from_json),
    ("go.mod", from_go),
    ("package.json", from_json),
    ("pyproject.toml", from_toml),
    ("requirements.txt", from_requirements),
];

/// List the dependencies in a project's manifests
#[derive(Parser)]
#[command(name = "deps")]
struct Args {
    /// The project's folder, or one manifest
    #[arg(default_value = ".")]
    path: PathBuf,
}

pub fn run(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let Args { path } = parse(args);
    let locate = |name| if path.ends_with(name) { path.clone() } else { path.join(name) };
    let mut found = MANIFESTS.map(|(name, reader)| (name, locate(name), reader)).to_vec();
    found.retain(|(_, file, _)| file.is_file());
    let names = MANIFESTS.map(|(name, _)| name).join(", ");
    ensure!(!found.is_empty(), "{} has none of {names}", path.display());
    let command = ["rtk", "deps", &path.to_string_lossy()];
    feed::show(&context.with_stages(Vec::new()), &command, |out| {
        for (name, file, reader) in found {
            let text = user_file::read(&file)?.unwrap_or_default();
            let groups = reader(&text).with_context(|| file.display().to_string())?;
            writeln!(out, "{name}")?;
            for (heading, entries) in groups.iter().filter(|(_, entries)| !entries.is_empty()) {
                writeln!(out, " {heading}: {}", entries.join("; "))?;
            }
        }
        Ok(())
    })
}

fn from_toml(text: &str) -> anyhow::Result<Groups> {
    Ok(find_groups("", &toml::from_str(text)?))
}

fn from_json(text: &str) -> anyhow::Result<Groups> {
    Ok(find_groups("", &serde_json::from_str(text)?))
}

/// Cargo, npm, Composer, PEP 621 and Poetry name their lists alike, at whatever depth.
fn find_groups(path: &str, table: &Value) -> Groups {
    let mut groups = Groups::new();
    for (key, value) in table.as_object().into_iter().flatten() {
        let heading = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
        let is_list = key.to_ascii_lowercase().ends_with("dependencies")
            || ["require", "require-dev", "requires"].contains(&key.as_str())
            || ["optional-dependencies", "dependency-groups"].iter().any(|it| path.ends_with(it));
        match value {
            Value::Array(entries) if is_list => {
                groups.push((heading, entries.iter().map(constraint).collect()));
            }
            Value::Object(entries) if is_list && key != "optional-dependencies" => {
                let entry = |(name, value)| format!("{name} {}", constraint(value));
                groups.push((heading, entries.iter().map(entry).collect()));
            }
            _ => groups.extend(find_groups(&heading, value)),
        }
    }
    groups
}

/// The version, or else where the dependency comes from.
fn constraint(value: &Value) -> String {
    let text = [value, &value["version"], &value["path"], &value["git"]];
    match text.into_iter().find_map(Value::as_str) {
        Some(text) => text.to_owned(),
        None if value["workspace"] == true => "workspace".to_owned(),
        None => value.to_string(),
    }
}

fn from_requirements(text: &str) -> anyhow::Result<Groups> {
    let lines = text.lines().filter_map(|line| line.split(" #").next());
    let entries = lines.map(|line| line.trim().trim_end_matches('\\').trim_end());
    let is_entry =
        |line: &&str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("--hash");
    Ok(vec![("requirements".into(), entries.filter(is_entry).map(str::to_owned).collect())])
}

fn from_go(text: &str) -> anyhow::Result<Groups> {
    let mut groups = ["require", "indirect", "replace"].map(|name| (name.to_owned(), Vec::new()));
    let mut block = None;
    for line in text.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let code = code.trim();
        if code == ")" || code.ends_with('(') {
            block = code.strip_suffix('(').map(str::trim);
            continue;
        }
        let group = match block.map(|name| (name, code)).or_else(|| code.split_once(' ')) {
            Some((_, "")) => continue,
            Some(("require", entry)) => (usize::from(comment.trim() == "indirect"), entry),
            Some(("replace", entry)) => (2, entry),
            _ => continue,
        };
        groups[group.0].1.push(group.1.to_owned());
    }
    Ok(groups.into())
}
