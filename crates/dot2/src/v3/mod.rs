//! Version 3: the ASN.1 of IEEE 1609.2-2022, in canonical OER.

mod certificate;
mod encrypted;
mod keys;
mod message;
mod oer;
mod permissions;
mod region;

pub(crate) use certificate::{certificate, to_be_signed_certificate};
pub(crate) use message::{message, to_be_signed_data};
