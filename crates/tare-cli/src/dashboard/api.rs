//! What the page asks for. Figures come from the exports of `tare bill` and `tare gain`, so the page
//! and the terminal always agree.

use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use clap::ValueEnum;
use jiff::Timestamp;
use serde_json::json;
use tare_core::Context;
use tare_store::report::{self, Report, Scope};
use tare_store::{Error, Handle};

use super::comparison::Comparison;
use super::selection::Selection;
use crate::reports::bill;
use crate::reports::bill::export::{By, Table};
use crate::reports::export;
use crate::reports::groups::Grouping;
use crate::reports::history::{Recent, readable_agent};
use crate::reports::prices::PriceTable;
use crate::reports::temp_store::TempStore;
use crate::wiring;

const LISTED_RUNS: u32 = 100;
const EXPORTED_RUNS: u32 = 10_000;
const NO_SUCH_TABLE: (StatusCode, &str) = (StatusCode::NOT_FOUND, "there is no such table");
const AS_CSV: [(&str, &str); 1] = [("content-type", "text/csv; charset=utf-8")];

pub fn routes() -> Router {
    Router::new()
        // Answered by the server's own thread, however busy the workers are.
        .route("/pulse", get(async || StatusCode::NO_CONTENT))
        .route("/bill", get(bill))
        .route("/bill/csv/{table}", get(bill_csv))
        .route("/growth/{agent}", get(growth))
        .route("/report", get(report))
        .route("/agents", get(agents))
        .route("/csv/{table}", get(csv))
        .route("/outputs/{id}", get(output))
}

async fn bill(Query(selection): Query<Selection>) -> Response {
    answer(move |context| {
        Ok(Json(json!({"bill": bill::export::json(&selection.bill(context)?), "today": today()})))
    })
    .await
}

async fn bill_csv(Path(table): Path<String>, Query(selection): Query<Selection>) -> Response {
    let Ok(by) = By::from_str(&table, false) else { return NO_SUCH_TABLE.into_response() };
    answer(move |context| {
        let mut text = Vec::new();
        Table::of(&selection.bill(context)?, by).write_csv(&mut text)?;
        Ok((AS_CSV, text))
    })
    .await
}

async fn growth(Path(agent): Path<String>, Query(selection): Query<Selection>) -> Response {
    let agent = match readable_agent(&agent) {
        Ok(agent) => agent,
        Err(message) => return (StatusCode::NOT_FOUND, message).into_response(),
    };
    answer(move |context| {
        let recent = Recent::find(context, Some(agent), selection.days())?;
        Ok(Json(bill::growth(context, &recent.transcripts, &selection.session)))
    })
    .await
}

async fn report(Query(selection): Query<Selection>) -> Response {
    answer(move |context| {
        let (stores, faults) = context.stores().with_faults();
        let scope = selection.scope();
        let report = Report::of(&stores, &scope)?;
        let start = u32::from(selection.page) * LISTED_RUNS;
        let runs = selection.runs(&stores, start + LISTED_RUNS + 1)?;
        let mut pages = runs.get(start as usize..).unwrap_or_default().chunks(LISTED_RUNS as usize);
        let page = pages.next().unwrap_or_default();
        let money = PriceTable::new(context.config()).money(&report);
        let temp_store = TempStore::among(&stores, &scope, context)?;
        let gain = export::json(
            &report,
            Grouping::value_variants(),
            Some(page),
            &money,
            temp_store.as_ref(),
        );
        let lifetime = Report::of(&stores, &Scope::default())?;
        Ok(Json(json!({
            "gain": gain,
            "has_older_runs": pages.next().is_some(),
            "projects": Vec::from_iter(lifetime.projects.keys()),
            "today": today(),
            "faults": faults,
        })))
    })
    .await
}

fn today() -> String {
    Timestamp::now().strftime("%F").to_string()
}

async fn agents(Query(selection): Query<Selection>) -> Response {
    answer(move |context| {
        Ok(Json(Vec::from_iter(wiring::survey(&selection.within(context), |_| true)?)))
    })
    .await
}

async fn csv(Path(table): Path<String>, Query(selection): Query<Selection>) -> Response {
    let grouping = Grouping::from_str(&table, false).ok();
    if grouping.is_none() && table != "history" {
        return NO_SUCH_TABLE.into_response();
    }
    answer(move |context| {
        let (stores, scope) = (context.stores().existing()?, selection.scope());
        let mut text = Vec::new();
        match grouping {
            Some(by) => export::groups_csv(&mut text, &Report::of(&stores, &scope)?, by)?,
            None => export::runs_csv(&mut text, &selection.runs(&stores, EXPORTED_RUNS)?)?,
        }
        Ok((AS_CSV, text))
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
