//! Cases that users have added: one TOML file each, with any saved output beside it.

use std::fs;
use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::{Project, catalogue};
use crate::process::{Output, Status};

pub const USUAL_FOLDER: &str = "lab-cases";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseFile {
    pub command: String,
    /// The sample project to run it in. Without one, `NAME.txt` is replayed.
    pub project: Option<String>,
    #[serde(default)]
    pub exit_code: u8,
    #[serde(default)]
    pub keep: Vec<String>,
}

pub struct Added {
    pub name: String,
    pub file: CaseFile,
    pub source: Source,
}

pub enum Source {
    Project(&'static Project),
    Saved(Output),
}

pub fn find_project(name: &str) -> anyhow::Result<&'static Project> {
    catalogue().project(name).with_context(|| {
        let names: Vec<&str> = catalogue().projects.iter().map(|it| it.name.as_str()).collect();
        format!("no sample project is named {name}; there are {}", names.join(", "))
    })
}

pub fn load(folder: &Path) -> anyhow::Result<Vec<Added>> {
    let files =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = files.map(|file| Ok(file?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "toml"));
    paths.sort();
    let cannot_read = |path: &Path| format!("cannot read {}", path.display());
    paths.iter().map(|path| read(path).with_context(|| cannot_read(path))).collect()
}

fn read(path: &Path) -> anyhow::Result<Added> {
    let file: CaseFile = toml::from_str(&fs::read_to_string(path)?)?;
    let source = match &file.project {
        Some(name) => Source::Project(find_project(name)?),
        None => Source::Saved(Output {
            stdout: fs::read(path.with_extension("txt")).context("its .txt file is unreadable")?,
            stderr: Vec::new(),
            status: Status::Exit(file.exit_code.into()),
        }),
    };
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Added { name, file, source })
}
