//! An agent's own settings that keep its wiring from being used.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::permissions::Surroundings;

/// A setting or a variable by which an agent passes tare over.
#[derive(Debug)]
#[non_exhaustive]
pub struct OffSwitch {
    /// Its name, as the user wrote it.
    pub name: String,
    /// The file that sets it, unless it is a variable.
    pub file: Option<PathBuf>,
    /// What would turn tare on again, such as `unset it`.
    pub remedy: String,
}

impl OffSwitch {
    pub(crate) fn setting(name: &str, file: &Path, remedy: &str) -> Self {
        Self { name: format!("`{name}`"), file: Some(file.into()), remedy: remedy.into() }
    }

    /// The variable `name`, if it has one of these `values`, in either case.
    pub(crate) fn variable(around: &Surroundings, name: &str, values: &[&str]) -> Option<Self> {
        let is_set = values.contains(&&*(around.var)(name)?.trim().to_lowercase());
        is_set.then(|| Self { name: name.into(), file: None, remedy: "unset it".into() })
    }
}

/// Files of settings, each of which overrides those before it.
#[derive(Clone)]
pub(crate) struct Layers(pub Vec<(PathBuf, Value)>);

impl Layers {
    pub fn read(files: impl IntoIterator<Item = PathBuf>, read: fn(&Path) -> Value) -> Self {
        Self(files.into_iter().map(|file| (file.clone(), read(&file))).collect())
    }

    /// Each value of a setting such as `plugins.enabled`, with its file, the one in force first.
    pub fn values(&self, name: &str) -> impl Iterator<Item = (&Path, &Value)> {
        let pointer = format!("/{}", name.replace('.', "/"));
        self.0.iter().rev().filter_map(move |(file, all)| Some((&**file, all.pointer(&pointer)?)))
    }

    /// The setting `name`, if the value that is in force `is_off`.
    pub fn switch(
        &self,
        name: &str,
        is_off: impl Fn(&Value) -> bool,
        remedy: &str,
    ) -> Option<OffSwitch> {
        let (file, value) = self.values(name).next()?;
        is_off(value).then(|| OffSwitch::setting(name, file, remedy))
    }
}

/// The folders from the root of the repository down to the working one.
pub(crate) fn project_folders<'a>(around: &Surroundings<'a>) -> Vec<&'a Path> {
    let above = Vec::from_iter(around.projects.last().into_iter().flat_map(|it| it.ancestors()));
    let root = above.iter().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    above.into_iter().take(root + 1).rev().collect()
}
