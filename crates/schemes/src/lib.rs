//! One interface over the signature schemes, and their key and signature files.
