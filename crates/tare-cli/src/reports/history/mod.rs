//! The agents' past sessions, replayed through the engine for `discover` and `session`.
//!
//! Only recorded output is used. Nothing is run, and nothing is written.

mod findings;
mod recent;
mod replay;

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tare_agents::Agent;
use tare_agents::transcripts::Event;
use tare_core::Context;
use tare_store::report::{self, Scope, Totals};

pub use self::findings::{Findings, Group};
pub use self::recent::{Place, Recent, Selection, readable_agent, unreadable};
use self::replay::Replayer;
pub use self::replay::{is_reachable, name_of};
use crate::terminal::progress::Progress;

/// A session's transcripts together, its subagents' included.
pub struct Session {
    pub agent: &'static Agent,
    pub id: String,
    pub folder: Option<PathBuf>,
    /// The time of its last record.
    pub time: SystemTime,
    pub findings: Findings,
    /// What the ledger has for it.
    pub ledger: Totals,
}

/// Replays the sessions that `is_wanted` takes, given the folder and the newer sessions so far.
pub fn sessions(
    context: &Context,
    recent: &Recent,
    is_wanted: impl Fn(Option<&Path>, &[Session]) -> bool,
) -> Vec<Session> {
    let (ledger, replayer) = (ledger(context, recent.days), Replayer::new(context));
    let (mut sessions, mut places) = (Vec::<Session>::new(), HashMap::new());
    // A resumed or forked session may start with a copy of another's rows.
    let (mut seen, hasher) = (HashSet::new(), RandomState::new());
    let mut progress = Progress::new(recent.transcripts.len());
    for transcript in &recent.transcripts {
        let (agent, time, mut place) = (transcript.agent, transcript.modified, None);
        progress.next_transcript();
        let read = recent.read(transcript, |event| {
            match (event, place) {
                (Event::Session { id, folder }, _) => {
                    let key = (agent.name.to_owned(), id.clone());
                    if !places.contains_key(&key) && !is_wanted(folder.as_deref(), &sessions) {
                        return ControlFlow::Break(());
                    }
                    place = Some(*places.entry(key).or_insert_with_key(|key| {
                        let ledger = ledger.get(key).copied().unwrap_or_default();
                        let findings = Findings::default();
                        sessions.push(Session { agent, id, folder, time, findings, ledger });
                        sessions.len() - 1
                    }));
                }
                (Event::Returned(call, outcome), Some(place)) => {
                    progress.next_result();
                    if seen.insert(hasher.hash_one((&call.id, &outcome.output))) {
                        replayer.add(agent, &call, &outcome, &mut sessions[place].findings);
                    }
                }
                _ => {}
            }
            ControlFlow::Continue(())
        });
        match (read, place) {
            (Ok(skipped), Some(place)) => sessions[place].findings.skipped_rows += skipped,
            (Ok(_), None) => {}
            (Err(message), _) => {
                progress.clear();
                log::warn!("{message}");
            }
        }
    }
    progress.clear();
    sessions.iter_mut().for_each(|session| session.findings.allow_for(&session.ledger));
    sessions
}

/// By agent and session. The ledger counts whole days, so it is asked for one more.
fn ledger(context: &Context, days: u32) -> HashMap<(String, String), Totals> {
    let scope = Scope { project: None, days: Some(days.saturating_add(1)) };
    let read = || anyhow::Ok(report::sessions(&context.stores().existing()?, &scope)?);
    let sessions = read().unwrap_or_else(|error| {
        log::warn!("{error:#}; going by the transcripts alone");
        Vec::new()
    });
    sessions.into_iter().map(|it| ((it.origin.agent, it.origin.session), it.totals)).collect()
}
