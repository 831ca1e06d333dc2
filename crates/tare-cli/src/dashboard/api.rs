//! What the page asks for. Figures come from `tare gain`'s own export, so the two always agree.

use std::num::NonZeroU32;

use axum::extract::{Path, Query};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use clap::ValueEnum;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;
use tare_core::Context;
use tare_store::report::{self, Prices, Report, Runs, Scope};
use tare_store::{Error, Handle};

use super::comparison::Comparison;
use crate::reports::export;
use crate::reports::groups::Grouping;
use crate::wiring;

const LISTED_RUNS: u32 = 100;
const EXPORTED_RUNS: u32 = 10_000;

pub fn routes() -> Router {
    Router::new()
        .route("/report", get(report))
        .route("/agents", get(agents))
        .route("/csv/{table}", get(csv))
        .route("/outputs/{id}", get(output))
}

/// The part of the ledger that the page shows.
#[derive(Deserialize)]
struct Selection {
    days: Option<NonZeroU32>,
    project: Option<String>,
    #[serde(default)]
    runs: Listed,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Listed {
    #[default]
    All,
    Undoing,
    Unfiltered,
}

impl Selection {
    fn scope(&self) -> Scope {
        Scope { project: self.project.clone(), days: self.days.map(NonZeroU32::get) }
    }

    fn runs(&self) -> Runs {
        match self.runs {
            Listed::All => Runs::All,
            Listed::Undoing => Runs::Undoing,
            Listed::Unfiltered => Runs::Unfiltered,
        }
    }
}

async fn report(Query(selection): Query<Selection>) -> Response {
    answer(move |context| {
        let (stores, faults) = context.stores().with_faults();
        let scope = selection.scope();
        let report = Report::of(&stores, &scope)?;
        let runs = report::recent(&stores, &scope, selection.runs(), LISTED_RUNS)?;
        let money = report.money(Prices::default());
        let lifetime = Report::of(&stores, &Scope::default())?;
        Ok(Json(json!({
            "gain": export::json(&report, Grouping::value_variants(), Some(&runs), &money),
            "projects": Vec::from_iter(lifetime.projects.keys()),
            "today": Timestamp::now().strftime("%F").to_string(),
            "faults": faults,
        })))
    })
    .await
}

async fn agents() -> Response {
    answer(|context| Ok(Json(Vec::from_iter(wiring::survey(context, |_| true)?)))).await
}

async fn csv(Path(table): Path<String>, Query(selection): Query<Selection>) -> Response {
    let grouping = Grouping::from_str(&table, false).ok();
    if grouping.is_none() && table != "history" {
        return (StatusCode::NOT_FOUND, "there is no such table").into_response();
    }
    answer(move |context| {
        let (stores, scope) = (context.stores().existing()?, selection.scope());
        let list = || report::recent(&stores, &scope, selection.runs(), EXPORTED_RUNS);
        let runs = grouping.is_none().then(list).transpose()?;
        let mut text = Vec::new();
        let report = Report::of(&stores, &scope)?;
        export::csv(&mut text, &report, grouping.as_slice(), runs.as_deref())?;
        Ok(([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], text))
    })
    .await
}

async fn output(Path(id): Path<String>) -> Response {
    answer(move |context| {
        let handle: Handle = id.parse()?;
        let original = context.stores().original(handle)?;
        let run = report::run_of(&original)?;
        let comparison = Comparison::of(&original, run.as_ref(), context)?;
        Ok(Json(json!({
            "id": handle,
            "command": original.command,
            "is_complete": original.complete,
            "run": export::history(run.as_slice()).get(0),
            "comparison": comparison,
        })))
    })
    .await
}

/// Does `work` off the server's thread, since the store blocks.
async fn answer<T: IntoResponse>(
    work: impl FnOnce(&Context) -> anyhow::Result<T> + Send + 'static,
) -> Response {
    let respond = || work(&Context::default()).map(T::into_response);
    let outcome = tokio::task::spawn_blocking(respond).await;
    outcome.unwrap_or_else(|panic| Err(panic.into())).unwrap_or_else(|error| {
        let status = match error.downcast_ref() {
            Some(Error::BadHandle(_)) => StatusCode::BAD_REQUEST,
            Some(Error::Unknown(_)) => StatusCode::NOT_FOUND,
            Some(Error::Expired(_)) => StatusCode::GONE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, format!("{error:#}")).into_response()
    })
}
