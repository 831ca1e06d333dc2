//! Finds the earlier lines that equal a given one.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use super::listing::{ListedLine, Listing};

/// An earlier result, or one field of an earlier call.
pub(super) struct Text<'a> {
    pub listing: Listing<'a>,
    pub call: usize,
    pub field: Option<&'a str>,
    pub tag: u128,
}

#[derive(Clone, Copy)]
struct Occurrence {
    text: u32,
    row: u32,
    /// The entry before this one with the same hash.
    older: Option<u32>,
}

#[derive(Default)]
pub(super) struct Index<'a> {
    pub texts: Vec<Text<'a>>,
    entries: Vec<Occurrence>,
    newest: FxHashMap<NonZeroU32, u32>,
}

impl<'a> Index<'a> {
    pub fn reserve(&mut self, rows: usize) {
        self.entries.reserve(rows);
        self.newest.reserve(rows);
    }

    pub fn add(&mut self, text: Text<'a>) {
        for (row, &ListedLine { hash, .. }) in text.listing.rows.iter().enumerate() {
            if let Some(hash) = hash {
                let older = self.newest.insert(hash, self.entries.len() as u32);
                self.entries.push(Occurrence {
                    text: self.texts.len() as u32,
                    row: row as u32,
                    older,
                });
            }
        }
        self.texts.push(text);
    }

    /// Each text and row that may hold `row`'s text, newest first.
    pub fn places(&self, row: ListedLine) -> impl Iterator<Item = (usize, usize)> {
        let entry = |at: u32| self.entries[at as usize];
        let newest = row.hash.and_then(|hash| self.newest.get(&hash)).map(|&at| entry(at));
        std::iter::successors(newest, move |last| last.older.map(entry))
            .map(|entry| (entry.text as usize, entry.row as usize))
    }

    /// Whether a reader who looks for this row's line in its text can find only this row.
    pub fn is_landmark(&self, text: usize, row: usize, most_places: usize) -> bool {
        let mut places = self.places(self.texts[text].listing.rows[row]).take(most_places + 1);
        let mut is_found = false;
        for place in places.by_ref().take(most_places) {
            match place {
                _ if place == (text, row) => is_found = true,
                (other, _) if other == text => return false,
                (other, _) if other < text => return is_found,
                _ => {}
            }
        }
        is_found && places.next().is_none()
    }
}
