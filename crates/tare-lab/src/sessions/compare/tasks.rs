//! The built-in tasks. Each is a folder in `tasks/`: `task.toml`, the `project` that the agent is
//! given, and `hidden` files that only the check sees.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use anyhow::Context;
use clap::builder::PossibleValuesParser;
use include_dir::{Dir, DirEntry, File, include_dir};
use serde::Deserialize;

use crate::files;
use crate::text::digest;

static TASKS: Dir = include_dir!("$CARGO_MANIFEST_DIR/tasks");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    #[serde(skip)]
    pub name: String,
    /// A digest of all the task's files.
    #[serde(skip)]
    pub digest: String,
    pub prompt: String,
    /// The programs that it needs, besides git and bash.
    pub needs: Vec<String>,
    /// The only files that are taken from the agent's folder to be checked.
    pub editable: Vec<String>,
    /// Runs after the project's first commit.
    #[serde(default)]
    pub prepare: String,
    pub check: String,
    /// What a passing check prints, so that leaving early with status 0 is no success.
    pub prints: String,
    pub solution: String,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    #[serde(default)]
    pub home: BTreeMap<String, String>,
}

pub fn names() -> PossibleValuesParser {
    TASKS.dirs().filter_map(|folder| folder.path().to_str()).into()
}

pub fn all() -> anyhow::Result<Vec<Task>> {
    let read = |folder: &Dir| {
        let name = folder.path().display().to_string();
        let text = folder.get_file(folder.path().join("task.toml")).and_then(File::contents_utf8);
        let task = toml::from_str(text.unwrap_or_default())
            .with_context(|| format!("cannot read the task {name}"))?;
        let contents = Vec::from_iter(files_in(folder).into_iter().map(File::contents)).concat();
        Ok(Task { name, digest: digest(contents), ..task })
    };
    TASKS.dirs().map(read).collect()
}

impl Task {
    /// Writes the files of `project` or `hidden` into `target`.
    pub fn unpack(&self, part: &str, target: &Path) -> io::Result<()> {
        let source = Path::new(&self.name).join(part);
        for file in TASKS.get_dir(&source).into_iter().flat_map(files_in) {
            let path = target.join(file.path().strip_prefix(&source).map_err(io::Error::other)?);
            files::write(&path, file.contents())?;
        }
        Ok(())
    }
}

fn files_in<'a>(folder: &Dir<'a>) -> Vec<&'a File<'a>> {
    let within = |entry: &'a DirEntry| match entry {
        DirEntry::Dir(folder) => files_in(folder),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(within).collect()
}
