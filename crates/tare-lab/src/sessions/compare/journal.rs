//! The folder of a comparison. Each session is saved as it ends, so none is paid for twice.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schedule::Slot;
use super::session::{Ending, Session};
use crate::files;

const SETTINGS: &str = "settings.json";

/// All that must be the same for sessions to be counted together.
#[derive(Serialize)]
pub struct Settings {
    pub binary: String,
    pub filters: Option<String>,
    pub agent: String,
    pub model: String,
    pub base_url: Option<String>,
    /// Each task's name, with the digest of its files.
    pub tasks: BTreeMap<String, String>,
    pub trials: u8,
    pub seed: u64,
    pub max_turns: u16,
    pub max_seconds: u16,
}

pub struct Journal {
    folder: PathBuf,
    _lock: File,
}

impl Journal {
    pub fn open(folder: &Path, settings: &Settings) -> anyhow::Result<Self> {
        let name = folder.display();
        fs::create_dir_all(folder).with_context(|| format!("cannot make {name}"))?;
        let lock = File::open(folder)?;
        lock.try_lock().with_context(|| format!("another comparison is using {name}"))?;
        let journal = Self { folder: folder.to_owned(), _lock: lock };
        if !folder.join(SETTINGS).exists() {
            let is_empty = fs::read_dir(folder)?.next().is_none();
            ensure!(is_empty, "{name} is not empty and holds no comparison; give another --out");
        } else if folder.join("sessions").exists() {
            // Until a session has counted, a wrong model's name can be put right in place.
            let changes = changes(&read(&folder.join(SETTINGS))?, &serde_json::to_value(settings)?);
            ensure!(
                changes.is_empty(),
                "{name} has sessions from other settings ({}); give another --out",
                changes.join("; ")
            );
        }
        Ok(journal)
    }

    pub fn begin(&self, settings: &Settings) -> anyhow::Result<()> {
        self.write(SETTINGS, &serde_json::to_string_pretty(settings)?)
    }

    pub fn has(&self, slot: &Slot) -> bool {
        self.folder.join(file_of(slot)).exists()
    }

    pub fn session(&self, slot: &Slot) -> anyhow::Result<Session> {
        read(&self.folder.join(file_of(slot)))
    }

    /// Sessions that did not count, and were run again.
    pub fn abandoned(&self) -> anyhow::Result<Vec<Session>> {
        let files = (1..).map(|number| self.folder.join(abandoned_file(number)));
        files.take_while(|file| file.exists()).map(|file| read(&file)).collect()
    }

    pub fn record(&self, slot: &Slot, session: &Session) -> anyhow::Result<()> {
        let json = serde_json::to_string_pretty(session)?;
        if !matches!(session.ending, Ending::Abandoned(_)) {
            return self.write(&file_of(slot), &json);
        }
        static NUMBERING: std::sync::Mutex<()> = std::sync::Mutex::new(());
        let _alone = NUMBERING.lock();
        self.write(&abandoned_file(self.abandoned()?.len() + 1), &json)
    }

    /// Writes the file atomically, so that an interruption leaves no half of it.
    pub fn write(&self, name: &str, content: &str) -> anyhow::Result<()> {
        let path = self.folder.join(name);
        let write = || {
            files::make_parent(&path)?;
            let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
            draft.write_all(content.as_bytes())?;
            draft.persist(&path)?.sync_all()
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}

fn file_of(slot: &Slot) -> String {
    format!("sessions/{slot}.json")
}

fn abandoned_file(number: usize) -> String {
    format!("abandoned/{number}.json")
}

fn read<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    let read = || anyhow::Ok(serde_json::from_slice(&fs::read(path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn changes(before: &Value, now: &Value) -> Vec<String> {
    let changed = now.as_object().into_iter().flatten().filter(|(name, it)| before[name] != **it);
    changed.map(|(name, value)| format!("{name} was {} and is {value}", before[name])).collect()
}
