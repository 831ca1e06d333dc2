//! The user's `filters.toml`. Those that tare's file lacks are added to it, with their tests.

use std::path::Path;

use anyhow::Context as _;
use tare_core::user_filters::{self, FILE_NAME};
use tare_core::{Context, user_file};
use tare_engine::Filter;
use toml_edit::{DocumentMut, Item};

pub fn import(context: &Context) -> anyhow::Result<String> {
    let (source, target) =
        (user_filters::rtk_config_dir()?.join(FILE_NAME), context.config_dir()?.join(FILE_NAME));
    let theirs = user_file::read(&source)?.unwrap_or_default();
    let own = user_file::read(&target)?.unwrap_or_default();
    let known = names(&own, &target)?;
    let mut new = names(&theirs, &source)?;
    new.retain(|name| !known.contains(name));
    let mut outcome = "nothing new.".to_owned();
    if !new.is_empty() {
        let merged = match user_filters::is_blank(&own) {
            true => format!("{own}\n{theirs}").trim_start().to_owned(),
            false => merge(&own, &theirs, &known)?,
        };
        names(&merged, &target).context("the two files do not go together; merge them by hand")?;
        user_file::write(&target, &merged)?;
        outcome = format!("added {} to {}.", new.join(", "), target.display());
    }
    let is_waiting = |source: &user_filters::Source| {
        source.read().is_ok_and(|text| !context.user_filters().is_trusted(source, &text))
    };
    if context.user_filters().sources.iter().any(is_waiting) {
        outcome += " This project's filters count once you run `tare trust`.";
    }
    Ok(outcome)
}

fn names(text: &str, path: &Path) -> anyhow::Result<Vec<String>> {
    let file = user_filters::parse(path, text)?;
    Ok(file.rules().iter().map(|rule| rule.name().to_owned()).collect())
}

fn merge(own: &str, theirs: &str, known: &[String]) -> anyhow::Result<String> {
    let mut addition: DocumentMut = theirs.parse()?;
    addition.remove("schema_version");
    for key in ["filters", "tests"] {
        if let Some(table) = addition.get_mut(key).and_then(Item::as_table_mut) {
            table.retain(|name, _| !known.iter().any(|known| known == name));
            table.set_implicit(true);
        }
    }
    Ok(format!("{}\n\n{}", own.trim_end(), addition.to_string().trim_start()))
}
