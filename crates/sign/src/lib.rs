//! Signs V2X messages and issues certificates, with no I/O.
