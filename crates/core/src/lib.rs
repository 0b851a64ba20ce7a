//! Verdicts for secured V2X messages, with no I/O and no threads.
