//! The report as JSON and as CSV. rtk's keys and columns come first, in rtk's order.

use std::io::{self, Write};

use jiff::Timestamp;
use serde_json::{Map, Value, json};
use tare_store::report::{Money, Report, Run, Totals};

use super::csv;
use super::groups::{Group, Grouping};
use super::temp_store::TempStore;

type Field<T> = (&'static str, fn(&T) -> Value);

/// With the figure's name in `summary`, where rtk spells it differently.
const RTK_FIGURES: [(&str, Field<Totals>); 7] = [
    ("total_commands", ("commands", |totals| totals.commands.into())),
    ("total_input", ("input_tokens", |totals| totals.baseline.tokens.into())),
    ("total_output", ("output_tokens", |totals| totals.read_in_all().tokens.into())),
    ("total_saved", ("saved_tokens", |totals| totals.saved_tokens().into())),
    ("avg_savings_pct", ("savings_pct", |totals| totals.saved_percent().into())),
    ("total_time_ms", ("total_time_ms", |totals| totals.millis.into())),
    ("avg_time_ms", ("avg_time_ms", |totals| (totals.millis / totals.commands.max(1)).into())),
];

const OWN_FIGURES: [Field<Totals>; 12] = [
    ("raw_bytes", |totals| totals.raw_bytes.into()),
    ("input_bytes", |totals| totals.baseline.bytes.into()),
    ("output_bytes", |totals| totals.read_in_all().bytes.into()),
    ("saved_bytes", |totals| totals.saved_bytes().into()),
    ("view_tokens", |totals| totals.shown.tokens.into()),
    ("recall_tokens", |totals| totals.recalled.tokens.into()),
    ("bypass_tokens", |totals| totals.bypassed.tokens.into()),
    ("instruction_tokens", |totals| totals.instructions.tokens.into()),
    ("views_recalled", |totals| totals.views_recalled.into()),
    ("views_bypassed", |totals| totals.views_bypassed.into()),
    ("recalled_pct", |totals| totals.recalled_percent().into()),
    ("bypassed_pct", |totals| totals.bypassed_percent().into()),
];

const RUN_FIELDS: [Field<Run>; 16] = [
    ("time", |run| timestamp(run).to_string().into()),
    ("id", |run| json!(run.handle)),
    ("command", |run| json!(run.command)),
    ("project", |run| json!(run.origin.project)),
    ("agent", |run| json!(run.origin.agent)),
    ("session", |run| json!(run.origin.session)),
    ("way", |run| json!(run.entry.way)),
    ("filters", |run| json!(run.entry.filters)),
    ("exit_code", |run| json!(run.entry.status)),
    ("input_tokens", |run| run.entry.baseline.tokens.into()),
    ("output_tokens", |run| run.entry.shown.tokens.into()),
    ("raw_bytes", |run| run.entry.raw_bytes.into()),
    ("input_bytes", |run| run.entry.baseline.bytes.into()),
    ("output_bytes", |run| run.entry.shown.bytes.into()),
    ("time_ms", |run| json!(run.entry.duration.as_millis())),
    ("store", |run| json!(run.store.to_string_lossy())),
];

/// Rows of values under named columns: an array of objects in JSON, a block in CSV.
struct Table {
    key: &'static str,
    columns: Vec<&'static str>,
    rows: Vec<Vec<Value>>,
}

impl Table {
    fn of_groups(grouping: Grouping, groups: Vec<Group>, extra: &[Field<Totals>]) -> Self {
        let (_, key, names) = grouping.words();
        let figures = || RTK_FIGURES.iter().map(|(_, figure)| figure).chain(extra);
        let row = |Group { names, totals }| {
            let figures = figures().map(|(_, figure)| figure(&totals));
            names.into_iter().map(Value::from).chain(figures).collect()
        };
        let columns = names.iter().chain(figures().map(|(name, _)| name)).copied().collect();
        Self { key, columns, rows: groups.into_iter().map(row).collect() }
    }

    /// A CSV reader goes by position, so the tables that rtk has keep exactly rtk's columns.
    fn for_csv(by: Grouping, report: &Report) -> Self {
        match by.periods(&report.own) {
            Some(periods) => Self::of_groups(by, periods, &[]),
            None => Self::of_groups(by, by.groups(report), &OWN_FIGURES),
        }
    }

    fn of_runs(runs: &[Run]) -> Self {
        let row = |run| RUN_FIELDS.iter().map(|(_, field)| field(run)).collect();
        let columns = RUN_FIELDS.iter().map(|(name, _)| *name).collect();
        Self { key: "history", columns, rows: runs.iter().map(row).collect() }
    }

    fn into_member(self) -> (String, Value) {
        let object = |row| Value::from_iter(self.columns.iter().copied().zip(row));
        (self.key.into(), self.rows.into_iter().map(object).collect())
    }

    fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        csv::write(out, &self.columns, &self.rows, 2)
    }
}

pub fn json(
    report: &Report,
    groupings: &[Grouping],
    runs: Option<&[Run]>,
    money: &Money,
    temp_store: Option<&TempStore>,
) -> Value {
    let mut root = summary(&report.own.total, &OWN_FIGURES);
    let table = |by: &Grouping| Table::of_groups(*by, by.groups(report), &OWN_FIGURES);
    root.extend(
        groupings.iter().map(table).chain(runs.map(Table::of_runs)).map(Table::into_member),
    );
    root.insert("money".into(), json!(money));
    root.insert("gateway".into(), json!(Vec::from_iter(report.billed.values())));
    if report.rtk.total.commands > 0 {
        let mut imported = summary(&report.rtk.total, &[]);
        let table = |by: &Grouping| Some(Table::of_groups(*by, by.periods(&report.rtk)?, &[]));
        imported.extend(groupings.iter().filter_map(table).map(Table::into_member));
        root.insert("imported_from_rtk".into(), imported.into());
    }
    root.insert("temp_store".into(), json!(temp_store));
    root.into()
}

/// The array that [`json`] gives as `history`.
pub fn history(runs: &[Run]) -> Value {
    Table::of_runs(runs).into_member().1
}

pub fn timestamp(run: &Run) -> Timestamp {
    Timestamp::try_from(run.time).unwrap_or(Timestamp::MAX)
}

fn summary(totals: &Totals, extra: &[Field<Totals>]) -> Map<String, Value> {
    let figures =
        RTK_FIGURES.iter().map(|(name, (_, figure))| (*name, *figure)).chain(extra.iter().copied());
    Map::from_iter([(
        "summary".into(),
        figures.map(|(name, figure)| (name, figure(totals))).collect(),
    )])
}

/// rtk's layout: a block for each table, under a comment that names it.
pub fn csv_blocks(
    out: &mut impl Write,
    report: &Report,
    groupings: &[Grouping],
    runs: Option<&[Run]>,
) -> io::Result<()> {
    let tables = groupings.iter().map(|by| Table::for_csv(*by, report));
    for (index, table) in tables.chain(runs.map(Table::of_runs)).enumerate() {
        let (initial, rest) = table.key.split_at(1);
        let gap = if index > 0 { "\n" } else { "" };
        writeln!(out, "{gap}# {}{rest} Data", initial.to_uppercase())?;
        table.write_csv(out)?;
    }
    Ok(())
}

/// One breakdown, with its header as the first row.
pub fn groups_csv(out: &mut impl Write, report: &Report, by: Grouping) -> io::Result<()> {
    Table::for_csv(by, report).write_csv(out)
}

/// The runs, with their header as the first row.
pub fn runs_csv(out: &mut impl Write, runs: &[Run]) -> io::Result<()> {
    Table::of_runs(runs).write_csv(out)
}
