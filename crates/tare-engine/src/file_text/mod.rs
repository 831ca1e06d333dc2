//! Decides, once for a command line, which of its output may be a file's text.
//!
//! An agent quotes a file in its edits, and a file may hold any tool's format. So nothing in the
//! text can show that it is no file's. Only the line can: by running no reader, by echoing a heading
//! between the reader and the rest, or by bounding what the reader prints.

mod extent;
mod readers;

pub(crate) use extent::{Extent, Position};
pub(crate) use readers::{is_given_json, is_reader, prints_file_text, runs_a_reader};
