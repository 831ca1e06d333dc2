//! Makes a pipeline in the user's config ready for the engine.

use std::sync::Arc;

use anyhow::anyhow;
use tare_engine::{Filter, Pipeline, Stage};
use toml::Spanned;

use crate::config::{Config, PipelineConfig};

/// `custom` has the user's plugins and filters.
pub(crate) fn resolve(
    table: &PipelineConfig,
    config: &Config,
    custom: &[Arc<dyn Filter>],
) -> anyhow::Result<Pipeline> {
    let mistake = |text: &Spanned<String>, cause: String| {
        anyhow!(config.mistake_at(text.span().start, &cause))
    };
    let glob = |text: &Spanned<String>| {
        glob::Pattern::new(text.get_ref())
            .map_err(|error| mistake(text, format!("bad pattern: {}", error.msg)))
    };
    let stage = |name: &Spanned<String>| {
        let own = custom.iter().find(|filter| filter.name() == name.get_ref());
        let found = own.cloned().map(Stage::custom).or_else(|| Stage::built_in(name.get_ref()));
        found.ok_or_else(|| {
            let shapes = Stage::shape_names().collect::<Vec<_>>().join(", ");
            let known = format!("a plugin, a name from `tare filters`, default, {shapes}");
            mistake(name, format!("no stage is named `{name}` (try {known})"))
        })
    };
    Ok(Pipeline {
        tools: table.tools.iter().map(glob).collect::<Result<_, _>>()?,
        commands: table.commands.clone(),
        paths: table.paths.iter().map(glob).collect::<Result<_, _>>()?,
        stages: table.stages.iter().map(stage).collect::<Result<_, _>>()?,
    })
}
