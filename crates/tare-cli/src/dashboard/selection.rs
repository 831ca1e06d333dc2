//! What the page's controls have chosen.

use std::num::NonZeroU32;

use serde::Deserialize;
use tare_core::Context;
use tare_store::Store;
use tare_store::report::{self, Run, Runs, Scope};

use crate::reports::bill::{self, Bill};
use crate::reports::history::{Place, Recent};
use crate::terminal::progress::Progress;

const ALL_DAYS: u32 = 36_500;

/// The part of the ledger and of the transcripts that the page shows.
#[derive(Deserialize)]
pub struct Selection {
    days: Option<NonZeroU32>,
    project: Option<String>,
    #[serde(default)]
    runs: Listed,
    #[serde(default)]
    search: String,
    /// Of the runs, from 0.
    #[serde(default)]
    pub page: u16,
    #[serde(default)]
    pub session: String,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Listed {
    #[default]
    All,
    Undoing,
    Unfiltered,
    Failed,
}

impl Selection {
    pub fn scope(&self) -> Scope {
        Scope { project: self.project.clone(), days: self.days.map(NonZeroU32::get) }
    }

    pub fn runs(&self, stores: &[Store], limit: u32) -> tare_store::Result<Vec<Run>> {
        let which = match self.runs {
            Listed::All => Runs::All,
            Listed::Undoing => Runs::Undoing,
            Listed::Unfiltered => Runs::Unfiltered,
            Listed::Failed => Runs::Failed,
        };
        report::search(stores, &self.scope(), which, self.search.trim(), limit)
    }

    pub fn days(&self) -> u32 {
        self.days.map_or(ALL_DAYS, NonZeroU32::get)
    }

    /// With no project chosen, only what is user-wide counts.
    pub fn within(&self, context: &Context) -> Context {
        context.in_folder(self.project.as_deref().unwrap_or("/").as_ref())
    }

    pub fn bill(&self, context: &Context) -> anyhow::Result<Bill> {
        let recent = &Recent::find(context, None, self.days())?;
        let place = &self.project.clone().map_or(Place::Anywhere, |root| Place::Under(root.into()));
        let query = bill::Query { recent, place, replays_all: false };
        Ok(Bill::of(&self.within(context), &query, Progress::hidden()))
    }
}
