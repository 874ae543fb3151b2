//! Sums of money: their arithmetic, and how they are read from a screen.
//!
//! No sign or name of a currency is known here. They all come from the bundle's `CURR` section.

mod cells;
mod currencies;
mod figure;
mod reader;
mod screen;
mod sum;

pub use cells::name_key;
pub use currencies::Currencies;
pub use screen::SumReader;
pub use sum::{Sum, Unit};
