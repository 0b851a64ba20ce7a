//! What `verify` and `listen` print: a record for each frame, or a summary of them all.

mod clocks;
mod groups;
mod rows;
mod summary;
mod tally;

use std::io::{self, Write};

pub use self::rows::Rows;
pub use self::summary::Summary;
pub use self::tally::Tally;

pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}
