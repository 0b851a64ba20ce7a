//! The reader, tested through its public interface.

mod canonical;
mod certificates;
mod details;
mod fixtures;
mod legacy;
mod messages;
mod notices;
mod oracle;
mod properties;
mod real;
mod scopes;
mod time;
