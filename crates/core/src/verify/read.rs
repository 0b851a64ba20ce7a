//! The first stage: parsing and hashing. It changes nothing shared, so it runs on many threads.

use roadseal_capture::{UnixTime, holds_another_message};
use roadseal_dot2::{
    Certificate, HashedId8, Position, RForm, Signature, Signed, Signer, Time64, Version,
};
use roadseal_ecdsa::R;

use super::input::{Input, Parsed, security};
use crate::finding::{Finding, Notes, Top};
use crate::profile::Departures;
use crate::store::{Credential, Handle, Hash, Store, key_is_intact};
use crate::{Record, Security, SignatureStatus, SignerKind};

/// A run of consecutive inputs on its way through the stages.
pub struct Piece<'a> {
    /// The number of its first input, among all that the verifier has been given.
    pub first: u64,
    pub records: Vec<Record>,
    /// The signatures to be checked.
    pub claims: Vec<Claim<'a>>,
    /// The inputs that are bare certificates, by their places.
    pub bare: Vec<(usize, Who)>,
    /// The certificates that the store lacks, each with the place of its input.
    pub fresh: Vec<(usize, Credential)>,
    /// The store's certificates that were carried, but not as signers.
    pub carried: Vec<Handle>,
}

/// A signed message, as far as its verdict depends on it and its record does not say.
pub struct Claim<'a> {
    /// Its record's place in the piece.
    pub record: usize,
    pub signer: Who,
    pub digest: Digest,
    pub r: R<'a>,
    pub s: &'a [u8],
    /// False if the attached certificate's key has a y that is not its own.
    pub key_is_intact: bool,
    /// In microseconds since 1970.
    pub arrival: Option<i64>,
    pub expiry_time: Option<Time64>,
    pub position: Option<Position>,
}

/// A certificate, as far as it has been found.
#[derive(Clone, Copy)]
pub enum Who {
    Stored(Handle),
    /// By its place in [`Piece::fresh`].
    Fresh(usize),
    Unknown(HashedId8),
}

#[derive(Clone, Copy)]
pub enum Digest {
    /// What the signature is of.
    Whole(Hash),
    /// The hash of the data, which is yet to be joined with the signer's.
    OfData(Hash),
}

impl Digest {
    #[inline]
    pub fn hash(&self) -> &Hash {
        let (Self::Whole(hash) | Self::OfData(hash)) = self;
        hash
    }

    #[inline]
    pub fn complete(&mut self, signer: &Credential) {
        if let Self::OfData(hash) = self {
            *self = Self::Whole(hash.with_signer(&signer.hash));
        }
    }
}

impl<'a> Piece<'a> {
    pub fn read(
        first: u64,
        inputs: impl ExactSizeIterator<Item = Input<'a>>,
        store: &Store,
    ) -> Self {
        let mut piece = Self {
            first,
            records: Vec::with_capacity(inputs.len()),
            claims: Vec::with_capacity(inputs.len()),
            bare: Vec::new(),
            fresh: Vec::new(),
            carried: Vec::new(),
        };
        for input in inputs {
            let record = match input.parse() {
                Parsed::Signed {
                    version,
                    signed,
                    trailer,
                    ..
                } => Record {
                    followed: holds_another_message(trailer),
                    ..piece.signed(version, &signed, input.arrival(), store)
                },
                Parsed::Certificate(certificate) => {
                    let (who, id) = piece.certificate(&certificate, store);
                    piece.bare.push((piece.records.len(), who));
                    Record::bare(
                        Security::Other,
                        SignatureStatus::None,
                        Finding::BareCertificate(id, None),
                    )
                }
                Parsed::Judged(record) => record,
            };
            piece.records.push(record);
        }
        piece
    }

    #[inline]
    fn signed(
        &mut self,
        version: Version,
        signed: &Signed<'a>,
        arrival: Option<UnixTime>,
        store: &Store,
    ) -> Record {
        let mut key_is_sound = true;
        let signer = match &signed.signer {
            Signer::Digest(id) => {
                Some((store.find(*id).map_or(Who::Unknown(*id), Who::Stored), *id))
            }
            Signer::Certificate(chain) => {
                let certificate = chain.end_entity();
                key_is_sound =
                    (signed.signature.ok()).is_none_or(|it| key_is_intact(&certificate, it.curve));
                Some(self.certificate(&certificate, store))
            }
            Signer::SelfSigned | Signer::Unsupported(_) => None,
        };
        if signed.has_other_certificates() {
            self.other_certificates(signed, store);
        }
        let record = heading(version, signed, signer.map(|(_, id)| id));

        if let (None, Ok(signature), Some((signer, _))) =
            (signed.unsupported(), signed.signature, signer)
        {
            let hash = Hash::of(signed.hash, signed.to_be_signed);
            let mut digest = match version {
                Version::V3 => Digest::OfData(hash),
                Version::V2 => Digest::Whole(hash),
            };
            match signer {
                Who::Stored(handle) => digest.complete(&store[handle].credential),
                Who::Fresh(i) => digest.complete(&self.fresh[i].1),
                Who::Unknown(_) => {}
            }
            self.claims.push(Claim {
                record: self.records.len(),
                signer,
                digest,
                r: r_of(&signature),
                s: signature.s,
                key_is_intact: key_is_sound,
                arrival: arrival.map(UnixTime::as_micros),
                expiry_time: signed.expiry_time,
                position: signed.location.map(|location| location.position()),
            });
        }
        record
    }

    #[cold]
    fn other_certificates(&mut self, signed: &Signed, store: &Store) {
        let signer = match &signed.signer {
            Signer::Certificate(chain) => chain.end_entity().bytes,
            _ => &[],
        };
        signed.for_each_certificate(|certificate| {
            if !std::ptr::eq(certificate.bytes, signer)
                && let (Who::Stored(handle), _) = self.certificate(&certificate, store)
            {
                self.carried.push(handle);
            }
        });
    }

    /// Finds a certificate that the current input carries, or sets it aside to be learned.
    fn certificate(&mut self, certificate: &Certificate, store: &Store) -> (Who, HashedId8) {
        let hash = Credential::hash_of(certificate);
        let who = store
            .find_exactly(&hash)
            .map(Who::Stored)
            .unwrap_or_else(|| {
                self.fresh
                    .push((self.records.len(), Credential::new(certificate, hash)));
                Who::Fresh(self.fresh.len() - 1)
            });
        (who, hash.id())
    }
}

/// The record of a signed message before its signature is checked.
#[inline]
pub fn heading(version: Version, signed: &Signed, signer_id: Option<HashedId8>) -> Record {
    let (signature, finding) = match (signed.unsupported(), signer_id) {
        (Some(what), _) => (SignatureStatus::Unsupported, Finding::Unsupported(what)),
        (None, None) => (SignatureStatus::UnknownSigner, Finding::SelfSigned),
        // Until a later stage knows better.
        (None, Some(_)) => {
            let (top, notes) = (Top::Broken, Notes::default());
            (SignatureStatus::Unchecked, Finding::Passed { top, notes })
        }
    };
    Record {
        security: security(version),
        psid: signed.psid,
        generation_time: signed.generation_time,
        signer_kind: match signed.signer {
            Signer::Digest(_) => Some(SignerKind::Digest),
            Signer::Certificate(_) => Some(SignerKind::Certificate),
            Signer::SelfSigned => Some(SignerKind::SelfSigned),
            Signer::Unsupported(_) => None,
        },
        signer_id,
        curve: signed.signature.ok().map(|signature| signature.curve),
        signature,
        finding,
        departures: match version {
            Version::V3 => Departures::of(signed),
            Version::V2 => Departures::default(),
        },
        followed: false,
    }
}

#[inline]
pub fn r_of<'a>(signature: &Signature<'a>) -> R<'a> {
    match signature.r_form {
        RForm::XOnly => R::Scalar(signature.r),
        RForm::Compressed { odd } => R::Compressed {
            x: signature.r,
            odd,
        },
        RForm::Uncompressed => R::Coordinate(signature.r),
    }
}
