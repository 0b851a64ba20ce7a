//! The legacy format of ETSI TS 103 097 v1.2.1, which is not ASN.1.
//!
//! Most structures are a type byte and a body. The body of an unknown type is a
//! vector, so that it can be skipped.

mod certificate;
mod keys;
mod message;
mod scope;
mod vector;

pub(crate) use certificate::{certificate, to_be_signed_certificate};
pub(crate) use message::message;
