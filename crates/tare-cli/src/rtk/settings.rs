//! rtk's folders, and the keys of its `config.toml` that mean something to tare.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use etcetera::BaseStrategy;
use regex::Regex;
use serde::Deserialize;
use tare_core::user_file;
use tare_core::user_filters::rtk_config_dir;
use tare_shell::CommandLine;

use super::NAME;

/// rtk's folder for data. It may not exist.
pub fn data_dir() -> anyhow::Result<PathBuf> {
    Ok(etcetera::base_strategy::choose_native_strategy()?.data_dir().join(NAME))
}

/// Any other key is ignored, so that the file of a later rtk loads too.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct RtkConfig {
    hooks: Hooks,
    tee: Tee,
    tracking: Tracking,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Hooks {
    exclude_commands: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
struct Tee {
    enabled: Option<bool>,
    mode: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
struct Tracking {
    enabled: Option<bool>,
    database_path: Option<PathBuf>,
}

impl RtkConfig {
    pub fn path() -> anyhow::Result<PathBuf> {
        Ok(rtk_config_dir()?.join("config.toml"))
    }

    /// A faulty file gets one warning, and the defaults.
    pub fn load_or_warn() -> Self {
        let warn = |error: &anyhow::Error| log::warn!("{error:#}; ignoring this file");
        Self::path().and_then(|path| Self::load(&path).inspect_err(warn)).unwrap_or_default()
    }

    /// Reads the file at `path`. A missing file means the defaults.
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let text = user_file::read(path)?.unwrap_or_default();
        toml::from_str(&text).map_err(|error| {
            let line = user_file::line_at(&text, error.span().map_or(0, |span| span.start));
            anyhow!(user_file::mistake(path, &text, line, error.message()))
        })
    }

    /// The commands never to rewrite, such as `git push`.
    pub fn excluded_commands(&self) -> impl Iterator<Item = &String> {
        self.hooks.exclude_commands.iter().filter(|entry| !entry.starts_with('^'))
    }

    /// The entries of the same list that are regular expressions.
    pub fn excluded_patterns(&self) -> impl Iterator<Item = &String> {
        self.hooks.exclude_commands.iter().filter(|entry| entry.starts_with('^'))
    }

    /// Whether one of those patterns matches a command in `line`.
    pub fn has_pattern_for(&self, line: &str) -> bool {
        self.excluded_patterns().filter_map(|pattern| Regex::new(pattern).ok()).any(|pattern| {
            let command = CommandLine::parse(line);
            let mut layers = command.invocations().flat_map(|it| it.prefixes.iter().chain([it]));
            layers
                .any(|it| pattern.is_match(format!("{} {}", it.program, it.args.join(" ")).trim()))
        })
    }

    pub fn saves_output(&self) -> bool {
        self.tee.enabled != Some(false) && self.tee.mode.as_deref() != Some("never")
    }

    pub fn keeps_history(&self) -> bool {
        self.tracking.enabled != Some(false)
    }

    pub fn history_file(&self) -> Option<&Path> {
        self.tracking.database_path.as_deref()
    }
}
