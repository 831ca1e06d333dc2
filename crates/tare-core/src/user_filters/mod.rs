//! Finds the user's and the project's files of filters, and loads those that count.

mod trust;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, anyhow, ensure};
use etcetera::BaseStrategy;
use tare_engine::{Filter, RuleFile};

pub use self::trust::Approvals;
use crate::user_file;

/// What each file of filters is called.
pub const FILE_NAME: &str = "filters.toml";
const LARGEST_FILE: usize = 1024 * 1024;

/// The files of filters in one project, and the user's own.
pub struct UserFilters {
    /// In the order in which their filters are tried: the project's, then the user's.
    pub sources: Vec<Source>,
    data_dir: Option<PathBuf>,
}

/// A file of filters that exists and is not empty.
#[non_exhaustive]
pub struct Source {
    /// Where it is.
    pub path: PathBuf,
    /// A project's file counts only once it is approved.
    pub is_in_project: bool,
}

impl UserFilters {
    /// tare's own folders come first, so its filters win over those written for rtk.
    pub(crate) fn new(
        project: &Path,
        config_dir: Option<PathBuf>,
        data_dir: Option<PathBuf>,
    ) -> Self {
        let in_project = [".tare", ".rtk"].map(|folder| (project.join(folder), true));
        let in_config = config_dir.into_iter().chain(rtk_config_dir()).map(|it| (it, false));
        let sources = (in_project.into_iter().chain(in_config))
            .map(|(folder, is_in_project)| Source { path: folder.join(FILE_NAME), is_in_project })
            .filter(|source| {
                source.path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
            });
        Self { sources: sources.collect(), data_dir }
    }

    /// The project files that a person has approved.
    pub fn approvals(&self) -> anyhow::Result<Approvals> {
        Approvals::load(self.data_dir.as_ref().context("there is no home folder")?)
    }

    /// Whether `text`, as the content of `source`, may filter output.
    pub fn is_trusted(&self, source: &Source, text: &str) -> bool {
        !source.is_in_project || self.approvals().is_ok_and(|known| known.cover(&source.path, text))
    }

    /// The filters in `source`, and whether they may filter output.
    pub fn load(&self, source: &Source) -> anyhow::Result<(RuleFile, bool)> {
        let text = source.read()?;
        Ok((parse(&source.path, &text)?, self.is_trusted(source, &text)))
    }

    /// The filters that count. A file that does not load gets one warning and is left out.
    pub(crate) fn active(&self) -> Vec<Arc<dyn Filter>> {
        let mut filters = Vec::<Arc<dyn Filter>>::new();
        for source in &self.sources {
            match self.load_if_trusted(source) {
                Ok(None) => {}
                Ok(Some(file)) => filters.extend(file.rules().iter().map(|rule| rule.clone() as _)),
                Err(error) => log::warn!("{error:#}; ignoring this file"),
            }
        }
        filters
    }

    /// A project's file is not even parsed until it is approved: a message could quote it.
    fn load_if_trusted(&self, source: &Source) -> anyhow::Result<Option<RuleFile>> {
        let text = match source.read() {
            Err(_) if source.is_in_project => return Ok(None),
            read => read?,
        };
        self.is_trusted(source, &text).then(|| parse(&source.path, &text)).transpose()
    }
}

/// rtk's folder for settings, which on macOS is in `Application Support`. It may not exist.
pub fn rtk_config_dir() -> anyhow::Result<PathBuf> {
    let folders = etcetera::base_strategy::choose_native_strategy()?;
    Ok(if cfg!(target_os = "macos") { folders.data_dir() } else { folders.config_dir() }
        .join("rtk"))
}

/// The filters in `text`, which is that of the file at `path`.
pub fn parse(path: &Path, text: &str) -> anyhow::Result<RuleFile> {
    let text = if is_blank(text) { "schema_version = 1" } else { text };
    RuleFile::parse(text).map_err(|it| anyhow!(user_file::mistake(path, text, it.line, it.cause)))
}

/// Whether `text` has nothing but comments, as when a user has put every filter aside.
pub fn is_blank(text: &str) -> bool {
    text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#'))
}

impl Source {
    /// Its text, which may be up to 1 MiB.
    pub fn read(&self) -> anyhow::Result<String> {
        let (text, path) = (user_file::read(&self.path)?.unwrap_or_default(), self.path.display());
        ensure!(text.len() <= LARGEST_FILE, "{path}: it is larger than 1 MiB");
        Ok(text)
    }
}
