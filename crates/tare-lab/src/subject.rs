//! The binary under test, and what it says about itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Deserialize;

use crate::cases::{Case, Catalogue, Interface, catalogue};
use crate::process::{Output, Status, Streams};
use crate::sandbox::{Programs, Sandbox};
use crate::text::{excerpt, pattern};

#[derive(Default)]
pub struct Subject {
    pub path: PathBuf,
    /// The first word of its version, which is how its rewritten lines and notes call it.
    pub name: String,
    pub version: String,
    /// Each subcommand with its long flags. The empty name is the binary itself.
    pub commands: BTreeMap<String, BTreeSet<String>>,
    pub filters: Vec<Filter>,
    /// The agents that it can wire.
    pub agents: BTreeSet<String>,
}

/// An entry of `filters --format json`.
#[derive(Deserialize)]
pub struct Filter {
    pub name: String,
    pub commands: Vec<String>,
}

impl Subject {
    pub fn examine(binary: &Path, programs: &Programs) -> anyhow::Result<Self> {
        let cannot_run = || format!("cannot run {}", binary.display());
        let path = binary.canonicalize().with_context(cannot_run)?;
        let mut subject = Self { path, ..Self::default() };
        let sandbox = Sandbox::new(programs, "subject", &subject.path, programs.folder())?;
        let answer = subject.call(&sandbox, &["--version"], b"").with_context(cannot_run)?;
        let (status, version) = (answer.status, answer.out());
        ensure!(
            status == Status::SUCCESS,
            "{}: --version ended with {status}: {}",
            cannot_run(),
            excerpt(&answer.text())
        );
        let name = pattern!(r"^\w[\w-]*").find(&version).map(|name| name.as_str().to_owned());
        subject.name =
            name.with_context(|| format!("{} prints no name for --version", binary.display()))?;
        subject.version = version.lines().next().unwrap_or_default().to_owned();
        subject.read_help(&sandbox, &[])?;
        for name in &catalogue().hidden_subcommands {
            // An older build may lack it, and would then run a program of that name.
            if subject.is_tare()
                && subject.call(&sandbox, &["help", name], b"")?.status == Status::SUCCESS
            {
                subject.read_help(&sandbox, &[name])?;
            }
        }
        if subject.is_tare() && subject.has("filters") {
            let listing = subject.call(&sandbox, &["filters", "--format", "json"], b"")?;
            ensure!(listing.status == Status::SUCCESS, "`filters` failed: {}", listing.err());
            subject.filters =
                serde_json::from_slice(&listing.stdout).context("cannot read `filters`")?;
        }
        if subject.is_tare() && subject.has("init") {
            let refusal =
                subject.call(&sandbox, &["init", "--dry-run", "--agent", "?"], b"")?.err();
            let list = pattern!(r"the agents are (.*)")
                .captures(&refusal)
                .context("`init` lists no agents")?;
            subject.agents = list[1].split(", ").map(str::to_owned).collect();
        }
        Ok(subject)
    }

    /// Only tare is held to tare's own subcommands, settings and hooks.
    pub fn is_tare(&self) -> bool {
        self.name == "tare"
    }

    pub fn has(&self, command: &str) -> bool {
        self.commands.contains_key(command)
    }

    /// The interfaces that it has, `rewrite` first.
    pub fn interfaces(&self) -> Vec<Interface> {
        let Catalogue { hooks, plugins, shells, providers, .. } = catalogue();
        let mut all = vec![Interface::Rewrite, Interface::Wrapper, Interface::Filter];
        for hook in hooks {
            all.extend(hook.agents.iter().map(|agent| Interface::Hook(hook, agent)));
        }
        all.extend(plugins.iter().map(Interface::Plugin));
        all.extend(shells.iter().map(Interface::Shell));
        all.extend(providers.iter().map(Interface::Gateway));
        all.into_iter().filter(|it| self.offers(*it)).collect()
    }

    /// Whether it has the interface and the settings that `case` uses.
    pub fn can_run(&self, case: &Case) -> bool {
        self.offers(case.interface) && (case.setup.is_none() || self.is_tare())
    }

    fn offers(&self, interface: Interface) -> bool {
        match interface {
            Interface::Wrapper => true,
            Interface::Rewrite | Interface::Filter => self.has(&interface.name()),
            Interface::Hook(hook, _) if !self.is_tare() => hook.is_rtks_too && self.has("hook"),
            Interface::Hook(..) | Interface::Shell(_) => {
                interface.agent().is_some_and(|it| self.agents.contains(it))
            }
            Interface::Plugin(_) => {
                self.is_tare()
                    && self.commands.get("hook").is_some_and(|it| it.contains("--plugin"))
            }
            Interface::Gateway(_) => self.is_tare() && self.has("gateway"),
            Interface::Probe(_) => self.is_tare(),
        }
    }

    pub fn call(&self, sandbox: &Sandbox, args: &[&str], stdin: &[u8]) -> anyhow::Result<Output> {
        sandbox.run(sandbox.command(&self.path).args(args), stdin, Streams::Apart)
    }

    fn read_help(&mut self, sandbox: &Sandbox, path: &[&str]) -> anyhow::Result<()> {
        let args = [path, &["--help"]].concat();
        let answer = self.call(sandbox, &args, b"")?;
        // A help that is missing would take its flags out of the coverage gate.
        let status = answer.status;
        ensure!(
            status == Status::SUCCESS,
            "`{} {}` ended with {status}",
            self.name,
            args.join(" ")
        );
        let help = answer.out();
        self.commands.insert(path.join(" "), flags(&help));

        for name in subcommands(&help) {
            if self.is_tare() && name != "help" && path.len() < 2 {
                self.read_help(sandbox, &[path, &[name]].concat())?;
            } else if path.is_empty() {
                self.commands.insert(name.to_owned(), BTreeSet::new());
            }
        }
        Ok(())
    }
}

/// Whether the answer to `rewrite` holds a line. rtk exits 3 for one that the agent should ask about.
pub fn is_an_offer(answer: &Output) -> bool {
    matches!(answer.status, Status::Exit(0 | 3)) && !answer.stdout.is_empty()
}

fn subcommands(help: &str) -> Vec<&str> {
    let section = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let rows = section.take_while(|line| !line.is_empty());
    rows.filter_map(|row| Some(pattern!(r"^  (\w[\w-]*)").captures(row)?.get(1)?.as_str()))
        .collect()
}

fn flags(help: &str) -> BTreeSet<String> {
    let rows = pattern!(r"(?m)^  (?:-\w, |    )(--[\w-]+)").captures_iter(help);
    rows.map(|row| row[1].to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_claps_help() {
        let help = "Commands:\n  gain  Savings\n  help  Help\n\nArguments:\n  <A>  [possible values: a, b-c]\n\n\
            Options:\n  -s, --since <DAYS>\n          --not-a-flag\n      --reset  Like --since\n";
        assert_eq!(subcommands(help), ["gain", "help"]);
        assert_eq!(Vec::from_iter(flags(help)), ["--reset", "--since"]);
    }
}
