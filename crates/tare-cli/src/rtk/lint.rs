//! `rtk lint` and `rtk format`, which stand for a tool that they may leave unnamed.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context as _;
use tare_core::Context;

use super::{argv, program};
use crate::runner::find_program;

const LINTERS: [&str; 6] = ["biome", "eslint", "flake8", "mypy", "pylint", "ruff"];

struct Formatter {
    name: &'static str,
    subcommand: &'static [&'static str],
    /// Its arguments when none are given.
    usual: &'static [&'static str],
    /// The starts of the names of its own files of settings.
    files: &'static [&'static str],
    /// A shared manifest, and the text in it that names this formatter.
    mention: (&'static str, &'static str),
}

/// In the order in which a project is searched for them.
const FORMATTERS: [Formatter; 4] = [
    Formatter {
        name: "black",
        subcommand: &[],
        usual: &["--check", "."],
        files: &[],
        mention: ("pyproject.toml", "[tool.black]"),
    },
    Formatter {
        name: "ruff",
        subcommand: &["format"],
        usual: &["."],
        files: &["ruff.toml", ".ruff.toml"],
        mention: ("pyproject.toml", "[tool.ruff"),
    },
    Formatter {
        name: "biome",
        subcommand: &["format"],
        usual: &["."],
        files: &["biome.json"],
        mention: ("package.json", "@biomejs/biome"),
    },
    Formatter {
        name: "prettier",
        subcommand: &[],
        usual: &["--check", "."],
        files: &[".prettierrc", "prettier.config."],
        mention: ("package.json", "\"prettier\""),
    },
];

pub fn lint(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    // A caller turns `eslint src` into `rtk lint src`, so a path is never taken for a linter.
    let is_linter = |word: &str| {
        LINTERS.contains(&word)
            || (!word.contains(['/', '.'])
                && !Path::new(word).exists()
                && find_program(context, word.as_ref()).is_some())
    };
    let (linter, rest) = match args.first().and_then(|first| first.to_str()) {
        Some(first) if is_linter(first) => (first, &args[1..]),
        _ => ("eslint", args),
    };
    let has = |names: &[&str]| rest.first().is_some_and(|it| names.iter().any(|name| it == name));
    let start: &[&str] = match linter {
        "ruff" if !has(&["check", "format"]) => &[linter, "check"],
        "biome" if !has(&["check", "ci", "format", "lint"]) => &[linter, "lint"],
        "eslint" | "mypy" | "pylint" if rest.is_empty() => &[linter, "."],
        _ => &[linter],
    };
    Ok(program::run(program::respell(argv(start, rest), context), context))
}

pub fn format(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let named = FORMATTERS.iter().find(|it| args.first().is_some_and(|first| first == it.name));
    let (formatter, rest) = match named {
        Some(formatter) => (formatter, &args[1..]),
        None => (detect(context)?, args),
    };
    let rest = rest.strip_prefix(argv(formatter.subcommand, &[]).as_slice()).unwrap_or(rest);
    let is_preview = rest.iter().any(|word| word == "--check" || word == "--diff");
    let added = match formatter.name {
        _ if rest.is_empty() => formatter.usual,
        // rtk never lets black write, and a caller may count on that.
        "black" if !is_preview => &["--check"],
        _ => &[],
    };
    let words = argv(&[&[formatter.name], formatter.subcommand, added].concat(), rest);
    Ok(program::run(program::respell(words, context), context))
}

/// The formatter that the nearest folder with settings for one is set up for.
fn detect(context: &Context) -> anyhow::Result<&'static Formatter> {
    let here = std::env::current_dir()?;
    let mut folders = here.ancestors().take_while(|folder| folder.starts_with(context.project()));
    let found = folders.find_map(|folder| FORMATTERS.iter().find(|it| it.is_set_up_in(folder)));
    found.context("this project has no settings for black, ruff, biome or prettier; name one")
}

impl Formatter {
    fn is_set_up_in(&self, folder: &Path) -> bool {
        let (manifest, mention) = self.mention;
        let mut names = folder.read_dir().into_iter().flatten().flatten().map(|it| it.file_name());
        names.any(|name| self.files.iter().any(|own| name.to_string_lossy().starts_with(own)))
            || fs::read_to_string(folder.join(manifest)).is_ok_and(|text| text.contains(mention))
    }
}
