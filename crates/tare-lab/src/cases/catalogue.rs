//! The data in `cases/`, from which cases are generated.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{Hook, LongOutput, Lookalike, Plugin, Provider, Reader, Shell};

const SOURCE: &str = concat!(
    include_str!("../../cases/hidden.toml"),
    include_str!("../../cases/legends.toml"),
    include_str!("../../cases/forms.toml"),
    include_str!("../../cases/stress.toml"),
    include_str!("../../cases/agents.toml"),
    include_str!("../../cases/plugins.toml"),
    include_str!("../../cases/providers.toml"),
    include_str!("../../cases/projects.toml"),
    include_str!("../../cases/setups.toml"),
    include_str!("../../cases/subcommands.toml"),
);

pub fn catalogue() -> &'static Catalogue {
    static PARSED: LazyLock<Catalogue> =
        LazyLock::new(|| toml::from_str(SOURCE).expect("the embedded cases are valid"));
    &PARSED
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalogue {
    /// Flags that wrappers are tempted to read as their own.
    pub common_flags: Vec<String>,
    /// The subcommands of tare that its help does not list.
    pub hidden_subcommands: Vec<String>,
    /// Patterns for what a view may add to explain a reshaping.
    pub legends: Vec<String>,
    #[serde(rename = "reader")]
    pub readers: Vec<Reader>,
    #[serde(rename = "lookalike")]
    pub lookalikes: Vec<Lookalike>,
    #[serde(rename = "long")]
    pub long_outputs: Vec<LongOutput>,
    #[serde(rename = "form")]
    pub forms: Vec<Form>,
    #[serde(rename = "hook")]
    pub hooks: Vec<Hook>,
    #[serde(rename = "shell")]
    pub shells: Vec<Shell>,
    #[serde(rename = "plugin")]
    pub plugins: Vec<Plugin>,
    #[serde(rename = "provider")]
    pub providers: Vec<Provider>,
    #[serde(rename = "project")]
    pub projects: Vec<Project>,
    #[serde(rename = "setup")]
    pub setups: Vec<Setup>,
    #[serde(rename = "probe")]
    pub probes: Vec<Probe>,
}

impl Catalogue {
    /// Every program and file that some case needs.
    pub fn needs(&self) -> impl Iterator<Item = &str> {
        let of_projects = self.projects.iter().flat_map(|project| {
            let tools = project.tools.iter();
            let named = tools.clone().flat_map(|tool| &tool.needs).chain(&project.needs);
            named.map(String::as_str).chain(tools.map(Tool::program))
        });
        let others = self.setups.iter().flat_map(|setup| &setup.needs);
        let others = others.chain(self.probes.iter().flat_map(|probe| &probe.needs));
        of_projects.chain(others.map(String::as_str))
    }

    pub fn project(&self, name: &str) -> Option<&Project> {
        self.projects.iter().find(|project| project.name == name)
    }
}

/// A shell line around a command, which stands at each `CMD`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Form {
    pub name: String,
    pub line: String,
    #[serde(default)]
    pub is_exact: bool,
}

impl Form {
    /// Whether `program` is one of its own words.
    pub fn names(&self, program: &str) -> bool {
        self.line.split([' ', ';', '(', ')']).any(|word| word == program)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Project {
    pub name: String,
    #[serde(default)]
    pub needs: Vec<String>,
    /// A script that completes the embedded files.
    #[serde(default)]
    pub prepare: String,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    #[serde(default)]
    pub home: BTreeMap<String, String>,
    /// How many cases each tool gets. Slow toolchains get fewer.
    pub samples: usize,
    /// Whole lines, each run through every interface that takes a line.
    #[serde(default)]
    pub lines: Vec<String>,
    pub tools: Vec<Tool>,
}

/// A real command, whose sampled flags go at `FLAGS` or else at its end.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    pub run: String,
    #[serde(default)]
    pub flags: Vec<String>,
    #[serde(default)]
    pub needs: Vec<String>,
}

impl Tool {
    pub fn program(&self) -> &str {
        self.run.split(' ').next().unwrap_or_default()
    }
}

/// A user's settings, or a broken file or folder that the binary depends on.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    pub name: String,
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    #[serde(default)]
    pub home: BTreeMap<String, String>,
    #[serde(default)]
    pub has_example_plugins: bool,
    /// Lines for the `files` project, run besides a sample of fixtures.
    #[serde(default)]
    pub lines: Vec<String>,
    /// A broken file, which the binary may name in one line.
    pub warns_of: Option<String>,
    /// The gateway must then refuse, since it cannot know what it has sent before.
    #[serde(default)]
    pub breaks_store: bool,
    /// How many bytes of a failure's output the agent shows, if the setup names an agent.
    pub failure_cap: Option<usize>,
    /// Stages that `--explain` must name, or the setup has tested nothing.
    #[serde(default)]
    pub stages: Vec<String>,
}

/// A use of the binary's own subcommands.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    pub line: String,
    /// A pattern for what it prints.
    pub prints: String,
    #[serde(default)]
    pub exit: i32,
    #[serde(default)]
    pub needs: Vec<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_form_knows_the_programs_that_it_runs() {
        let form = catalogue().forms.iter().find(|form| form.name == "pipe-count").unwrap();
        assert!(form.names("wc") && !form.names("w") && !form.names("grep"));
    }

    #[test]
    fn the_embedded_cases_are_well_formed() {
        for probe in &catalogue().probes {
            let prints = regex::Regex::new(&probe.prints).unwrap();
            assert!(!prints.is_match("\u{1}"), "`{}` accepts any output", probe.line);
        }
        for hook in &catalogue().hooks {
            serde_json::from_str::<serde_json::Value>(&hook.request).unwrap();
        }
        assert!(catalogue().forms.iter().all(|form| form.line.contains("CMD")));
    }
}
