//! The page's files. They hold no data, so they need no token.

use axum::Router;
use axum::http::header;
use axum::routing::get;

macro_rules! files {
    ($($kind:literal: $($name:literal),+;)+) => {
        [$($(($name, concat!($kind, "; charset=utf-8"), include_str!(concat!("page/", $name))),)+)+]
    };
}

pub fn routes() -> Router {
    let files = files! {
        "text/html": "index.html";
        "image/svg+xml": "icon.svg";
        "text/css": "base.css", "bill.css", "savings.css", "commands.css";
        "text/javascript": "main.js", "api.js", "dom.js", "format.js", "chart.js", "periods.js",
            "table.js", "scope.js", "status.js", "bill.js", "costs.js", "growth.js", "summary.js",
            "breakdown.js", "commands.js", "runs.js", "comparison.js", "connections.js";
    };
    files.into_iter().fold(Router::new(), |routes, (name, kind, text)| {
        let path = format!("/{}", name.trim_end_matches("index.html"));
        routes.route(&path, get(async move || ([(header::CONTENT_TYPE, kind)], text)))
    })
}
