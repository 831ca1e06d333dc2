//! Where the caller wants output to go: tare's own stdout and stderr.

use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::parent_id;
use std::{fs, io};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, Stat, fstat, stat};
use rustix::io::{Errno, write};
use rustix::pipe::PIPE_BUF;
use rustix::stdio::{stderr, stdout};

use super::signals;

/// How long a reader may take nothing, once the command has been stopped.
const LAST_CHANCE: Timespec = Timespec { tv_sec: 2, tv_nsec: 0 };

/// One of tare's output descriptors.
#[derive(Clone, Copy)]
pub struct Destination {
    fd: BorrowedFd<'static>,
    /// Whether it is a pipe or a socket, whose reader can go away.
    pub has_reader: bool,
}

/// Where the caller's stderr leads, compared with its stdout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stderr {
    /// Both lead to the same place.
    Merged,
    Apart,
    /// It leads to `/dev/null`. Nobody reads it, so it is no part of the original or the saving.
    Discarded,
}

impl Destination {
    /// stdout, and then stderr if that is [`Stderr::Apart`].
    pub fn all() -> io::Result<(Vec<Self>, Stderr)> {
        let (out, err) = (fstat(stdout())?, fstat(stderr())?);
        // Some systems give every socket the inode 0.
        let is_same = (out.st_dev, out.st_ino) == (err.st_dev, err.st_ino) && out.st_ino != 0;
        let both = [(stdout(), out), (stderr(), err)];
        let both = both.map(|(fd, file)| Self { fd, has_reader: is_pipe(&file) });
        Ok(match () {
            () if is_same => (vec![both[0]], Stderr::Merged),
            () if is_null_device(&err) => (vec![both[0]], Stderr::Discarded),
            () => (both.to_vec(), Stderr::Apart),
        })
    }

    /// Writes all of `bytes`, waiting for a slow reader even if the descriptor does not block.
    pub fn write_all(self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match self.write_some(bytes) {
                Ok(count) => bytes = &bytes[count..],
                Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    fn write_some(self, mut bytes: &[u8]) -> Result<usize, Errno> {
        let wait = |limit| poll(&mut [PollFd::new(&self, PollFlags::OUT)], limit);
        if self.has_reader
            && let Some(signal) = signals::overdue_stop()
        {
            // Whoever stopped the command may wait for it to end before reading any more.
            if wait(Some(&LAST_CHANCE))? == 0 {
                signals::die_by(signal);
            }
            // No more than this is sure to be taken without blocking.
            bytes = &bytes[..bytes.len().min(PIPE_BUF)];
        }
        match write(self.fd, bytes) {
            Err(Errno::AGAIN) => wait(None).map(|_| 0),
            written => written,
        }
    }
}

/// Whether stdout is a pipe or a socket that nobody reads any more.
pub fn has_reader_left() -> bool {
    let mut watched = [PollFd::from_borrowed_fd(stdout(), PollFlags::empty())];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Whether the line that runs tare plainly sends its stdout to a later stage, a file or a variable.
///
/// An agent takes both streams in the same way, and through the stdout of its shell.
pub fn is_redirected() -> bool {
    let (Ok(out), Ok(err)) = (fstat(stdout()), fstat(stderr())) else { return false };
    let kind = |file: &Stat| FileType::from_raw_mode(file.st_mode);
    (kind(&out) != kind(&err) && !is_null_device(&err))
        || shells_stdout().is_some_and(|own| (own.st_dev, own.st_ino) != (out.st_dev, out.st_ino))
}

/// The stdout of the shell that started tare, if one did. Only Linux shows it.
fn shells_stdout() -> Option<Stat> {
    let parent = format!("/proc/{}", parent_id());
    let name = fs::read_to_string(format!("{parent}/comm")).ok()?;
    ["bash", "dash", "sh", "zsh"].contains(&name.trim_end()).then_some(())?;
    stat(format!("{parent}/fd/1")).ok()
}

/// Whether it is a pipe or a socket.
pub fn is_pipe(file: &Stat) -> bool {
    matches!(FileType::from_raw_mode(file.st_mode), FileType::Fifo | FileType::Socket)
}

fn is_null_device(file: &Stat) -> bool {
    FileType::from_raw_mode(file.st_mode) == FileType::CharacterDevice
        && stat("/dev/null").is_ok_and(|null| null.st_rdev == file.st_rdev)
}

impl AsFd for Destination {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.fd
    }
}
