//! Why a line of an original is not in its view.
//!
//! The store keeps no marks, so the engine is run again. If it does not arrive at the very view
//! that the model was shown, only the filters that the ledger credits are believed, and only about
//! lines that the stored view really lacks.

use std::path::Path;

use serde::Serialize;
use tare_core::Context;
use tare_engine::{Call, Change, Engine, Settings, Step};
use tare_store::Original;
use tare_store::report::Run;

/// What the engine did to a line.
#[derive(Debug, PartialEq, Serialize)]
pub struct Mark {
    /// `noise`, `reshaped` or `cut`.
    pub fate: &'static str,
    /// For a cut, what the line was.
    reason: Option<&'static str>,
    /// The filter.
    by: String,
}

/// The engine's account of one view.
#[derive(Default)]
pub struct Marks {
    /// False if the view came about in another way: in pieces, through a plugin, or with other
    /// filters or settings.
    pub is_exact: bool,
    /// In the order of their lines.
    steps: Vec<Step>,
    /// The cut that fits a long view to the cap. Its step spans the whole output.
    flood: Option<Step>,
}

impl Marks {
    pub fn replay(
        original: &Original,
        run: Option<&Run>,
        (raw, view): (&[u8], &[u8]),
        context: &Context,
    ) -> Self {
        let cap = run.and_then(cap_of).unwrap_or(Settings::default().cap);
        let context = context.in_folder(Path::new(run.map_or("/", |run| &run.origin.project)));
        let settings = Settings { explain: true, cap, ..context.settings_without_pipelines() };
        let call = Call::from_stored(&original.command);
        let status = run.and_then(|run| run.entry.status);
        let handle = original.handle.to_string();
        let replayed = Engine::for_call(&call, &handle, &settings).view_of(raw, status);
        // The view of a result with no last line break gets none either.
        let trimmed = replayed.text.strip_suffix(b"\n").filter(|_| !raw.ends_with(b"\n"));
        let is_exact = replayed.text == view || trimmed == Some(view);
        let is_mark = |step: &Step| {
            mark(step).is_some()
                && (is_exact || run.is_some_and(|run| run.entry.filters.contains(&step.by)))
        };
        let steps = replayed.report.steps.into_iter().filter(is_mark);
        let (mut floods, steps): (Vec<_>, _) =
            steps.partition(|step| step.change == Change::Fitted);
        Self { is_exact, steps, flood: floods.pop() }
    }

    /// Whether a filter is known to have removed or changed the line.
    pub fn has_changed(&self, number: u64) -> bool {
        self.is_exact && self.step(number).is_some()
    }

    /// The mark of a line that is not in the view as it was.
    pub fn of_missing(&self, number: u64) -> Option<Mark> {
        mark(self.step(number).or(self.flood.as_ref())?)
    }

    /// The last step on the line, since each frame of a progress bar has its own.
    fn step(&self, number: u64) -> Option<&Step> {
        let begun = self.steps.partition_point(|step| *step.lines.start() <= number);
        self.steps[..begun].last().filter(|step| step.lines.contains(&number))
    }
}

fn mark(step: &Step) -> Option<Mark> {
    let (fate, reason) = match step.change {
        Change::Noise => ("noise", None),
        Change::Reshaped => ("reshaped", None),
        Change::Cut(reason) => ("cut", Some(reason)),
        Change::Fitted => ("cut", Some("the least useful lines, to fit the agent's cap")),
        _ => return None,
    };
    Some(Mark { fate, reason, by: step.by.clone() })
}

/// The cap of the agent that read the view, which need not be the one that runs the dashboard.
fn cap_of(run: &Run) -> Option<usize> {
    Some(tare_agents::named(&run.origin.agent)?.view_cap(run.entry.raw_bytes, run.entry.status))
}
