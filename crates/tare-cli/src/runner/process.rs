//! What can be seen of other processes.

use std::iter::successors;
use std::os::unix::process::parent_id;

/// The command lines of the nearest `count` processes above this one, each on a line.
pub fn ancestors_lines(count: usize) -> String {
    let ancestors =
        successors(parent_and_line(parent_id()), |(parent, _)| parent_and_line(*parent));
    ancestors.take(count).map(|(_, line)| line + "\n").collect()
}

#[cfg(not(target_os = "macos"))]
fn parent_and_line(pid: u32) -> Option<(u32, String)> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let parent = status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()?;
    let line = std::fs::read(format!("/proc/{pid}/cmdline")).ok()?;
    Some((parent, String::from_utf8_lossy(&line).replace('\0', " ")))
}

#[cfg(target_os = "macos")]
fn parent_and_line(pid: u32) -> Option<(u32, String)> {
    let mut ps = std::process::Command::new("/bin/ps");
    let row =
        ps.args(["-ww", "-o", "ppid=", "-o", "args=", "-p", &pid.to_string()]).output().ok()?;
    let row = String::from_utf8_lossy(&row.stdout);
    let (parent, line) = row.trim().split_once(' ')?;
    Some((parent.parse().ok()?, line.to_owned()))
}

/// The name of a process's program, without its folder.
#[cfg(not(target_os = "macos"))]
pub fn name(pid: i32) -> Option<String> {
    let line = std::fs::read(format!("/proc/{pid}/cmdline")).ok()?;
    let program = str::from_utf8(line.split(|&byte| byte == 0).next()?).ok()?;
    program.rsplit('/').next().map(str::to_owned)
}

#[cfg(target_os = "macos")]
#[expect(unsafe_code, reason = "macOS has no `/proc`")]
pub fn name(pid: i32) -> Option<String> {
    const ROOM: u32 = 64;
    let mut name = [0_u8; ROOM as usize];
    // SAFETY: the buffer is as long as it is said to be.
    let length = unsafe { libc::proc_name(pid, name.as_mut_ptr().cast(), ROOM) };
    String::from_utf8(name.get(..usize::try_from(length).ok()?)?.to_vec()).ok()
}
