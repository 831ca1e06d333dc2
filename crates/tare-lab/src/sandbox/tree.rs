//! A folder's contents in memory, to see what a command changed and to put it back cheaply.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use crate::mask::masked;
use crate::text::digest;

/// Git's index caches inode numbers, so even `git status` rewrites it differently each time.
const VOLATILE: &str = ".git/index";

/// What became of each path that a command touched.
pub type Changes = BTreeMap<String, String>;

#[derive(PartialEq)]
enum Node {
    Folder,
    File { bytes: Vec<u8>, mode: u32 },
    Link(PathBuf),
}

pub struct Tree {
    root: PathBuf,
    nodes: BTreeMap<PathBuf, Node>,
}

/// One date for every file keeps listings equal and build caches warm.
fn date() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000)
}

impl Tree {
    /// Takes the folder's present contents as its fresh state.
    pub fn remember(root: &Path) -> io::Result<Self> {
        let mut nodes = BTreeMap::new();
        for found in WalkDir::new(root) {
            let path = found?.into_path();
            nodes.insert(path.clone(), Node::read(&path)?);
        }
        let tree = Self { root: root.to_owned(), nodes };
        tree.restore()?;
        Ok(tree)
    }

    /// Puts the fresh state back, and returns what differed.
    pub fn restore(&self) -> io::Result<Changes> {
        let mut changes = Changes::new();
        let mut is_dirty = false;
        for found in WalkDir::new(&self.root).contents_first(true) {
            let found = found?;
            let (path, metadata) = (found.path(), found.metadata()?);
            let known = self.nodes.get(path);
            let has_its_mode = !matches!(known, Some(Node::File { mode, .. }) if *mode != metadata.permissions().mode());
            if known.is_some() && has_its_mode && metadata.modified()? == date() {
                continue;
            }
            is_dirty = true;
            let node = Node::read(path)?;
            if known != Some(&node) {
                changes.insert(self.name(path), node.describe());
                if metadata.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
            }
        }
        if is_dirty {
            self.write_missing(&mut changes)?;
        }
        changes.remove(VOLATILE);
        Ok(changes)
    }

    fn write_missing(&self, changes: &mut Changes) -> io::Result<()> {
        for (path, node) in &self.nodes {
            if fs::symlink_metadata(path).is_err() {
                changes.entry(self.name(path)).or_insert_with(|| "removed".to_owned());
                node.write(path)?;
            }
        }
        let mut dated = self.nodes.iter().filter(|(_, node)| !matches!(node, Node::Link(_)));
        dated.try_for_each(|(path, _)| File::open(path)?.set_modified(date()))
    }

    fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).display().to_string()
    }
}

impl Node {
    fn read(path: &Path) -> io::Result<Self> {
        let metadata = fs::symlink_metadata(path)?;
        Ok(if metadata.is_dir() {
            Self::Folder
        } else if metadata.is_symlink() {
            Self::Link(fs::read_link(path)?)
        } else {
            let bytes = if metadata.is_file() { fs::read(path)? } else { Vec::new() };
            Self::File { bytes, mode: metadata.permissions().mode() }
        })
    }

    fn write(&self, path: &Path) -> io::Result<()> {
        match self {
            Self::Folder => fs::create_dir(path),
            Self::Link(target) => symlink(target, path),
            Self::File { bytes, mode } => {
                fs::write(path, bytes)?;
                fs::set_permissions(path, Permissions::from_mode(*mode))
            }
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Folder => "a folder".to_owned(),
            Self::Link(target) => format!("a link to {}", target.display()),
            Self::File { bytes, mode } => {
                let (content, size) = match str::from_utf8(bytes) {
                    Ok(text) => (digest(masked(text)), format!("{} lines", text.lines().count())),
                    Err(_) => (digest(bytes), format!("{} bytes", bytes.len())),
                };
                format!("{size} (mode {:o}, content {content})", mode & 0o777)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_each_kind_of_change_and_undoes_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for name in ["edited", "gone", "mode", "same"] {
            fs::write(path(name), "old\n").unwrap();
        }
        let tree = Tree::remember(folder.path()).unwrap();
        fs::write(path("edited"), "new\n").unwrap();
        fs::write(path("same"), "old\n").unwrap();
        fs::remove_file(path("gone")).unwrap();
        fs::set_permissions(path("mode"), Permissions::from_mode(0o700)).unwrap();
        fs::create_dir_all(path("new/deep")).unwrap();
        let changed: Vec<String> = tree.restore().unwrap().into_keys().collect();
        assert_eq!(changed, ["edited", "gone", "mode", "new", "new/deep"]);
        assert_eq!(fs::read(path("edited")).unwrap(), b"old\n");
        assert!(path("gone").exists() && tree.restore().unwrap().is_empty());
    }
}
