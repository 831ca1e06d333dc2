//! What tare reports, as data for the terminal and the dashboard alike.

pub mod export;
pub mod groups;
pub mod history;
