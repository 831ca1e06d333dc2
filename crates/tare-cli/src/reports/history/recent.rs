//! Finds the agents' recent transcripts, and picks those of a project.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, SystemTime};

use tare_agents::Agent;
use tare_agents::transcripts::{Event, Transcript};
use tare_core::Context;

/// The flags that choose sessions.
#[derive(clap::Args)]
pub struct Selection {
    /// Sessions whose folder has TEXT in its path [default: this project's]
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    pub project: Option<String>,
    /// Sessions of all projects
    #[arg(short, long)]
    pub all: bool,
    /// Only the last DAYS days
    #[arg(short, long, value_name = "DAYS", default_value_t = 30)]
    pub since: u32,
}

impl Selection {
    /// Whether a session that started in `folder` is among those asked for.
    pub fn covers(&self, folder: Option<&Path>, context: &Context) -> bool {
        self.all
            || folder.is_some_and(|folder| match &self.project {
                Some(text) => slug(&folder.to_string_lossy()).contains(&slug(text)),
                None => folder.starts_with(context.project()),
            })
    }
}

/// rtk matches the name of Claude Code's folder for a project, in which each mark is a hyphen.
fn slug(text: &str) -> String {
    text.replace(|c: char| !c.is_alphanumeric(), "-")
}

/// The transcripts that have changed in the last days.
pub struct Recent {
    /// Newest first.
    pub transcripts: Vec<Transcript>,
    pub days: u32,
    since: SystemTime,
}

impl Recent {
    /// Those of `agent`, or of all.
    pub fn find(context: &Context, agent: Option<&Agent>, days: u32) -> anyhow::Result<Self> {
        let span = Duration::from_hours(24 * u64::from(days));
        let since = SystemTime::now().checked_sub(span).unwrap_or(SystemTime::UNIX_EPOCH);
        let home = etcetera::home_dir()?;
        let mut transcripts = Vec::new();
        for each in readable_agents().filter(|it| agent.is_none_or(|a| a.name == it.name)) {
            for path in each.transcript_files(&home, |name| context.text_var(name)) {
                match each.transcripts_in(&path) {
                    Ok(found) => transcripts.extend(found),
                    Err(error) => log::warn!("{}", unreadable(&path, &error)),
                }
            }
        }
        transcripts.retain(|transcript| transcript.modified >= since);
        transcripts.sort_by_key(|transcript| Reverse(transcript.modified));
        Ok(Self { transcripts, days, since })
    }

    /// Gives `visit` a transcript's events, less the results that are too old. Returns how many
    /// rows were skipped, or a message that names the file.
    pub fn read(
        &self,
        transcript: &Transcript,
        mut visit: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<u64, String> {
        let read = transcript.read(|event| match &event {
            Event::Returned(_, outcome) if outcome.time.is_some_and(|time| time < self.since) => {
                ControlFlow::Continue(())
            }
            _ => visit(event),
        });
        read.map_err(|error| unreadable(&transcript.path, &error))
    }
}

/// Reads the value of `--agent`.
pub fn readable_agent(name: &str) -> Result<&'static Agent, String> {
    tare_agents::named(name).filter(|agent| agent.has_transcripts()).ok_or_else(|| {
        let names: Vec<_> = readable_agents().map(|agent| agent.name).collect();
        format!("tare reads the transcripts of {}", names.join(", "))
    })
}

/// The agents whose transcripts can be read, as a phrase.
pub fn readable_titles() -> String {
    readable_agents().map(|agent| agent.title).collect::<Vec<_>>().join(", ")
}

fn readable_agents() -> impl Iterator<Item = &'static Agent> {
    tare_agents::all().iter().copied().filter(|agent| agent.has_transcripts())
}

fn unreadable(path: &Path, error: &std::io::Error) -> String {
    format!("cannot read {}: {error}", path.display())
}
