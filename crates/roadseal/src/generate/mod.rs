//! Labelled test traffic.
