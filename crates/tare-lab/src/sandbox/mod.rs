//! A place to run cases: its own home, folder, environment and `PATH`, made fresh for each run.

mod programs;
mod tree;

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use anyhow::{Context, ensure};
use include_dir::{Dir, include_dir};

pub use self::programs::{Call, Programs, find};
pub use self::tree::Changes;
use self::tree::Tree;
use crate::cases::{Case, Project, SHOWN_FILE, Scene, StandIn};
use crate::files;
use crate::process::{self, Output, Status, Streams, TIME_LIMIT};
use crate::text::pattern;

static PROJECTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/projects");
static PLUGINS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../examples/plugins");

/// What a command did besides printing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub calls: Vec<Call>,
    pub changes: Changes,
}

pub struct Sandbox<'a> {
    programs: &'a Programs,
    root: PathBuf,
    /// Build caches that are safe to share, kept from run to run.
    cache: PathBuf,
    trees: BTreeMap<PathBuf, Tree>,
    folder: PathBuf,
    variables: BTreeMap<String, String>,
    /// Since when, and for how long, all that runs here may take together.
    allowance: Option<(Instant, Duration)>,
}

impl<'a> Sandbox<'a> {
    /// `binary` is found as `name` on the sandbox's `PATH`.
    pub fn new(
        programs: &'a Programs,
        name: &str,
        binary: &Path,
        cache: &Path,
    ) -> io::Result<Self> {
        let root = tempfile::Builder::new().prefix("s").tempdir_in(programs.folder())?.keep();
        let root = root.canonicalize()?;
        for folder in ["bin", "calls", "home", "tmp"] {
            fs::create_dir(root.join(folder))?;
        }
        symlink(binary, root.join("bin").join(name))?;
        let (folder, cache) = (root.join("home"), cache.to_owned());
        Ok(Self {
            programs,
            root,
            cache,
            trees: BTreeMap::new(),
            folder,
            variables: BTreeMap::new(),
            allowance: None,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    pub fn temporary(&self) -> PathBuf {
        self.root.join("tmp")
    }

    pub fn programs(&self) -> &Programs {
        self.programs
    }

    /// `text` without this sandbox's random name, so that runs can be compared.
    pub fn anonymous(&self, text: &str) -> String {
        text.replace(&*self.root.to_string_lossy(), "/sandbox")
    }

    /// Makes the state that `case` starts from.
    pub fn reset(&mut self, case: &Case) -> anyhow::Result<()> {
        self.take_effects()?;
        for name in ["home", "tmp", "stand-ins", "replay"] {
            make_empty(&self.root.join(name))?;
        }
        self.variables.clear();
        self.allowance = None;
        match &case.scene {
            Scene::Project(project) => self.enter(project)?,
            Scene::Replay(_) | Scene::Saved(_) => self.enter_scratch(case)?,
        }
        let Some(setup) = case.setup else { return Ok(()) };
        if setup.has_example_plugins {
            PLUGINS.extract(self.home())?;
        }
        self.furnish(&setup.home, &setup.env)
    }

    /// Gives all that runs until the next reset this much time, together.
    pub fn allow(&mut self, time: Duration) {
        self.allowance = Some((Instant::now(), time));
    }

    pub fn time_left(&self) -> Duration {
        self.allowance.map_or(TIME_LIMIT, |(start, time)| time.saturating_sub(start.elapsed()))
    }

    /// What has run and changed since the reset. The folder is fresh again afterwards.
    pub fn take_effects(&self) -> io::Result<Effects> {
        let changes = self.trees.get(&self.folder).map(Tree::restore).transpose()?;
        Ok(Effects { calls: self.take_calls()?, changes: changes.unwrap_or_default() })
    }

    pub fn take_calls(&self) -> io::Result<Vec<Call>> {
        programs::take_calls(&self.root.join("calls"))
    }

    /// Runs a line as an agent's shell tool does.
    pub fn shell(&self, line: &str, streams: Streams) -> anyhow::Result<Output> {
        let mut bash = self.command(self.programs.require("bash")?);
        bash.args(["--noprofile", "--norc", "-c", line]);
        self.run(&mut bash, b"", streams)
    }

    /// Runs `command` for no longer than the time that is left.
    pub fn run(
        &self,
        command: &mut Command,
        stdin: &[u8],
        streams: Streams,
    ) -> anyhow::Result<Output> {
        Ok(process::capture(command, stdin, streams, self.time_left())?)
    }

    /// `program`, to be started in the sandbox.
    pub fn command(&self, program: &Path) -> Command {
        let at = |name| self.root.join(name);
        let path = [at("stand-ins"), at("bin"), self.programs.spies()];
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env_clear();
        command.env("PATH", env::join_paths(path).unwrap_or_default());
        command.envs([
            ("HOME", at("home")),
            ("TMPDIR", at("tmp")),
            ("LAB_ROOT", self.root.clone()),
        ]);
        command.envs([("LC_ALL", "C.UTF-8"), ("TZ", "UTC"), ("TERM", "dumb")]);
        command.env("GIT_CEILING_DIRECTORIES", &self.root).env("GIT_CONFIG_NOSYSTEM", "1");
        command.envs(&self.variables);
        command
    }

    /// As [`command`](Self::command), with `folders` and then this machine's on its `PATH`.
    pub fn command_without_spies(&self, program: &Path, folders: &[&Path]) -> Command {
        let system = env::var_os("PATH").unwrap_or_default();
        let path = folders.iter().map(PathBuf::from).chain(env::split_paths(&system));
        let mut command = self.command(program);
        command.env("PATH", env::join_paths(path).unwrap_or_default());
        command
    }

    fn enter(&mut self, project: &Project) -> anyhow::Result<()> {
        self.folder = self.root.join(&project.name);
        self.furnish(&project.home, &project.env)?;
        if self.trees.contains_key(&self.folder) {
            return Ok(());
        }
        fs::create_dir(&self.folder)?;
        PROJECTS.get_dir(&project.name).context("no such sample project")?.extract(&self.root)?;
        let prepared = self.shell(&format!("set -e\n{}", project.prepare), Streams::Merged)?;
        let name = &project.name;
        ensure!(prepared.status == Status::SUCCESS, "cannot prepare {name}: {}", prepared.text());
        self.take_calls()?;
        self.trees.insert(self.folder.clone(), Tree::remember(&self.folder)?);
        Ok(())
    }

    fn enter_scratch(&mut self, case: &Case) -> io::Result<()> {
        self.folder = self.root.join("scratch");
        make_empty(&self.folder)?;
        if let Some(text) = &case.expected.file_text {
            fs::write(self.folder.join(SHOWN_FILE), text)?;
        }
        if let Scene::Replay(StandIn { program, output }) = &case.scene {
            let is_local = program.contains('/');
            let folder = if is_local { self.folder.clone() } else { self.root.join("stand-ins") };
            let path = folder.join(program);
            files::make_parent(&path)?;
            self.programs.link_stand_in(&path)?;
            // The stand-in pauses after each part but the last.
            let lines = Vec::from_iter(output.stdout.split_inclusive(|byte| *byte == b'\n'));
            let mut parts = lines.chunks(lines.len().div_ceil(case.pauses + 1).max(1));
            fs::write(
                self.root.join("replay/stdout"),
                parts.next_back().unwrap_or_default().concat(),
            )?;
            for (number, part) in parts.enumerate() {
                fs::write(self.root.join(format!("replay/part-{number:03}")), part.concat())?;
            }
            fs::write(self.root.join("replay/stderr"), &output.stderr)?;
            fs::write(self.root.join("replay/status"), format!("{}\n", output.status.code()))?;
        }
        self.trees.insert(self.folder.clone(), Tree::remember(&self.folder)?);
        Ok(())
    }

    /// Writes files in the home folder, and sets variables.
    pub fn furnish(
        &mut self,
        home: &BTreeMap<String, String>,
        variables: &BTreeMap<String, String>,
    ) -> anyhow::Result<()> {
        for (name, content) in home {
            files::write(&self.home().join(name), self.fill(content))?;
        }
        for (name, value) in variables {
            self.variables.insert(name.clone(), self.fill(value));
        }
        Ok(())
    }

    /// Replaces `{{root}}`, `{{gocache}}`, `{{rustup}}` and `{{PROGRAM}}` by their paths.
    fn fill(&self, template: &str) -> String {
        let path_of = |found: &regex::Captures| {
            let path = match &found[1] {
                "root" => Some(self.root.clone()),
                "gocache" => env::var_os("GOCACHE")
                    .map(PathBuf::from)
                    .filter(|folder| folder.is_absolute())
                    .or_else(|| Some(self.cache.join("go"))),
                "rustup" => env::var_os("RUSTUP_HOME")
                    .map(PathBuf::from)
                    .or_else(|| Some(env::home_dir()?.join(".rustup"))),
                program => self.programs.require(program).ok().map(Path::to_owned),
            };
            path.unwrap_or_default().display().to_string()
        };
        pattern!(r"\{\{(\w+)\}\}").replace_all(template, path_of).into_owned()
    }
}

fn make_empty(folder: &Path) -> io::Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir(folder)
}
