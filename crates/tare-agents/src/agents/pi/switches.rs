//! The settings of Pi's that keep it from loading the extension. `pi config` writes them.

use std::path::Path;

use glob::{MatchOptions, Pattern};
use serde_json::Value;

use super::names_the_package;
use crate::install::read_settings;
use crate::permissions::Surroundings;
use crate::switch::{Layers, OffSwitch};
use crate::values::{list, strings};

const ENTRY: &str = "src/index.ts";
const REMEDY: &str = "turn tare on with `pi config`";

pub(super) fn off_switch(around: &Surroundings) -> Option<OffSwitch> {
    let folder = around.folder;
    let layers = Layers::read([folder.join("settings.json")], read_settings);
    let installed = Path::new("extensions/tare").join(ENTRY);
    if folder.join(&installed).exists() {
        return layers.switch("extensions", |it| excludes(it, folder, &installed), REMEDY);
    }
    let is_off = |package: &Value| {
        let (source, filters) = (package["source"].as_str(), &package["extensions"]);
        // In tare's repository, the package has a folder of its own.
        let entries = [Path::new(ENTRY), &Path::new("packages/pi").join(ENTRY)].map(Path::to_owned);
        source.is_some_and(|source| names_the_package(folder, source))
            && (filters.as_array().is_some_and(Vec::is_empty)
                || entries.iter().any(|entry| excludes(filters, Path::new(""), entry)))
    };
    layers.switch("packages", |packages| list(packages).iter().any(is_off), REMEDY)
}

/// `!` excludes by a pattern, `+` takes one path back in, and `-` excludes one for good.
fn excludes(filters: &Value, base: &Path, entry: &Path) -> bool {
    let whole = base.join(entry);
    let marked = |mark| strings(filters).filter_map(move |filter| filter.strip_prefix(mark));
    let is_named =
        |mark| marked(mark).any(|path| base.join(path.trim_start_matches("./")) == whole);
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let spellings = [entry, &whole, Path::new(entry.file_name().unwrap_or_default())];
    let is_matched = marked('!')
        .filter_map(|pattern| Pattern::new(pattern).ok())
        .any(|pattern| spellings.iter().any(|path| pattern.matches_path_with(path, options)));
    is_named('-') || is_matched && !is_named('+')
}
