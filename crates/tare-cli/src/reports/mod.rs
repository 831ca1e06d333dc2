//! What tare reports, as data for the terminal and the dashboard alike.

pub mod bill;
pub mod csv;
pub mod export;
pub mod groups;
pub mod history;
pub mod prices;
pub mod temp_store;
