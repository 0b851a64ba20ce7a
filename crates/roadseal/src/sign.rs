//! Signing messages.
