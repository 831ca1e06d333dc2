//! The ledger's rows that changed what a model read, for pricing on a session's timeline.

use std::time::SystemTime;

use rusqlite::{Row, params};

use super::Scope;
use crate::time::{MILLIS_PER_DAY, from_epoch_millis};
use crate::{Origin, Result, Store, Way};

/// One saving, or one cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// When its row was written.
    pub time: SystemTime,
    /// Whom it is credited or charged to.
    pub origin: Origin,
    /// How it came about.
    pub way: Way,
    /// The main filter, or empty.
    pub filter: String,
    /// Estimated. Below zero for a cost.
    pub saved_tokens: i64,
}

/// Those of one session, or of all.
pub fn effects(stores: &[Store], scope: &Scope, session: Option<&str>) -> Result<Vec<Effect>> {
    let sql = "SELECT time, project, agent, session, way,
                   substr(filters, 1, instr(filters || '+', '+') - 1), baseline_tokens - shown_tokens
               FROM ledger
               WHERE time >= ?1 AND (?2 IS NULL OR project = ?2) AND (?3 IS NULL OR session = ?3)
                   AND way != 'rtk' AND (baseline_tokens != shown_tokens OR way = 'recall')";
    let read = |row: &Row<'_>| {
        Ok(Effect {
            time: from_epoch_millis(row.get(0)?),
            origin: Origin { project: row.get(1)?, agent: row.get(2)?, session: row.get(3)? },
            way: row.get(4)?,
            filter: row.get(5)?,
            saved_tokens: row.get(6)?,
        })
    };
    let mut effects = Vec::new();
    for store in stores {
        let values = params![scope.first_day(store) * MILLIS_PER_DAY, scope.project, session];
        effects.append(&mut store.patiently(|connection| {
            Ok(connection.prepare(sql)?.query_map(values, read)?.collect::<Result<_, _>>()?)
        })?);
    }
    Ok(effects)
}
