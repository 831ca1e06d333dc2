//! Questions to the ledger, for `tare gain` and the dashboard.
//!
//! Each takes several stores, since a sandboxed agent writes to one of its own.

mod effects;
mod history;
mod money;
mod totals;

use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::{SignedDuration, ToSpan};
use rusqlite::{Connection, params};
use serde::Serialize;

pub use self::effects::{Effect, effects};
pub use self::history::{Run, Runs, Session, recent, run_of, search, sessions};
pub use self::money::{Money, Prices};
pub use self::totals::Totals;
use crate::sums::{Grain, ROWS_WHERE, UNSUMMED};
use crate::time::MILLIS_PER_DAY;
use crate::{Result, Store, Usage, Way};

const EPOCH: Date = Date::constant(1970, 1, 1);

/// Which part of the ledger to look at. The default is all of it.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Only the project with this root.
    pub project: Option<String>,
    /// Only this many UTC days, the last of which is today.
    pub days: Option<u32>,
}

impl Scope {
    fn first_day(&self, store: &Store) -> i64 {
        self.days.map_or(0, |days| store.now() / MILLIS_PER_DAY + 1 - i64::from(days))
    }
}

/// Totals by UTC day.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Timeline {
    /// Over all days.
    pub total: Totals,
    /// Only days on which something happened.
    pub days: BTreeMap<Date, Totals>,
}

impl Timeline {
    /// Totals by week, under each week's Monday.
    pub fn weeks(&self) -> BTreeMap<Date, Totals> {
        self.grouped(|day| day.saturating_sub(day.weekday().to_monday_zero_offset().days()))
    }

    /// Totals by month, under each month's first day.
    pub fn months(&self) -> BTreeMap<Date, Totals> {
        self.grouped(Date::first_of_month)
    }

    fn grouped(&self, first_day: impl Fn(Date) -> Date) -> BTreeMap<Date, Totals> {
        let mut groups = BTreeMap::<_, Totals>::new();
        for (day, totals) in &self.days {
            *groups.entry(first_day(*day)).or_default() += totals;
        }
        groups
    }

    fn add(&mut self, day: i64, totals: &Totals) {
        let date =
            EPOCH.saturating_add(SignedDuration::from_millis(day.saturating_mul(MILLIS_PER_DAY)));
        self.total += totals;
        *self.days.entry(date).or_default() += totals;
    }
}

/// What the gateway's provider billed for one model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Billed {
    /// How many requests.
    pub requests: u64,
    /// Their tokens.
    #[serde(flatten)]
    pub usage: Usage,
}

/// The ledger, summed. In each map, the empty name stands for none or unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// tare's own figures.
    pub own: Timeline,
    /// rtk's figures for imported history. They are part of nothing else here.
    pub rtk: Timeline,
    /// By the project's root.
    pub projects: BTreeMap<String, Totals>,
    /// By agent.
    pub agents: BTreeMap<String, Totals>,
    /// By main filter. Standing instructions belong to no filter, and are left out.
    pub filters: BTreeMap<String, Totals>,
    /// The gateway's usage, by model.
    pub billed: BTreeMap<String, Billed>,
}

impl Report {
    /// Sums the ledgers of `stores`.
    pub fn of(stores: &[Store], scope: &Scope) -> Result<Self> {
        let mut report = Self::default();
        for store in stores {
            let (first_day, project) = (scope.first_day(store), scope.project.as_deref());
            // A lock is met before the first row, so trying again counts nothing twice.
            store.patiently(|connection| report.add_ledger(connection, first_day, project))?;
            store.patiently(|connection| report.add_usage(connection, first_day, project))?;
        }
        Ok(report)
    }

    fn add_ledger(
        &mut self,
        connection: &Connection,
        first_day: i64,
        project: Option<&str>,
    ) -> Result<()> {
        // One statement, so that upkeep in another process cannot move rows between its parts.
        let mut statement = connection.prepare(&format!(
            "SELECT * FROM (
                 SELECT true, false, * FROM sums WHERE grain = ?3
                 UNION ALL SELECT false, true, * FROM sums WHERE grain = ?4
                 UNION ALL SELECT true, true, NULL, * FROM ({ROWS_WHERE} {UNSUMMED}))
             WHERE day >= ?1 AND (?2 IS NULL OR project = ?2)"
        ))?;
        let by_name = if first_day > 0 { Grain::Fine } else { Grain::Lifetime };
        let mut rows =
            statement.query(params![first_day, project, Grain::Daily as u8, by_name as u8])?;
        while let Some(row) = rows.next()? {
            let text = |column| -> rusqlite::Result<&str> { Ok(row.get_ref(column)?.as_str()?) };
            let (has_day, has_names): (bool, bool) = (row.get(0)?, row.get(1)?);
            let (way, totals) = Totals::read(row, 7)?;
            if has_day {
                let timeline = if way == Way::Rtk { &mut self.rtk } else { &mut self.own };
                timeline.add(row.get(3)?, &totals);
            }
            if has_names && way != Way::Rtk {
                add_under(&mut self.projects, text(4)?, &totals);
                add_under(&mut self.agents, text(5)?, &totals);
                if way != Way::Instructions {
                    add_under(&mut self.filters, text(6)?, &totals);
                }
            }
        }
        Ok(())
    }

    fn add_usage(
        &mut self,
        connection: &Connection,
        first_day: i64,
        project: Option<&str>,
    ) -> Result<()> {
        let mut statement = connection.prepare(
            "SELECT model, sum(requests), sum(fresh), sum(cache_read), sum(cache_write), sum(output)
             FROM usage WHERE day >= ?1 AND (?2 IS NULL OR project = ?2) GROUP BY model",
        )?;
        let mut rows = statement.query(params![first_day, project])?;
        while let Some(row) = rows.next()? {
            let Billed { requests, usage } = self.billed.entry(row.get(0)?).or_default();
            usage.model = row.get(0)?;
            *requests += row.get::<_, u64>(1)?;
            usage.fresh += row.get::<_, u64>(2)?;
            usage.cache_read += row.get::<_, u64>(3)?;
            usage.cache_write += row.get::<_, u64>(4)?;
            usage.output += row.get::<_, u64>(5)?;
        }
        Ok(())
    }
}

/// Unlike `entry`, allocates only for a new name.
fn add_under(groups: &mut BTreeMap<String, Totals>, name: &str, totals: &Totals) {
    match groups.get_mut(name) {
        Some(group) => *group += totals,
        None => _ = groups.insert(name.to_owned(), *totals),
    }
}
