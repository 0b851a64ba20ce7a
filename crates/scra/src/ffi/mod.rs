//! Safe wrappers of the C functions that `aws-lc-rs` and `blst` do not wrap: the only `unsafe`
//! code of the crate.

#![allow(unsafe_code)]

pub(crate) mod aws_lc;
pub(crate) mod g1;
