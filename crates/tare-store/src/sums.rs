//! Running sums of the ledger, which keep a report quick however many commands there were.

use rusqlite::Connection;

use crate::Result;

/// What a row of `sums` tells apart, beside the project and the way.
#[derive(Clone, Copy)]
pub(crate) enum Grain {
    /// Day, agent and filter: many rows, read only for a report on the last few days.
    Fine = 0,
    /// The day.
    Daily = 1,
    /// Agent and filter.
    Lifetime = 2,
}

/// The ledger's rows, in the shape of `sums` without its grain. A condition must follow.
pub(crate) const ROWS_WHERE: &str = "
    SELECT time / 86400000 AS day, project, agent,
        substr(filters, 1, instr(filters || '+', '+') - 1) AS filter, way, 1, first_undo,
        raw_bytes, baseline_bytes, shown_bytes, baseline_tokens, shown_tokens, millis
    FROM ledger WHERE";
pub(crate) const UNSUMMED: &str = "id > (SELECT entry FROM summed)";

pub(crate) fn add_new_rows(connection: &Connection) -> Result<()> {
    add(connection, UNSUMMED, 1)?;
    let sql = "UPDATE summed SET entry = (SELECT coalesce(max(id), 0) FROM ledger)";
    Ok(connection.execute_batch(sql)?)
}

/// Takes a ledger row out of the sums, if it is in them.
pub(crate) fn subtract(connection: &Connection, id: i64) -> Result<()> {
    add(connection, &format!("id = {id} AND NOT {UNSUMMED}"), -1)?;
    Ok(connection.execute_batch("DELETE FROM sums WHERE count = 0")?)
}

fn add(connection: &Connection, condition: &str, sign: i8) -> Result<()> {
    for (grain, key) in [
        (Grain::Fine, "day, project, agent, filter"),
        (Grain::Daily, "day, project, '', ''"),
        (Grain::Lifetime, "0, project, agent, filter"),
    ] {
        // Without a WHERE, SQLite would read the ON as part of a join.
        let sql = format!(
            "INSERT INTO sums
             SELECT ?, {key}, way, 1, first_undo,
                 raw_bytes, baseline_bytes, shown_bytes, baseline_tokens, shown_tokens, millis
             FROM ({ROWS_WHERE} {condition}) WHERE true
             ON CONFLICT DO UPDATE SET
                 count = count + {sign},
                 first_undos = first_undos + {sign} * excluded.first_undos,
                 raw_bytes = raw_bytes + {sign} * excluded.raw_bytes,
                 baseline_bytes = baseline_bytes + {sign} * excluded.baseline_bytes,
                 shown_bytes = shown_bytes + {sign} * excluded.shown_bytes,
                 baseline_tokens = baseline_tokens + {sign} * excluded.baseline_tokens,
                 shown_tokens = shown_tokens + {sign} * excluded.shown_tokens,
                 millis = millis + {sign} * excluded.millis"
        );
        connection.execute(&sql, [grain as u8])?;
    }
    Ok(())
}
