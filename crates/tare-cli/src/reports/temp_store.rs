//! The store under the temp folder. It belongs to a user and not to a home, so its rows are marked.

use std::slice;

use serde::Serialize;
use tare_core::Context;
use tare_store::Store;
use tare_store::report::{Report, Scope};

#[derive(Serialize)]
pub struct TempStore {
    pub folder: String,
    pub commands: u64,
}

impl TempStore {
    /// `None` unless one of `stores` is that one, and has rows in `scope`.
    pub fn among(
        stores: &[Store],
        scope: &Scope,
        context: &Context,
    ) -> tare_store::Result<Option<Self>> {
        let own = context.data_dir().ok();
        let Some(store) = stores.iter().find(|it| own.as_deref() != Some(it.folder())) else {
            return Ok(None);
        };
        let rows = Report::of(slice::from_ref(store), scope)?.own;
        let folder = store.folder().to_string_lossy().into_owned();
        Ok((!rows.days.is_empty()).then_some(Self { folder, commands: rows.total.commands }))
    }
}
