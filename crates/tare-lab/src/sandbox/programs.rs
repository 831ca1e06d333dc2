//! The only programs that a case can find: spies, which log a call and then run the real program,
//! and stand-ins, which log it and print a fixture.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{env, io};

use anyhow::Context;
use tempfile::TempDir;

use crate::cases::{PAUSE, catalogue};
use crate::text::quote;

const LOG_CALL: &str = r#"#!/bin/sh
{ printf '%s\0' "${0##*/}" "$@"; printf '\0\0'; export -p; printf '\0\0\0'; } >> "$LAB_ROOT/calls/$$"
"#;

/// These pass the sandbox's `PATH` on, so that what they start is logged too.
const LAUNCHERS: &[&str] = &["bash", "env", "nice", "sh", "timeout", "xargs"];
const UTILITIES: &str = "awk basename cat cksum cp cut dirname grep head ls mkdir mktemp mv \
    readlink rm sed seq sleep sort tail tee touch tr uniq wc";

/// One run of a program.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub words: Vec<String>,
    /// As `export -p` prints it, `PWD` included.
    pub environment: Vec<String>,
}

impl Call {
    /// Takes `binary` out of a launcher's arguments. In `env A=1 rtk ls`, what `env` starts is
    /// logged in its turn.
    pub fn look_past(&mut self, binary: &str) {
        if self.words.first().is_some_and(|program| LAUNCHERS.contains(&program.as_str()))
            && let Some(at) = self.words.iter().position(|word| word == binary)
        {
            self.words.remove(at);
        }
    }
}

/// Shared by all sandboxes, and written before any thread starts: a script that one thread has
/// open for writing while another forks cannot be run.
pub struct Programs {
    folder: TempDir,
    real: BTreeMap<String, PathBuf>,
}

impl Programs {
    pub fn install() -> anyhow::Result<Self> {
        let folder = tempfile::Builder::new().prefix("lab").tempdir()?;
        let names =
            UTILITIES.split(' ').chain(LAUNCHERS.iter().copied()).chain(catalogue().needs());
        let real = names.filter_map(|name| Some((name.to_owned(), find(name)?))).collect();
        let programs = Self { folder, real };
        fs::create_dir(programs.spies())?;
        let path = quote(&env::var("PATH").context("PATH is not set")?);
        for (name, real) in programs.real.iter().filter(|(name, _)| !name.contains('/')) {
            let is_launcher = LAUNCHERS.contains(&name.as_str());
            let restore = if is_launcher { String::new() } else { format!("PATH={path} ") };
            let run = format!("{restore}exec {} \"$@\"", quote(&real.to_string_lossy()));
            write_script(&programs.spies().join(name), &run)?;
        }
        let cat = quote(&programs.require("cat")?.to_string_lossy());
        let sleep = find("sleep").map_or("sleep".to_owned(), |it| quote(&it.to_string_lossy()));
        let seconds = PAUSE.as_secs();
        let replay = format!(
            r#"for part in "$LAB_ROOT"/replay/part-*; do [ -e "$part" ] && {cat} "$part" && {sleep} {seconds}; done
{cat} "$LAB_ROOT/replay/stdout"; {cat} "$LAB_ROOT/replay/stderr" >&2
read -r status < "$LAB_ROOT/replay/status"; exit "$status""#
        );
        write_script(&programs.folder.path().join("stand-in"), &replay)?;
        programs.require("bash")?;
        Ok(programs)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn spies(&self) -> PathBuf {
        self.folder.path().join("spies")
    }

    /// Where this machine has `name`, a program or an absolute path.
    pub fn require(&self, name: &str) -> anyhow::Result<&Path> {
        self.real
            .get(name)
            .map(PathBuf::as_path)
            .with_context(|| format!("{name} is not installed"))
    }

    pub fn link_stand_in(&self, path: &Path) -> io::Result<()> {
        symlink(self.folder.path().join("stand-in"), path)
    }
}

/// Where `PATH` has the program `name`. An absolute path may be any file.
pub fn find(name: &str) -> Option<PathBuf> {
    let file = Some(PathBuf::from(name)).filter(|path| path.is_absolute() && path.is_file());
    file.or_else(|| std::path::absolute(which::which(name).ok()?).ok())
}

fn write_script(path: &Path, body: &str) -> io::Result<()> {
    fs::write(path, format!("{LOG_CALL}{body}\n"))?;
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Takes the calls out of the log. They are sorted, since a pipeline's stages start in any order.
pub fn take_calls(folder: &Path) -> io::Result<Vec<Call>> {
    let mut calls = Vec::new();
    for file in fs::read_dir(folder)? {
        let path = file?.path();
        let log = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        fs::remove_file(path)?;
        for record in log.split("\n\0\0\0") {
            let Some((words, variables)) = record.rsplit_once("\0\0\0") else { continue };
            // Shells set these for each child.
            let is_the_shells =
                |line: &&str| ["_=", "SHLVL=", "OLDPWD"].iter().any(|name| is_export(line, name));
            calls.push(Call {
                words: words.split('\0').map(str::to_owned).collect(),
                environment: variables
                    .lines()
                    .filter(|it| !is_the_shells(it))
                    .map(str::to_owned)
                    .collect(),
            });
        }
    }
    calls.sort();
    Ok(calls)
}

fn is_export(line: &str, name: &str) -> bool {
    line.strip_prefix("export ").is_some_and(|rest| rest.starts_with(name))
}
