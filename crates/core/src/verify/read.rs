//! The first stage: parsing and hashing. It changes nothing shared, so it runs on many threads.

use roadseal_capture::{Found, Frame, holds_another_message, locate};
use roadseal_dot2::{Certificate, Content, HashedId8, Message, RForm, Signed, Signer, Version};
use roadseal_ecdsa::{Job, PublicKey, R};

use super::credential::{Credential, Key, key_is_intact, wire_curve};
use super::hash::Hash;
use super::store::Store;
use crate::finding::{Fault, Finding};
use crate::{Record, Security, SignatureStatus, SignerKind};

/// Something to be judged.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// A secured message with no layer around it.
    Message(&'a [u8]),
    /// A captured frame.
    Frame(Frame<'a>),
}

/// What an input holds.
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub enum Parsed<'a> {
    Signed {
        version: Version,
        signed: Signed<'a>,
        /// What follows the message in its frame.
        trailer: &'a [u8],
    },
    Certificate(Certificate<'a>),
    /// Nothing that needs cryptography.
    Judged(Record),
}

impl<'a> Input<'a> {
    #[inline]
    pub(super) fn parse(self) -> Parsed<'a> {
        let (found, bytes, cut) = match self {
            Self::Message(bytes) => (Found::Secured(0..bytes.len()), bytes, false),
            Self::Frame(Frame {
                damage: Some(damage),
                ..
            }) => (Found::Damaged(damage), &[][..], false),
            Self::Frame(frame) => (locate(frame.link, frame.bytes), frame.bytes, frame.cut),
        };
        let judged = |security, signature, finding| {
            Parsed::Judged(Record::bare(security, signature, finding))
        };
        let malformed = |security, error: roadseal_dot2::Error, start| {
            let error = Box::new(error.shifted(start));
            judged(
                security,
                SignatureStatus::Malformed,
                Finding::Malformed { error, cut },
            )
        };
        let unsigned = |security, finding| judged(security, SignatureStatus::None, finding);
        let unsupported =
            |version, finding| judged(security(version), SignatureStatus::Unsupported, finding);
        match found {
            Found::Secured(range) => match Message::parse(&bytes[range.clone()]) {
                Ok(Message {
                    version,
                    content,
                    bytes: whole,
                }) => match content {
                    Content::Signed(signed) => Parsed::Signed {
                        version,
                        signed,
                        trailer: &bytes[range.start + whole.len()..range.end],
                    },
                    Content::Unsecured(_) => unsigned(Security::Unsecured, Finding::NotSigned),
                    Content::Encrypted => unsupported(version, Finding::Encrypted),
                    Content::Unsupported(what) => unsupported(version, Finding::Unsupported(what)),
                },
                Err(error) => match bytes[range.clone()] {
                    [3, ..] => malformed(Security::V3, error, range.start),
                    [2, ..] => malformed(Security::V2, error, range.start),
                    _ => malformed(Security::Other, error, range.start),
                },
            },
            Found::Certificate(range) => match Certificate::parse(&bytes[range.clone()]) {
                Ok(certificate) => Parsed::Certificate(certificate),
                Err(error) => malformed(Security::Other, error, range.start),
            },
            Found::Unsecured => unsigned(Security::Unsecured, Finding::NotSigned),
            Found::Other => unsigned(Security::Other, Finding::NotV2x),
            Found::UnknownLink(link) => unsigned(Security::Other, Finding::UnknownLink(link)),
            Found::Damaged(damage) => {
                let finding = Finding::Damaged {
                    damage: Box::new(damage),
                    cut,
                };
                judged(Security::Other, SignatureStatus::Malformed, finding)
            }
        }
    }
}

/// A run of consecutive inputs on its way through the stages.
pub struct Piece<'a> {
    pub records: Vec<Record>,
    /// Signatures that are ready for the arithmetic.
    pub checks: Vec<Check<'a>>,
    /// Signatures whose key is still to be found.
    pub open: Vec<Open<'a>>,
    /// Certificates that the store had not seen lately.
    pub fresh: Vec<Credential>,
}

/// A signature, before its key is known.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    /// Its record's place in the piece.
    pub record: usize,
    version: Version,
    /// Of the signed data alone.
    hash: Hash,
    r: R<'a>,
    s: &'a [u8],
}

pub struct Check<'a> {
    pub record: usize,
    key: PublicKey,
    digest: Hash,
    r: R<'a>,
    s: &'a [u8],
}

pub struct Open<'a> {
    pub claim: Claim<'a>,
    pub signer: HashedId8,
    /// The signer's certificate, once it is at hand. Its key may yet need reconstructing.
    pub credential: Option<Box<Credential>>,
}

impl Check<'_> {
    #[inline]
    pub fn job(&self) -> Job<'_> {
        Job {
            key: &self.key,
            digest: &self.digest,
            r: self.r,
            s: self.s,
        }
    }
}

impl<'a> Piece<'a> {
    pub fn read(inputs: impl ExactSizeIterator<Item = Input<'a>>, store: &Store) -> Self {
        let mut piece = Self {
            records: Vec::with_capacity(inputs.len()),
            checks: Vec::with_capacity(inputs.len()),
            open: Vec::new(),
            fresh: Vec::new(),
        };
        for input in inputs {
            match input.parse() {
                Parsed::Signed {
                    version,
                    signed,
                    trailer,
                } => piece.signed(version, &signed, holds_another_message(trailer), store),
                Parsed::Certificate(certificate) => {
                    let finding =
                        Finding::BareCertificate(piece.certificate(&certificate, store).hash.id());
                    piece.records.push(Record::bare(
                        Security::Other,
                        SignatureStatus::None,
                        finding,
                    ));
                }
                Parsed::Judged(record) => piece.records.push(record),
            }
        }
        piece
    }

    /// Makes a check of a claim, or else concludes its record. Returns false, and does neither,
    /// if the key is still to be reconstructed.
    #[inline]
    pub fn attach_key(&mut self, claim: &Claim<'a>, signer: &Credential) -> bool {
        let record = &mut self.records[claim.record];
        record.finding = match signer.unsupported {
            Some(what) => Finding::UnsupportedCertificate(what),
            None => Finding::Untrusted {
                issuer: signer.issuer,
            },
        };
        let fault = match (&signer.key, record.curve) {
            (Key::Implicit(_), _) => return false,
            (Key::Unsupported, _) | (_, None) => {
                record.signature = SignatureStatus::Unsupported;
                return true;
            }
            (Key::Invalid, _) => Fault::BadKey,
            (Key::Explicit(key) | Key::Reconstructed(key), Some(curve)) => {
                if wire_curve(key) != curve {
                    Fault::WrongCurve {
                        signature: curve,
                        key: wire_curve(key),
                    }
                } else if claim.hash.len() != curve.size() {
                    Fault::WrongHash(curve)
                } else {
                    let digest = match claim.version {
                        Version::V3 => claim.hash.with_signer(&signer.hash),
                        Version::V2 => claim.hash,
                    };
                    self.checks.push(Check {
                        record: claim.record,
                        key: *key,
                        digest,
                        r: claim.r,
                        s: claim.s,
                    });
                    return true;
                }
            }
        };
        record.conclude(SignatureStatus::Invalid, Finding::BadSignature(fault));
        true
    }

    #[inline]
    fn signed(&mut self, version: Version, signed: &Signed<'a>, followed: bool, store: &Store) {
        if signed.has_other_certificates() {
            signed.for_each_certificate(|certificate| _ = self.certificate(&certificate, store));
        }
        let mut attached = None;
        let (signer_kind, signer_id) = match &signed.signer {
            Signer::Digest(id) => (Some(SignerKind::Digest), Some(*id)),
            Signer::Certificate(chain) => {
                let credential = attached.insert(self.certificate(&chain.end_entity(), store));
                if signed
                    .signature
                    .is_ok_and(|signature| !key_is_intact(&chain.end_entity(), signature.curve))
                {
                    credential.key = Key::Invalid;
                }
                (Some(SignerKind::Certificate), Some(credential.hash.id()))
            }
            Signer::SelfSigned => (Some(SignerKind::SelfSigned), None),
            Signer::Unsupported(_) => (None, None),
        };
        let (signature, finding) = match signed.unsupported() {
            Some(what) => (SignatureStatus::Unsupported, Finding::Unsupported(what)),
            None if signer_id.is_none() => (SignatureStatus::UnknownSigner, Finding::SelfSigned),
            // Until a later stage knows better.
            None => (
                SignatureStatus::UnknownSigner,
                Finding::Untrusted { issuer: None },
            ),
        };
        let record = self.records.len();
        self.records.push(Record {
            security: security(version),
            psid: signed.psid,
            generation_time: signed.generation_time,
            signer_kind,
            signer_id,
            curve: signed.signature.ok().map(|signature| signature.curve),
            signature,
            finding,
            followed,
        });

        let (None, Ok(signature), Some(signer)) =
            (signed.unsupported(), signed.signature, signer_id)
        else {
            return;
        };
        let r = match signature.r_form {
            RForm::XOnly => R::Scalar(signature.r),
            RForm::Compressed { .. } | RForm::Uncompressed => R::Coordinate(signature.r),
        };
        let claim = Claim {
            record,
            version,
            hash: Hash::of(signed.hash, signed.to_be_signed),
            r,
            s: signature.s,
        };
        let credential = attached.as_ref().or_else(|| store.recent(signer));
        if !credential.is_some_and(|credential| self.attach_key(&claim, credential)) {
            self.open.push(Open {
                claim,
                signer,
                credential: credential.copied().map(Box::new),
            });
        }
    }

    /// What is known of a certificate that an input carries.
    fn certificate(&mut self, certificate: &Certificate, store: &Store) -> Credential {
        let hash = Credential::hash_of(certificate);
        match store.recent(hash.id()) {
            // Two certificates with one id take only 2^32 hashes to make.
            Some(known) if known.hash == hash => *known,
            _ => {
                let credential = Credential::new(certificate, hash);
                self.fresh.push(credential);
                credential
            }
        }
    }
}

fn security(version: Version) -> Security {
    match version {
        Version::V2 => Security::V2,
        Version::V3 => Security::V3,
    }
}
