//! Use in the windows that subscriptions are limited by.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use tare_agents::Agent;
use tare_agents::transcripts::Limit;

use super::timeline::{HOUR, Timeline};

const FIVE_HOURS: Duration = Duration::from_hours(5);
const WEEK: Duration = Duration::from_hours(7 * 24);

/// The requests of one agent that a subscription paid for.
pub struct Subscription {
    pub agent: &'static Agent,
    /// As last reported, less those that have been reset since.
    pub limits: Vec<Limit>,
    /// Dollars at the API's prices, by the start of each hour.
    hours: BTreeMap<SystemTime, f64>,
}

#[derive(Clone, Copy)]
pub struct Window {
    pub start: SystemTime,
    pub end: SystemTime,
    pub cost: f64,
}

#[derive(Default)]
pub struct Subscriptions(BTreeMap<&'static str, Subscription>);

impl Subscriptions {
    /// Takes timelines oldest first.
    pub fn add(&mut self, timeline: &Timeline) {
        let (Some(limits), agent) = (&timeline.subscription, timeline.transcript.agent) else {
            return;
        };
        for step in timeline.counted_steps() {
            let new = || Subscription { agent, limits: Vec::new(), hours: BTreeMap::new() };
            let hours = &mut self.0.entry(agent.name).or_insert_with(new).hours;
            *hours.entry(hour_of(step.answered)).or_default() +=
                step.input_cost() + step.output_cost();
        }
        if let Some(subscription) = self.0.get_mut(agent.name) {
            let now = SystemTime::now();
            subscription.limits = limits.iter().copied().filter(|it| it.resets > now).collect();
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Subscription> {
        self.0.values()
    }
}

impl Subscription {
    pub fn five_hour_windows(&self) -> Vec<Window> {
        self.windows(FIVE_HOURS)
    }

    pub fn weekly_windows(&self) -> Vec<Window> {
        self.windows(WEEK)
    }

    /// A window opens in the hour of the first request after the last one has closed.
    fn windows(&self, length: Duration) -> Vec<Window> {
        let mut windows = Vec::<Window>::new();
        for (&start, &cost) in &self.hours {
            match windows.last_mut().filter(|window| start < window.end) {
                Some(window) => window.cost += cost,
                None => windows.push(Window { start, end: start + length, cost }),
            }
        }
        windows
    }
}

fn hour_of(time: SystemTime) -> SystemTime {
    let seconds = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
    SystemTime::UNIX_EPOCH + Duration::from_secs(seconds - seconds % HOUR.as_secs())
}
