//! What each scheme costs.
