//! Replaces this process with a program, found and started as a shell would.
//!
//! `execvp` differs from bash in ways that show: it hands a script with no `#!` line to `sh`, and
//! does the same with a binary for another machine.

#![expect(unsafe_code, reason = "std offers `execvp` only")]

use std::ffi::{CString, OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, iter, ptr};

use rustix::fs::{Access, access};
use tare_core::Context;

use super::RESERVED;
use super::signals;

const CANNOT_EXECUTE: u8 = 126;
pub const NOT_FOUND: u8 = 127;
const PATH_WHEN_UNSET: &str = "/usr/local/bin:/usr/bin:/bin";
/// How much of a file bash reads to tell a script from a binary.
const SAMPLE_BYTES: u64 = 80;

/// Runs `argv` in place of tare. If that fails, says why and gives a shell's status for it.
pub fn exec(context: &Context, argv: &[OsString]) -> u8 {
    signals::restore_sigpipe();
    let name = &argv[0];
    let Some(program) = find(context, name) else {
        let advice = match name.to_str().unwrap_or_default() {
            "uninstall" => "; `tare init --uninstall` takes tare out of your agents",
            "setup" => "; `tare init` wires tare into your agents",
            "doctor" => "; `tare status` checks tare's wiring",
            "version" => "; `tare --version` prints tare's",
            name if RESERVED.contains(&name) => "; `tare --help` lists tare's own",
            _ => "",
        };
        log::warn!("{}: command not found{advice}", name.display());
        return NOT_FOUND;
    };
    let is_own = |launched: &Path| launched.ends_with("tare") || launched.ends_with("rtk");
    if context.var("_").is_some_and(|launched| is_own(launched.as_ref())) {
        // Shells put the path of what they launch in `_`, and some programs find themselves by it.
        // SAFETY: tare has one thread when it runs a program.
        unsafe { env::set_var("_", &program) };
    }
    let mut error = execv(&program, argv.iter().map(OsString::as_os_str));
    if error.raw_os_error() == Some(libc::ENOEXEC) && is_text(&program) {
        let shell = find(context, "bash".as_ref()).unwrap_or_else(|| "/bin/sh".into());
        let script = [shell.as_os_str(), "--".as_ref(), program.as_os_str()];
        error = execv(&shell, script.into_iter().chain(argv[1..].iter().map(OsString::as_os_str)));
    } else if program.is_dir() {
        error = io::Error::from_raw_os_error(libc::EISDIR);
    }
    log::warn!("{}: {error}", name.display());
    if error.kind() == io::ErrorKind::NotFound { NOT_FOUND } else { CANNOT_EXECUTE }
}

/// The first executable file of that name on the `PATH`, or else the first that is not executable.
pub fn find(context: &Context, name: &OsStr) -> Option<PathBuf> {
    if name.as_bytes().contains(&b'/') {
        return Some(name.into());
    }
    let path = context.var("PATH").unwrap_or_else(|| PATH_WHEN_UNSET.into());
    let files = || env::split_paths(&path).map(|folder| folder.join(name)).filter(|f| f.is_file());
    files().find(|file| access(file, Access::EXEC_OK).is_ok()).or_else(|| files().next())
}

fn is_text(file: &Path) -> bool {
    let mut sample = Vec::new();
    let read = File::open(file).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut sample));
    read.is_ok() && !sample.iter().take_while(|&&byte| byte != b'\n').any(|&byte| byte == 0)
}

fn execv<'a>(program: &'a Path, argv: impl Iterator<Item = &'a OsStr>) -> io::Error {
    let words = iter::once(program.as_os_str()).chain(argv);
    let words: Vec<_> = match words.map(|word| CString::new(word.as_bytes())).collect() {
        Ok(words) => words,
        Err(error) => return error.into(),
    };
    let pointers: Vec<_> = words.iter().map(|word| word.as_ptr()).chain([ptr::null()]).collect();
    // SAFETY: the pointers are to C strings that outlive the call, and the list ends in null.
    unsafe { libc::execv(pointers[0], pointers[1..].as_ptr()) };
    io::Error::last_os_error()
}
