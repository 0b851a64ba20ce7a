//! Finds secured V2X messages in captures, hex text and datagrams.
