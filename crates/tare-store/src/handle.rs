//! The short name by which an original is recalled.

use std::{fmt, io};

use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlResult, ValueRef};

const DIGITS: usize = 6;

/// Six hex digits, unique among a store's originals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(u32);

impl Handle {
    pub(crate) fn random() -> io::Result<Self> {
        let bits = getrandom::u32().map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self(bits % (1 << (4 * DIGITS))))
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let is_well_formed = text.len() == DIGITS && !text.starts_with('+');
        u32::from_str_radix(text, 16).ok().filter(|_| is_well_formed).map(Self)
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:0DIGITS$x}", self.0)
    }
}

impl serde::Serialize for Handle {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl ToSql for Handle {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(slot)
    }
}

impl FromSql for Handle {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        u32::column_result(value).map(Self)
    }
}
