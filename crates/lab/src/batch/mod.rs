//! What batch verification of ECDSA* signatures costs.
