//! `rtk json`: a document made compact, cut to a depth, or reduced to its keys and types.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, ensure};
use clap::Parser;
use serde_json::Value;
use serde_json::value::RawValue;
use tare_core::Context;

use super::{feed, parse};

const LARGEST_FILE: u64 = 256 << 20;
const MOST_DEPTH: u8 = 64;

/// Print JSON compactly, with every value exact
#[derive(Parser)]
#[command(name = "json")]
struct Args {
    /// The document; - is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Give only the size of what is nested deeper than this
    #[arg(short, long, value_parser = clap::value_parser!(u8).range(..=i64::from(MOST_DEPTH)))]
    depth: Option<u8>,
    /// Give types in place of values
    #[arg(long, alias = "schema")]
    keys_only: bool,
}

pub fn run(args: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
    let Args { file, depth, keys_only } = parse(args);
    let name = file.to_string_lossy();
    let command = ["rtk", "json", &name];
    if depth.is_none() && !keys_only {
        return feed::show_file(&context.with_stages(feed::stages(&["json"])), &command, &file);
    }
    let input = feed::open(&file)?.take(LARGEST_FILE + 1);
    let sketch = || -> anyhow::Result<String> {
        let text = io::read_to_string(input)?;
        ensure!(text.len() as u64 <= LARGEST_FILE, "larger than the limit of 256 MiB");
        let document = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        let depth = depth.unwrap_or(MOST_DEPTH);
        Ok(if keys_only { types(&[document], depth) } else { values(document, depth) }?)
    };
    let sketch = sketch().with_context(|| name.to_string())?;
    feed::show(&context.with_stages(Vec::new()), &command, |out| Ok(writeln!(out, "{sketch}")?))
}

/// One level of a value. What is inside stays text, so that numbers keep their spelling.
enum Level<'a> {
    Object(BTreeMap<String, &'a RawValue>),
    Array(Vec<&'a RawValue>),
    Scalar(&'static str),
}

impl<'a> Level<'a> {
    fn of(value: &'a RawValue) -> serde_json::Result<Self> {
        Ok(match value.get().bytes().next() {
            Some(b'{') => Self::Object(serde_json::from_str(value.get())?),
            Some(b'[') => Self::Array(serde_json::from_str(value.get())?),
            Some(b'"') => Self::Scalar("string"),
            Some(b't' | b'f') => Self::Scalar("boolean"),
            Some(b'n') => Self::Scalar("null"),
            _ => Self::Scalar("number"),
        })
    }
}

fn values(value: &RawValue, depth: u8) -> serde_json::Result<String> {
    let join = |parts: serde_json::Result<Vec<String>>| parts.map(|parts| parts.join(","));
    Ok(match (Level::of(value)?, depth.checked_sub(1)) {
        (Level::Scalar(_), _) => value.get().to_owned(),
        (Level::Object(fields), None) => format!("{{…{}}}", fields.len()),
        (Level::Array(items), None) => format!("[…{}]", items.len()),
        (Level::Object(fields), Some(depth)) => {
            let field =
                |(key, value)| Ok(format!("{}:{}", Value::from(key), values(value, depth)?));
            format!("{{{}}}", join(fields.into_iter().map(field).collect())?)
        }
        (Level::Array(items), Some(depth)) => {
            format!("[{}]", join(items.into_iter().map(|item| values(item, depth)).collect())?)
        }
    })
}

/// The type that covers all of `samples`, so that a key of an array's last item is not missed.
fn types(samples: &[&RawValue], depth: u8) -> serde_json::Result<String> {
    let (mut objects, mut fields) = (0, BTreeMap::<String, Vec<&RawValue>>::new());
    let (mut items, mut scalars) = (None::<Vec<&RawValue>>, BTreeSet::new());
    for sample in samples {
        match Level::of(sample)? {
            Level::Object(own) => {
                objects += 1;
                own.into_iter().for_each(|(key, value)| fields.entry(key).or_default().push(value));
            }
            Level::Array(own) => items.get_or_insert_default().extend(own),
            Level::Scalar(name) => drop(scalars.insert(name)),
        }
    }
    let mut kinds = Vec::new();
    if objects > 0 {
        let field = |(key, samples): (String, Vec<&RawValue>)| {
            let optional = if samples.len() < objects { "?" } else { "" };
            Ok(format!("{}{optional}:{}", Value::from(key), types(&samples, depth - 1)?))
        };
        kinds.push(match depth {
            0 => "object".to_owned(),
            _ => {
                let fields: serde_json::Result<Vec<_>> = fields.into_iter().map(field).collect();
                format!("{{{}}}", fields?.join(","))
            }
        });
    }
    if let Some(items) = items {
        kinds.push(match depth {
            0 => "array".to_owned(),
            _ => format!("[{}]", types(&items, depth - 1)?),
        });
    }
    kinds.extend(scalars.into_iter().map(str::to_owned));
    Ok(kinds.join("|"))
}
