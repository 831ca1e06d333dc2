//! The figures of a replay, as text and as JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::conversation::Pricing;
use super::terms::Kind;
use crate::text::excerpt;

#[derive(Default)]
pub struct Report {
    pub sessions: u64,
    pub skipped_lines: u64,
    /// The cost of all input as it was recorded, in tokens at the input price.
    pub cost: f64,
    pub total: Sums,
    pub filters: BTreeMap<String, Sums>,
    pub losses: Vec<Loss>,
    pub failures: Vec<Failure>,
}

#[derive(Default, Serialize)]
pub struct Sums {
    pub results: u64,
    pub tokens: u64,
    pub view_tokens: u64,
    pub cost_saved: f64,
    /// Terms that the model took from these results.
    pub used: u64,
    /// Those that it could not have read anywhere.
    pub lost: u64,
}

/// Something that the model used, and that no view had.
#[derive(Serialize)]
pub struct Loss {
    pub session: String,
    /// Which of the session's commands printed it.
    pub number: usize,
    pub command: String,
    pub filter: String,
    pub kind: Kind,
    pub text: String,
    /// The line of the output that had it.
    pub line: String,
    /// The model's own line, unless only the recording says that it was used.
    pub used_in: Option<String>,
    /// Whether the view tells how to get the output back.
    pub can_recall: bool,
}

/// A result for which the binary gave no view.
#[derive(Serialize)]
pub struct Failure {
    pub session: String,
    pub number: usize,
    pub command: String,
    pub cause: String,
}

impl Sums {
    fn add(&mut self, other: &Self) {
        self.results += other.results;
        self.tokens += other.tokens;
        self.view_tokens += other.view_tokens;
        self.cost_saved += other.cost_saved;
        self.used += other.used;
        self.lost += other.lost;
    }

    pub fn kept_percent(&self) -> f64 {
        100.0 - percent(self.lost as f64, self.used as f64)
    }

    fn saved_percent(&self) -> f64 {
        percent(self.tokens as f64 - self.view_tokens as f64, self.tokens as f64)
    }
}

impl Report {
    pub fn credit(&mut self, filter: &str, sums: &Sums) {
        self.total.add(sums);
        self.filters.entry(filter.to_owned()).or_default().add(sums);
    }

    /// Also puts the lists in an order that does not depend on who replayed which session.
    pub fn add(&mut self, other: Self) {
        self.sessions += other.sessions;
        self.cost += other.cost;
        other.filters.iter().for_each(|(filter, sums)| self.credit(filter, sums));
        self.losses.extend(other.losses);
        self.losses.sort_by_cached_key(|it| (it.can_recall, it.session.clone(), it.number));
        self.failures.extend(other.failures);
        self.failures.sort_by_cached_key(|it| (it.session.clone(), it.number));
    }

    /// Those that lost most come first, and then those that saved most.
    fn ranked_filters(&self) -> Vec<(&String, &Sums)> {
        let mut filters = Vec::from_iter(&self.filters);
        filters.sort_by(|(_, a), (_, b)| {
            b.lost.cmp(&a.lost).then(b.cost_saved.total_cmp(&a.cost_saved))
        });
        filters
    }

    pub fn json(&self, binary: &str, pricing: Pricing) -> Value {
        json!({
            "binary": binary,
            "pricing": pricing,
            "sessions": self.sessions,
            "skipped_lines": self.skipped_lines,
            "cost": self.cost,
            "total": self.total,
            "filters": self.filters,
            "losses": self.losses,
            "failures": self.failures,
        })
    }

    pub fn text(&self, binary: &str, pricing: Pricing, limit: usize) -> String {
        let Self { sessions, total, .. } = self;
        let silent = self.losses.iter().filter(|loss| !loss.can_recall).count();
        let mut lines = vec![
            format!("{binary}. Sessions: {sessions}. Results replayed: {}.", total.results),
            format!(
                "Kept:   {:.2}% of the {} paths, names and lines that were used; {} lost, {silent} with no way back",
                total.kept_percent(),
                total.used,
                total.lost,
            ),
            format!("Tokens: {:.1}% of {} saved", total.saved_percent(), total.tokens),
            format!(
                "Cost:   {:.1}% of all input saved, with cache writes at {} and reads at {}",
                percent(total.cost_saved, self.cost),
                pricing.cache_write,
                pricing.cache_read,
            ),
            String::new(),
            format!("{:<20}Results    Tokens   Saved  Cost saved   Used  Lost", "Filter"),
        ];
        list(&mut lines, &self.ranked_filters(), limit, |(filter, sums)| {
            let Sums { results, tokens, used, lost, .. } = sums;
            let (saved, cost) = (sums.saved_percent(), percent(sums.cost_saved, self.cost));
            vec![format!(
                "{filter:<20}{results:>7}{tokens:>10}{saved:>7.1}%{cost:>11.2}%{used:>7}{lost:>6}"
            )]
        });
        list(&mut lines, &self.losses, limit, Loss::lines);
        list(&mut lines, &self.failures, limit, |Failure { session, number, command, cause }| {
            vec![
                String::new(),
                format!("No view of {session} #{number}, {}: {cause}", excerpt(command)),
            ]
        });
        if self.skipped_lines > 0 {
            lines.extend([
                String::new(),
                format!("Lines that could not be read: {}", self.skipped_lines),
            ]);
        }
        // Recorded text must not steer the terminal.
        lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect()
    }
}

impl Loss {
    fn lines(&self) -> Vec<String> {
        let way_back = if self.can_recall { "it can be recalled" } else { "no way back" };
        let mut lines = vec![
            String::new(),
            format!("Lost by {} ({way_back}): {}", self.filter, excerpt(&self.text)),
            format!("  command  {} in {} #{}", excerpt(&self.command), self.session, self.number),
            format!("  printed  {}", excerpt(&self.line)),
        ];
        lines.extend(self.used_in.iter().map(|line| format!("  used in  {}", excerpt(line))));
        lines
    }
}

fn list<T>(lines: &mut Vec<String>, items: &[T], limit: usize, show: impl Fn(&T) -> Vec<String>) {
    lines.extend(items.iter().take(limit).flat_map(show));
    if items.len() > limit {
        lines.push(format!("and {} more; raise --limit to see them", items.len() - limit));
    }
}

fn percent(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { 100.0 * part / whole } else { 0.0 }
}
