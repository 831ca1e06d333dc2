//! Finds and opens the stores.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Context as _;
use tare_store::{Error, Handle, Original, Store};

/// Where a store may be: the data folder, and then a folder of this user's under the temp folder,
/// since an agent's sandbox may let nothing else be written.
pub struct Stores {
    pub(crate) data_dir: anyhow::Result<PathBuf>,
}

impl Stores {
    /// Opens the first store that can be written. If none can, the error is the data folder's.
    pub fn writable(self) -> anyhow::Result<Store> {
        let open = |folder: PathBuf| {
            Store::open(&folder, SystemTime::now).with_context(|| folder.display().to_string())
        };
        self.data_dir.and_then(open).or_else(|error| open(fallback_folder()).map_err(|_| error))
    }

    /// Every store there is, for reading. One that will not open is an error if it is the only
    /// one, and else a warning.
    pub fn existing(self) -> anyhow::Result<Vec<Store>> {
        let (stores, faults) = self.with_faults();
        anyhow::ensure!(faults.is_empty() || !stores.is_empty(), faults.join("; "));
        faults.iter().for_each(|fault| log::warn!("{fault}"));
        Ok(stores)
    }

    /// The stores that open for reading, and why each of the others does not.
    pub fn with_faults(self) -> (Vec<Store>, Vec<String>) {
        let (mut stores, mut faults) = (Vec::new(), Vec::new());
        for folder in self.data_dir.into_iter().chain([fallback_folder()]) {
            match Store::open_existing(&folder, SystemTime::now) {
                Ok(store) => stores.extend(store),
                Err(error) => faults.push(format!("cannot read {}: {error}", folder.display())),
            }
        }
        (stores, faults)
    }

    /// The original saved as `handle` in any of them.
    pub fn original(self, handle: Handle) -> anyhow::Result<Original> {
        let (mut fault, mut found) = (Error::Unknown(handle), Vec::new());
        for store in self.existing()? {
            match store.original(handle) {
                Ok(original) => found.push(original),
                Err(Error::Unknown(_)) => {}
                Err(error) => fault = error,
            }
        }
        Ok(newest(found).ok_or(fault)?)
    }

    /// The original that was last written in `project`, in any of them.
    pub fn last_original(self, project: &str) -> anyhow::Result<Option<Original>> {
        let stores = self.existing()?;
        let found = stores.iter().filter_map(|store| store.last_original(project).transpose());
        Ok(newest(found.collect::<Result<_, _>>()?))
    }
}

fn newest(originals: Vec<Original>) -> Option<Original> {
    originals.into_iter().max_by_key(|original| original.time)
}

fn fallback_folder() -> PathBuf {
    std::env::temp_dir().join(format!("tare-{}", rustix::process::geteuid().as_raw()))
}
