//! Decides, once for a command line, which of its output may be a file's text.
//!
//! An agent quotes a file in its edits, and a file may hold any tool's format. So nothing in the
//! text can show that it is no file's. Only the line can: by running no reader, by echoing a heading
//! between the reader and the rest, or by bounding what the reader prints.

mod detect;
mod extent;

pub(crate) use detect::prints_file_text;
pub(crate) use extent::{Extent, Position};
