//! Very many distinct senders, at the cost of a copy each.

use crate::{Curve, Pki, Signer};

/// Numbered senders for filling a store of certificates.
///
/// Each certificate is a copy of one P-256 ticket, with its number written over
/// the `cracaId` and `crlSeries`. So all are well-formed and share one usable
/// key, their ids differ, and no signature of theirs is valid.
#[derive(Clone, Debug)]
pub struct Crowd {
    certificate: Vec<u8>,
    with_certificate: Vec<u8>,
    with_digest: Vec<u8>,
}

/// After the preamble, version, type, issuer, inner preamble and id.
const NUMBER_OFFSET: usize = 3 + 9 + 2;
/// Two tags, r and s.
const SIGNATURE_SIZE: usize = 2 + 32 + 32;

impl Crowd {
    /// Starts from a seed.
    pub fn new(seed: u64) -> Self {
        let mut pki = Pki::new(seed);
        let root = pki.root(Curve::NistP256).build();
        let ticket = pki.ticket(&root, Curve::NistP256).build();
        Self {
            certificate: ticket.certificate().to_vec(),
            with_certificate: ticket.message().signer(Signer::Certificate).sign(),
            with_digest: ticket.message().sign(),
        }
    }

    /// The certificate of a sender.
    pub fn certificate(&self, sender: u32) -> Vec<u8> {
        let mut certificate = self.certificate.clone();
        // The one keeps sender 0 apart from the ticket that was really signed.
        certificate[NUMBER_OFFSET] = 1;
        certificate[NUMBER_OFFSET + 1..][..4].copy_from_slice(&sender.to_be_bytes());
        certificate
    }

    /// The id of that certificate.
    pub fn hashed_id8(&self, sender: u32) -> [u8; 8] {
        Curve::NistP256.hashed_id8(&self.certificate(sender))
    }

    /// A message that carries the sender's certificate.
    pub fn message_with_certificate(&self, sender: u32) -> Vec<u8> {
        with_signer(&self.with_certificate, &self.certificate(sender))
    }

    /// A message that names the sender by its digest.
    pub fn message_with_digest(&self, sender: u32) -> Vec<u8> {
        with_signer(&self.with_digest, &self.hashed_id8(sender))
    }
}

fn with_signer(template: &[u8], signer: &[u8]) -> Vec<u8> {
    let mut message = template.to_vec();
    let end = message.len() - SIGNATURE_SIZE;
    message[end - signer.len()..end].copy_from_slice(signer);
    message
}
