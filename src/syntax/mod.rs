//! Text to tree, and back.

pub mod ast;
mod declaration;
mod expression;
mod format;
mod grammar;
mod literal;
mod message;
mod mistake;
mod parser;
mod step;
pub mod token;

pub use format::format;
pub use message::parse_message;
pub use parser::parse;
