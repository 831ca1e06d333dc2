//! `rtk PROGRAM`, with the spellings that only rtk knows.
//!
//! Instructions written for rtk teach them to models. Each would fail if it ran as it stands, so
//! no command that works is changed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use tare_core::Context;
use tare_store::Way;

use super::argv;
use crate::runner::{Job, find_program};

const SUBCOMMANDS: [(&str, &str, &[&str]); 5] = [
    ("kubectl", "pods", &["get", "pods"]),
    ("kubectl", "services", &["get", "services"]),
    ("pip", "outdated", &["list", "--outdated"]),
    ("pip3", "outdated", &["list", "--outdated"]),
    ("prisma", "db-push", &["db", "push"]),
];

/// rtk starts these from the project when they are not on the path.
const NODE_TOOLS: [&str; 9] =
    ["biome", "eslint", "jest", "next", "playwright", "prettier", "prisma", "tsc", "vitest"];

/// Runs `words`, which are never empty, and prints their view. One of rtk's callers puts it before
/// a program wherever that stands, even ahead of a pipe.
pub fn run(words: Vec<OsString>, context: &Context) -> ExitCode {
    let job = Job { may_be_redirected: true, ..Job::new(&words, Way::Wrapper) };
    if context.var("RTK_TOML_DEBUG").is_some() {
        for filter in context.settings_without_pipelines().filters {
            let verdict =
                if filter.applies_to(&job.command) { "matches" } else { "does not match" };
            log::warn!("filter {} {verdict}", filter.name());
        }
    }
    job.run(context)
}

/// The command that `words` stand for.
pub fn respell(words: Vec<OsString>, context: &Context) -> Vec<OsString> {
    let mut words = expand(&words).unwrap_or(words);
    if let Some(file) = words[0].to_str().and_then(|name| in_project(name, context)) {
        words[0] = file.into();
    }
    words
}

/// Whether [`expand`] can have anything to say about this program.
pub fn has_spellings(name: &str) -> bool {
    name == "find" || SUBCOMMANDS.iter().any(|(program, ..)| *program == name)
}

/// The program's own spelling, if `words` are in rtk's.
pub fn expand(words: &[OsString]) -> Option<Vec<OsString>> {
    let [program, first, rest @ ..] = words else { return None };
    let (program, first) = (program.to_str()?, first.to_str()?);
    if program == "find" {
        let is_pattern =
            first.contains(['*', '?']) && !first.contains('/') && !Path::new(first).exists();
        let folder = match rest {
            [] => ".",
            [folder] => folder.to_str().filter(|folder| !folder.starts_with('-'))?,
            _ => return None,
        };
        return is_pattern.then(|| argv(&["find", folder, "-name", first], &[]));
    }
    let (.., own) = SUBCOMMANDS.iter().find(|known| (known.0, known.1) == (program, first))?;
    Some(argv(&[&[program], *own].concat(), rest))
}

/// The project's own copy of a tool that is not on the path. Nothing is ever fetched.
fn in_project(name: &str, context: &Context) -> Option<PathBuf> {
    let file = match name {
        "gradlew" => PathBuf::from(name),
        _ if NODE_TOOLS.contains(&name) => Path::new("node_modules/.bin").join(name),
        _ => return None,
    };
    if find_program(context, name.as_ref()).is_some() {
        return None;
    }
    let here = std::env::current_dir().ok()?;
    let folders = here.ancestors().take_while(|folder| folder.starts_with(context.project()));
    folders.map(|folder| folder.join(&file)).find(|file| file.is_file())
}
