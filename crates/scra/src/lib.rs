//! SCRA: signing from a precomputed table.
