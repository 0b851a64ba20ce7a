//! A test PKI in a folder.
