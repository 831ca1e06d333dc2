//! Lightens the part of the prompt that every request repeats, by what this user's sessions use.
//!
//! Nothing is lost: a deferred tool is loaded through the agent's tool search, and a skill's whole
//! text is read when it is used.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tare_agents::FixedPrompt;

/// How many of the latest sessions tell a habit.
const SESSIONS: u64 = 20;
/// Loading a tool costs a turn, about what deferring it spares in two sessions. One that is used in
/// this many of the latest is kept, well short of that, since a tool in view is also used more.
const FREQUENT: usize = 3;
/// A shorter entry in the list of skills stays whole.
const SHORT_ENTRY_BYTES: usize = 200;
/// A sentence with one of these limits when a skill may be used, so it stays.
const LIMITS: [&str; 4] = ["do not ", "does not itself ", "never on ", "only when "];

/// In which of its latest sessions an agent called each optional tool and each skill.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Habits {
    sessions: u64,
    tools: Uses,
    skills: Uses,
}

type Uses = BTreeMap<String, Vec<u64>>;

impl Habits {
    /// Counts a new conversation, and forgets what is now too old to tell.
    pub fn begin_session(&mut self) {
        self.sessions += 1;
        for uses in [&mut self.tools, &mut self.skills] {
            uses.retain(|_, sessions| {
                sessions.retain(|session| session + SESSIONS >= self.sessions);
                !sessions.is_empty()
            });
        }
    }

    /// Notes a call of `tool`, which may have run a skill. Says whether that is news.
    pub fn note(&mut self, tool: &str, skill: Option<&str>) -> bool {
        let add = |uses: &mut Uses, name: &str| {
            let sessions = uses.entry(name.to_owned()).or_default();
            let is_news = sessions.last() != Some(&self.sessions);
            sessions.extend(is_news.then_some(self.sessions));
            is_news
        };
        add(&mut self.tools, tool) | skill.is_some_and(|skill| add(&mut self.skills, skill))
    }

    /// Whether `tool` is better put behind the tool search. Someone who has added skills wants the
    /// model to reach for them, so their tool then stays in view.
    pub fn defers(&self, prompt: &FixedPrompt, tool: &str, has_own_skills: bool) -> bool {
        let runs_skills = prompt.skill_tool.is_some_and(|(name, _)| name == tool);
        let uses = self.tools.get(tool).map_or(0, Vec::len);
        (prompt.rare_tools.contains(&tool) || runs_skills && !has_own_skills) && uses < FREQUENT
            || prompt.optional_tools.contains(&tool) && uses == 0 && self.sessions > SESSIONS
    }

    /// A list with an entry `- NAME: TEXT` for each skill, in which unused ones say only what they
    /// are for. The user's own, which are not `built_in`, stay whole until their habits are known.
    pub fn shorten_skills(&self, listing: &str, built_in: &[String]) -> String {
        let shorten = |entry: &str| {
            let (name, text) =
                entry.split_once(": ").filter(|_| entry.len() > SHORT_ENTRY_BYTES)?;
            let is_known = self.sessions > SESSIONS || built_in.iter().any(|it| it == name);
            // What follows a blank line is no longer the entry's.
            let (text, rest) = text.split_at(text.find("\n\n").unwrap_or(text.len()));
            (is_known && !self.skills.contains_key(name))
                .then(|| format!("{name}: {}{rest}", purpose(text)))
        };
        let mut parts = listing.split("\n- ");
        let heading = parts.next().map(str::to_owned).into_iter();
        let entries = parts.map(|entry| shorten(entry).unwrap_or_else(|| entry.to_owned()));
        heading.chain(entries).collect::<Vec<_>>().join("\n- ")
    }
}

/// The first sentence, and those in the first line that limit the skill's use.
fn purpose(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    let is_end = |&(at, _): &(usize, &str)| {
        let (before, after) = line.split_at(at);
        !before.ends_with("e.g")
            && !before.ends_with("i.e")
            && !after.as_bytes()[2..].first().is_some_and(u8::is_ascii_lowercase)
    };
    let ends = line.match_indices(". ").filter(is_end).map(|(at, _)| at + 1).chain([line.len()]);
    let sentences = ends.scan(0, |start, end| line.get(std::mem::replace(start, end)..end));
    let is_limit = |sentence: &str| LIMITS.iter().any(|it| sentence.to_lowercase().contains(it));
    sentences.enumerate().filter(|(at, it)| *at == 0 || is_limit(it)).map(|(_, it)| it).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(
        sessions: u64,
        used: impl Fn(u64) -> Option<(&'static str, Option<&'static str>)>,
    ) -> Habits {
        let mut habits = Habits::default();
        for session in 0..sessions {
            habits.begin_session();
            used(session).map(|(tool, skill)| [habits.note(tool, skill), habits.note(tool, skill)]);
        }
        habits
    }

    #[test]
    fn a_tool_is_deferred_by_the_latest_sessions() {
        let prompt = &tare_agents::named("claude").unwrap().fixed_prompt;
        let deferred = |habits: Habits| {
            ["Workflow", "Agent", "Bash"].map(|it| habits.defers(prompt, it, false))
        };
        assert_eq!(deferred(after(1, |_| None)), [true, false, false]);
        assert_eq!(deferred(after(2, |_| Some(("Workflow", None)))), [true, false, false]);
        assert_eq!(deferred(after(3, |_| Some(("Workflow", None)))), [false, false, false]);
        assert_eq!(
            deferred(after(30, |n| (n < 5).then_some(("Workflow", None)))),
            [true, true, false]
        );
        assert_eq!(
            deferred(after(30, |n| (n == 25).then_some(("Agent", None)))),
            [true, false, false]
        );
    }

    #[test]
    fn the_tool_for_skills_is_deferred_only_where_none_is_added_or_often_used() {
        let prompt = &tare_agents::named("claude").unwrap().fixed_prompt;
        let (new, used) = (after(1, |_| None), after(3, |_| Some(("Skill", Some("plan")))));
        assert!(new.defers(prompt, "Skill", false));
        assert!(!new.defers(prompt, "Skill", true) && !used.defers(prompt, "Skill", false));
    }

    #[test]
    fn an_unused_skill_keeps_its_name_its_purpose_and_its_limits() {
        let more = " It has many options.".repeat(10);
        let text =
            format!("Draws a plan, e.g. A4 or v1. of it.{more} Do not use it for maps.\nMore.");
        let listing = format!("Skills:\n\n- plan: {text}\n- mine: {text}\n\nEnd.");
        let short = "Draws a plan, e.g. A4 or v1. of it. Do not use it for maps.";
        let shorten = |habits: Habits| habits.shorten_skills(&listing, &["plan".to_owned()]);
        assert_eq!(shorten(after(1, |_| None)), listing.replacen(&text, short, 1));
        assert_eq!(shorten(after(1, |_| Some(("Skill", Some("plan"))))), listing);
        assert_eq!(shorten(after(21, |_| None)), listing.replace(&text, short));
    }
}
