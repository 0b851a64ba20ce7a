//! What the command says of itself to other programs, all drawn from the definitions of its arguments.

pub mod completions;
pub mod man;
