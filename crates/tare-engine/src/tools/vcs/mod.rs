//! Version control.
//!
//! A git command can print several of git's formats, so it may choose several of these tools.

mod git_blame;
mod git_branch;
mod git_commit;
mod git_diff;
mod git_files;
mod git_log;
mod git_merge;
mod git_remote;
mod git_status;
mod jj;

use super::Tool;

pub(super) static TOOLS: &[&Tool] = &[
    // First, since a commit's message may quote any of the other formats.
    &git_log::TOOL,
    &git_diff::TOOL,
    &git_status::TOOL,
    &git_commit::TOOL,
    &git_remote::TOOL,
    &git_merge::TOOL,
    &git_branch::TOOL,
    &git_blame::TOOL,
    &git_files::TOOL,
    &jj::TOOL,
];

/// Ample for git to tell an object by, in all but the very largest repositories.
const SHORT_HASH: usize = 8;

/// The start of `text`, if it is a whole SHA-1 or SHA-256 hash.
fn short_hash(text: &str) -> Option<&str> {
    let is_hash =
        matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    text.get(..SHORT_HASH).filter(|_| is_hash)
}

/// Whether this prints a file, as `git show HEAD:a.rs` does, or marks its changes by colour alone.
fn shows_a_file(git: &tare_shell::Invocation) -> bool {
    let mut objects =
        git.args.iter().skip_while(|arg| *arg != "show").take_while(|arg| *arg != "--");
    git.has_flag(&["--color-words", "--word-diff=color", "--color-moved"])
        || (git.is("git show") && objects.any(|arg| !arg.starts_with('-') && arg.contains(':')))
}
