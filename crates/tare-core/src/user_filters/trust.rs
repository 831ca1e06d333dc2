//! The project files whose exact content a person has approved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context as _;
use sha2::{Digest, Sha256};
use tare_agents::install::write_file;

const OWNER_ONLY: u32 = 0o600;

/// Stored as a JSON object from each file's path to the SHA-256 of its content.
pub struct Approvals {
    path: PathBuf,
    digests: BTreeMap<String, String>,
}

impl Approvals {
    pub(super) fn load(data_dir: &Path) -> anyhow::Result<Self> {
        let path = data_dir.join("trusted-filters.json");
        let digests = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(BTreeMap::new()),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        Ok(Self { digests: digests.with_context(|| path.display().to_string())?, path })
    }

    /// Whether `text` is what was approved for `file`.
    pub fn cover(&self, file: &Path, text: &str) -> bool {
        self.digests.get(&key(file)) == Some(&digest(text))
    }

    /// The paths of the approved files.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.digests.keys().map(String::as_str)
    }

    /// Approves `text` for `file`.
    pub fn add(&mut self, file: &Path, text: &str) -> anyhow::Result<()> {
        self.digests.insert(key(file), digest(text));
        self.save()
    }

    /// Forgets the files of `project`, whether or not they still exist, and returns their paths.
    pub fn remove_project(&mut self, project: &Path) -> anyhow::Result<Vec<String>> {
        let is_own =
            |file: &String, _: &mut String| Path::new(file).ancestors().nth(2) == Some(project);
        let removed: Vec<_> = self.digests.extract_if(.., is_own).map(|(file, _)| file).collect();
        if !removed.is_empty() {
            self.save()?;
        }
        Ok(removed)
    }

    fn save(&self) -> anyhow::Result<()> {
        write_file(&self.path, &serde_json::to_string_pretty(&self.digests)?, OWNER_ONLY)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn key(file: &Path) -> String {
    file.to_string_lossy().into_owned()
}

fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}
