//! The evidence behind a verdict. It is kept as facts, and put into words only when asked.

mod codes;
mod detail;
mod flaw;
pub mod words;

use std::sync::Arc;

use roadseal_capture::Damage;
use roadseal_dot2::{Curve, HashedId8, Position, Psid, Time64, Unsupported, Validity};

pub use self::flaw::{Flaw, FlawKind};

use crate::{Reason, Verdict};

/// Listed in the order of their reasons. Spans of time are in microseconds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    NotV2x,
    UnknownLink(u32),
    NotSigned,
    /// What would be found of a message under it, as far as that is known without one.
    BareCertificate(HashedId8, Option<Box<Finding>>),

    Shed {
        waited: u64,
        cause: Shed,
    },

    /// A container or a layer in front of the message is damaged.
    Damaged {
        damage: Box<Damage>,
        cut: bool,
    },
    Malformed {
        error: Box<roadseal_dot2::Error>,
        cut: bool,
    },
    /// Its expiry time is not after its generation time. To a live receiver that is `expired`.
    BornExpired {
        by: u64,
        live: bool,
    },

    Encrypted,
    Unsupported(Unsupported),
    UnsupportedCertificate(Unsupported),
    /// An implicit certificate's issuer has no 256-bit key.
    UnsuitableIssuer(HashedId8),

    UnknownDigest {
        id: HashedId8,
        dropped: bool,
    },
    SelfSigned,
    UnknownIssuer {
        id: HashedId8,
        dropped: bool,
    },

    BadSignature(Fault),

    /// `at_arrival` if the message has no generation time.
    NotYetValid {
        start: Time64,
        by: u64,
        at_arrival: bool,
    },
    CertificateExpired {
        end: Time64,
        by: u64,
        at_arrival: bool,
    },
    /// The certificate names the service `times` times, not once. `held` starts what it does name.
    Denied {
        psid: Option<Psid>,
        times: u8,
        held: Box<[Psid]>,
    },
    Outside(Box<Outside>),

    Chain(Arc<Flaw>),

    Expired {
        by: u64,
    },
    Stale {
        age: u64,
        limit: u64,
    },
    Future {
        ahead: u64,
        limit: u64,
    },
    Replay,

    /// The regional notes, when they are not to be passed.
    Undecided(Notes),
    /// Nothing is wrong. Whether that is worth anything depends on where the chain ends.
    Passed {
        top: Top,
        notes: Notes,
    },
}

/// Why a live receiver gave a message up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shed {
    /// Its turn would have come too late.
    Late,
    /// The queue was full, and its sender had more than a fair share.
    Crowded,
}

/// Why a signature is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The equation fails under the key of this certificate.
    Mismatch(HashedId8),
    OutOfRange,
    BadKey,
    WrongHash(Curve),
    WrongCurve {
        signature: Curve,
        key: Curve,
    },
}

/// A location outside a region.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outside {
    pub position: Position,
    /// The certificate that has the region.
    pub holder: HashedId8,
    /// In centimetres.
    pub by: u64,
}

/// Where a chain ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Top {
    Anchor(HashedId8),
    /// At a self-signed certificate that is no anchor.
    Root(HashedId8),
    /// Below this issuer, which is not known.
    Missing(HashedId8),
    /// Where it could not be followed further. A flaw says why.
    Broken,
}

/// What was passed over on the way to a verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Notes(u8);

impl Notes {
    pub const NO_TIME: Self = Self(1);
    pub const OUTLASTS: Self = Self(2);
    pub const LISTED_ELSEWHERE: Self = Self(4);
    pub const NO_LOCATION: Self = Self(8);
    pub const NO_BORDERS: Self = Self(16);
    pub const NESTING: Self = Self(32);

    #[inline]
    pub fn add(&mut self, note: Self) {
        self.0 |= note.0;
    }

    #[inline]
    pub fn has(self, note: Self) -> bool {
        self.0 & note.0 != 0
    }

    /// Those about regions, if there are any.
    #[inline]
    pub fn regional(self) -> Option<Self> {
        let regional = self.0 & (Self::NO_LOCATION.0 | Self::NO_BORDERS.0 | Self::NESTING.0);
        (regional != 0).then_some(Self(regional))
    }
}

impl Finding {
    /// How many of a certificate's services a detail lists.
    pub const HELD: usize = 8;

    #[inline]
    pub fn judgement(&self) -> (Verdict, Option<Reason>) {
        use Finding::*;
        let reason = match self {
            NotV2x | UnknownLink(_) | NotSigned | BareCertificate(..) => {
                return (Verdict::Unsigned, None);
            }
            Passed {
                top: Top::Anchor(_),
                ..
            } => return (Verdict::Accepted, None),
            Passed { .. } => return (Verdict::Untrusted, Some(Reason::UnknownIssuer)),

            Shed { .. } => Reason::DeadlineMissed,
            Damaged { .. } | Malformed { .. } | BornExpired { live: false, .. } => {
                Reason::Malformed
            }
            Encrypted | Unsupported(_) | UnsupportedCertificate(_) | UnsuitableIssuer(_) => {
                Reason::Unsupported
            }
            UnknownDigest { .. } | SelfSigned => Reason::UnknownSigner,
            UnknownIssuer { .. } => Reason::UnknownIssuer,
            BadSignature(_) => Reason::BadSignature,
            NotYetValid { .. } => Reason::CertificateNotYetValid,
            CertificateExpired { .. } => Reason::CertificateExpired,
            Denied { .. } => Reason::PermissionDenied,
            Outside(_) => Reason::OutsideRegion,
            Chain(flaw) => flaw.reason(),
            Expired { .. } | BornExpired { live: true, .. } => Reason::Expired,
            Stale { .. } => Reason::Stale,
            Future { .. } => Reason::Future,
            Replay => Reason::Replay,
            Undecided(_) => Reason::RegionUndecidable,
        };
        let verdict = match reason {
            Reason::DeadlineMissed
            | Reason::Unsupported
            | Reason::UnknownSigner
            | Reason::UnknownIssuer
            | Reason::RegionUndecidable => Verdict::Unverifiable,
            _ => Verdict::Rejected,
        };
        (verdict, Some(reason))
    }

    /// Why `time` is outside `validity`, if it is. It counts microseconds as a [`Time64`] does.
    #[inline]
    pub fn out_of_date(
        Validity { start, end }: Validity,
        time: i128,
        at_arrival: bool,
    ) -> Option<Self> {
        if time < start.0.into() {
            let by = micros(i128::from(start.0) - time);
            Some(Self::NotYetValid {
                start,
                by,
                at_arrival,
            })
        } else if time >= end.0.into() {
            let by = micros(time - i128::from(end.0));
            Some(Self::CertificateExpired {
                end,
                by,
                at_arrival,
            })
        } else {
            None
        }
    }
}

/// The size of a difference between two times.
#[inline]
pub fn micros(difference: i128) -> u64 {
    difference.unsigned_abs().try_into().unwrap_or(u64::MAX)
}
