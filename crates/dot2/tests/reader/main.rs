//! The reader, tested through its public interface.

mod canonical;
mod certificates;
mod fixtures;
mod legacy;
mod messages;
mod oracle;
mod properties;
mod real;
