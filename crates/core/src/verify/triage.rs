//! A first look at a message, without arithmetic, to decide when it is to be verified.

use std::time::Duration;

use roadseal_dot2::{Certificate, Curve, Issuer, Payload, Signed, Signer};

use super::input::Parsed;
use super::read::heading;
use super::{Input, Verifier};
use crate::braking::is_hard_braking;
use crate::finding::{Finding, Shed};
use crate::profile::{BSM, DENM};
use crate::schedule::{Claim, Rank};
use crate::store::{Credential, Entry, Key, wire_curve};
use crate::{Record, Security, SignatureStatus};

/// What a first look shows.
pub enum Triage {
    /// There is nothing to verify, so this is its record.
    Done(Record),
    /// It must wait its turn.
    Pending(Pending),
}

/// A message that has not been verified.
pub struct Pending {
    /// Its claim on the verifier's time.
    pub claim: Claim,
    /// Whether the certificate that it names is yet to come.
    pub lacks_certificate: bool,
    /// Where it lies in the input. `None` for a bare certificate.
    pub place: Option<Place>,
    /// What it costs to verify. An applicant claims only what it costs to screen.
    cost: u32,
    record: Record,
}

/// Offsets in an input, which spare a second search through its layers.
#[derive(Clone, Copy)]
pub struct Place {
    /// Where the message starts.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    /// Where the layer around it ends.
    pub limit: usize,
}

impl Pending {
    /// Ranks an applicant by what [`Verifier::screen`] has found.
    pub fn screened(&mut self, has_passed: bool) {
        self.claim.cost = self.cost;
        self.claim.rank = match has_passed {
            true => Rank::Certified,
            false => Rank::Stranger,
        };
    }

    /// Its record, if it is given up because its turn would come too late.
    pub fn late(self, waited: Duration) -> Record {
        self.shed(waited, Shed::Late)
    }

    /// Its record, if it finds no room in the queue.
    pub fn crowded(self, waited: Duration) -> Record {
        self.shed(waited, Shed::Crowded)
    }

    /// Its record, if its certificate never comes.
    pub fn unknown(self) -> Record {
        let finding = Finding::UnknownDigest {
            id: self.claim.sender,
            dropped: false,
        };
        Record {
            signature: SignatureStatus::UnknownSigner,
            finding,
            ..self.record
        }
    }

    fn shed(self, waited: Duration, cause: Shed) -> Record {
        let waited = waited.as_micros().try_into().unwrap_or(u64::MAX);
        Record {
            signature: SignatureStatus::Unchecked,
            finding: Finding::Shed { waited, cause },
            ..self.record
        }
    }
}

impl Verifier {
    /// Reads an input, and looks its signer up. All that it finds is the sender's own word.
    pub fn triage(&self, input: Input) -> Triage {
        let (Input::Message(bytes, _) | Input::Frame(roadseal_capture::Frame { bytes, .. })) =
            input;
        match input.parse() {
            Parsed::Judged(record) => Triage::Done(record),
            Parsed::Certificate(certificate) => {
                let id = Credential::hash_of(&certificate).id();
                let cost = link_cost(&certificate);
                Triage::Pending(Pending {
                    cost,
                    claim: Claim {
                        cost,
                        ..Claim::new(id, Rank::Stranger, bytes.len())
                    },
                    lacks_certificate: false,
                    place: None,
                    record: Record::bare(
                        Security::Other,
                        SignatureStatus::None,
                        Finding::BareCertificate(id, None),
                    ),
                })
            }
            Parsed::Signed {
                version,
                signed,
                bytes: message,
                trailer,
            } => {
                let (id, attached) = match &signed.signer {
                    Signer::Digest(id) => (*id, None),
                    Signer::Certificate(chain) => (
                        Credential::hash_of(&chain.end_entity()).id(),
                        Some(chain.end_entity()),
                    ),
                    Signer::SelfSigned | Signer::Unsupported(_) => {
                        return Triage::Done(heading(version, &signed, None));
                    }
                };
                let stored = self.store.find(id).map(|handle| &self.store[handle]);
                let is_urgent = match (signed.psid, signed.payload) {
                    (Some(BSM), Payload::Data(payload)) => is_hard_braking(payload),
                    (psid, _) => psid == Some(DENM),
                };
                let rank = match self.rank(stored, attached.as_ref(), &signed) {
                    // A warning is not made to queue twice.
                    Rank::Applicant if is_urgent => Rank::Newcomer,
                    rank => rank,
                };
                // A signature on another curve than the key's is refused at no cost.
                let curve = stored
                    .and_then(|entry| entry.credential.key.point())
                    .map(wire_curve);
                let mut cost = signature_cost(
                    curve.or(signed.signature.ok().map(|it| it.curve)),
                    rank == Rank::Known,
                );
                if rank != Rank::Known && signed.has_other_certificates() {
                    signed.for_each_certificate(|certificate| cost += link_cost(&certificate));
                } else if rank != Rank::Known {
                    cost += attached.as_ref().map_or(0, link_cost);
                }
                let start = message.as_ptr().addr() - bytes.as_ptr().addr();
                let end = start + message.len();
                let reading = bytes.len() as u32 / 1024;
                Triage::Pending(Pending {
                    cost: reading + cost,
                    claim: Claim {
                        is_urgent,
                        cost: reading + if rank == Rank::Applicant { 1 } else { cost },
                        ..Claim::new(id, rank, bytes.len())
                    },
                    lacks_certificate: stored.is_none()
                        && attached.is_none()
                        && signed.unsupported().is_none(),
                    place: Some(Place {
                        start,
                        end,
                        limit: end + trailer.len(),
                    }),
                    record: heading(version, &signed, Some(id)),
                })
            }
        }
    }

    fn rank(
        &self,
        stored: Option<&Entry>,
        attached: Option<&Certificate>,
        signed: &Signed,
    ) -> Rank {
        match stored {
            Some(entry) if entry.is_proven => return Rank::Known,
            // With no anchor, a good message is the best that can be known of anyone.
            Some(entry) if self.anchors == 0 && entry.permitted.is_some() => return Rank::Known,
            _ if self.anchors == 0 => return Rank::Newcomer,
            _ => {}
        }
        let issuer = match attached.map(|certificate| certificate.issuer) {
            Some(Issuer::Digest { id, .. }) => Some(id),
            _ => stored.and_then(Entry::issuer),
        };
        let issuer = issuer.and_then(|id| self.store.find(id));
        let Some(issuer) = issuer.map(|it| &self.store[it]).filter(|it| it.is_proven) else {
            return match signed.has_other_certificates() {
                true => Rank::Newcomer,
                false => Rank::Stranger,
            };
        };
        // Any implicit certificate gives some key, so its link proves nothing.
        let explicit = stored.filter(|entry| matches!(entry.credential.key, Key::Explicit(_)));
        let is_signed = attached.is_some_and(|certificate| certificate.signature.is_some());
        let curve = issuer.credential.key.point().map(wire_curve);
        match explicit.and_then(|entry| entry.link?.proof) {
            Some(Ok(())) => Rank::Certified,
            Some(Err(_)) => Rank::Stranger,
            None if is_signed && signature_cost(curve, true) == 1 => Rank::Applicant,
            None => Rank::Newcomer,
        }
    }
}

/// Comparing its permissions with an issuer's can take longer than its signature.
fn link_cost(certificate: &Certificate) -> u32 {
    let curve = certificate
        .signature
        .and_then(Result::ok)
        .map(|it| it.curve);
    signature_cost(curve, false) + (certificate.bytes.len().min(1024) as u32 / 128).pow(2)
}

/// Roughly, in verifications on P-256 with a table.
fn signature_cost(curve: Option<Curve>, has_table: bool) -> u32 {
    match curve {
        Some(Curve::NistP384) => 80,
        Some(Curve::BrainpoolP384r1) => 500,
        _ if has_table => 1,
        _ => 5,
    }
}
