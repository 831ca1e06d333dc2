//! Turns edits into each file's new text, and writes it.

use std::path::{Path, PathBuf};

use super::receipts::Receipt;
use super::{Edit, Error, Receipts, Wiring, files};

/// The changes that installing into one agent, or uninstalling, would make.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    /// In the order of writing. Empty when all is as it should be.
    pub changes: Vec<Change>,
}

/// One file, before and after.
#[derive(Debug)]
#[non_exhaustive]
pub struct Change {
    /// The file.
    pub path: PathBuf,
    /// `None` if it does not exist.
    pub before: Option<String>,
    /// `None` if it is to be removed.
    pub after: Option<String>,
    /// Whether the whole file is tare's, or rtk's, and none of it the user's.
    pub is_whole: bool,
    /// `None` when uninstalling.
    receipt: Option<Receipt>,
}

impl Plan {
    /// Puts `wiring` in. With `replace_rtk`, also takes rtk's out.
    pub fn install(wiring: &Wiring, receipts: &Receipts, replace_rtk: bool) -> Result<Self, Error> {
        let edits = wiring.edits.iter().filter(|edit| !edit.is_leftover());
        let edits = edits.chain(found_rtk(wiring).filter(|_| replace_rtk));
        Self::of(edits, |path, edits, before| {
            let after = applied(edits, before)?;
            let original = original(edits, before, receipts.of(path))?;
            Ok((after.clone(), Some(Receipt { original, edited: after })))
        })
    }

    /// Takes `wirings` out, and puts back what they replaced. A launcher that is in use stays.
    pub fn uninstall(wirings: &[Wiring], receipts: &Receipts) -> Result<Self, Error> {
        let edits = wirings.iter().flat_map(|wiring| {
            let replaced = wiring.rtk.iter().filter(|edit| receipts.of(&edit.path).is_some());
            // A file that the user shares may be unreadable, and yet hold nothing of tare's.
            let is_reachable =
                |edit: &&Edit| receipts.of(&edit.path).is_some() || files::read(&edit.path).is_ok();
            let is_free = |edit: &&Edit| {
                wiring.launcher_made_by(edit).is_none_or(|launcher| !launcher.is_in_use)
            };
            wiring.edits.iter().filter(is_reachable).filter(is_free).chain(replaced)
        });
        // A team's set-up comes with a clone and no receipt. Its other files show whose the entries are.
        let is_cloned = |wiring: &Wiring| {
            wiring.edits.iter().all(|edit| receipts.of(&edit.path).is_none())
                && Self::is_installed(wiring).unwrap_or(false)
        };
        let cloned =
            Vec::from_iter(wirings.iter().filter(|it| is_cloned(it)).flat_map(|it| &it.edits));
        let mut plan =
            Self::of(edits, |path, edits, before| match cloned.iter().any(|it| it.path == path) {
                true => Ok((undone(edits, before)?, None)),
                false => Ok((original(edits, before, receipts.of(path))?, None)),
            })?;
        plan.changes.reverse();
        Ok(plan)
    }

    /// Whether any of `wiring` is in place, in this version or another.
    pub fn is_installed(wiring: &Wiring) -> Result<bool, Error> {
        // A launcher can outlast an installation, and does nothing by itself.
        let is_sign = |edit: &&Edit| edit.is_telling() && wiring.launcher_made_by(edit).is_none();
        let telling = wiring.edits.iter().filter(is_sign);
        let plan = Self::of(telling, |_, edits, before| Ok((undone(edits, before)?, None)))?;
        Ok(!plan.changes.is_empty())
    }

    /// The files in which the agent is wired to rtk.
    pub fn rtk_files(wiring: &Wiring) -> impl Iterator<Item = &Path> {
        found_rtk(wiring).map(|edit| edit.path.as_path())
    }

    /// `rewrite` gives one file's new text and receipt, from its edits and its present text.
    fn of<'a>(
        edits: impl Iterator<Item = &'a Edit>,
        rewrite: impl Fn(&Path, &[&Edit], &Option<String>) -> Result<Rewritten, String>,
    ) -> Result<Self, Error> {
        let mut by_file: Vec<(&Path, Vec<&Edit>)> = Vec::new();
        for edit in edits {
            match by_file.iter_mut().find(|(path, _)| *path == edit.path) {
                Some((_, edits)) => edits.push(edit),
                None => by_file.push((&edit.path, vec![edit])),
            }
        }
        let mut changes = Vec::new();
        for (path, edits) in by_file {
            let before = files::read(path).map_err(Error::access(path))?;
            let (after, receipt) = rewrite(path, &edits, &before).map_err(Error::content(path))?;
            if after != before {
                let (path, is_whole) = (path.to_owned(), edits.iter().all(|edit| edit.is_whole()));
                changes.push(Change { path, before, after, is_whole, receipt });
            }
        }
        Ok(Self { changes })
    }

    /// Writes the changes. Each file is replaced in one step, and only once its receipt is saved.
    pub fn apply(&self, receipts: &mut Receipts) -> Result<(), Error> {
        for Change { path, before, receipt, .. } in &self.changes {
            if files::read(path).map_err(Error::access(path))? != *before {
                return Err(Error::Changed(path.clone()));
            }
            files::refuse_if_read_only(path).map_err(Error::access(path))?;
            if let Some(receipt) = receipt {
                receipts.add(path, receipt.clone());
            }
        }
        receipts.save()?;
        for Change { path, after, receipt, .. } in &self.changes {
            let written = match after {
                Some(text) => files::write(path, text, 0o644),
                None => files::remove(path),
            };
            written.map_err(Error::access(path))?;
            if receipt.is_none() {
                receipts.discard(path);
            }
        }
        receipts.save()
    }
}

type Rewritten = (Option<String>, Option<Receipt>);

/// The edits that have something of rtk's to remove. A file that cannot be read has nothing.
fn found_rtk(wiring: &Wiring) -> impl Iterator<Item = &Edit> {
    wiring.rtk.iter().filter(|edit| {
        files::read(&edit.path)
            .is_ok_and(|before| edit.apply(before.clone()).is_ok_and(|after| after != before))
    })
}

/// The file as it would be had tare never edited it.
fn original(
    edits: &[&Edit],
    text: &Option<String>,
    receipt: Option<&Receipt>,
) -> Result<Option<String>, String> {
    // An entry that the user could have written is no sign that tare has been here.
    let telling: Vec<_> = edits.iter().copied().filter(|edit| edit.is_telling()).collect();
    match receipt {
        Some(receipt) if receipt.edited == *text => Ok(receipt.original.clone()),
        None if undone(&telling, text)? == *text => Ok(text.clone()),
        _ => undone(edits, text),
    }
}

fn applied(edits: &[&Edit], text: &Option<String>) -> Result<Option<String>, String> {
    edits.iter().try_fold(text.clone(), |text, edit| edit.apply(text))
}

fn undone(edits: &[&Edit], text: &Option<String>) -> Result<Option<String>, String> {
    edits.iter().rev().try_fold(text.clone(), |text, edit| edit.undo(text))
}
