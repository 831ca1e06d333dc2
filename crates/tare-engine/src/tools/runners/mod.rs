//! Task runners and build systems. They print little of their own, around other tools' formats.

mod bazel;
mod kbuild;
mod make;
mod mise;
mod msbuild;

use super::Tool;

pub(super) static TOOLS: &[&Tool] = &[
    &bazel::TOOL,
    // Before make, which looks for folders where nothing was left to show.
    &kbuild::TOOL,
    &make::TOOL,
    &mise::TOOL,
    &msbuild::TOOL,
];
