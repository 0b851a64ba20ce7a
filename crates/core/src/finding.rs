//! The evidence behind a verdict. It is kept as facts, and put into words only when asked.

use std::fmt;

use roadseal_capture::Damage;
use roadseal_dot2::{Curve, HashedId8, Unsupported};

use crate::{Reason, Verdict};

/// Listed in the order of their reasons.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    NotV2x,
    UnknownLink(u32),
    NotSigned,
    BareCertificate(HashedId8),

    /// A container or a layer in front of the message is damaged.
    Damaged {
        damage: Box<Damage>,
        cut: bool,
    },
    Malformed {
        error: Box<roadseal_dot2::Error>,
        cut: bool,
    },

    Encrypted,
    Unsupported(Unsupported),
    UnsupportedCertificate(Unsupported),
    /// An implicit certificate's issuer has no explicit 256-bit key.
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

    /// Nothing is wrong, but nothing is trusted. `issuer` is `None` for a self-signed signer.
    Untrusted {
        issuer: Option<HashedId8>,
    },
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

impl Finding {
    pub fn judgement(&self) -> (Verdict, Option<Reason>) {
        use Finding::*;
        let (verdict, reason) = match self {
            NotV2x | UnknownLink(_) | NotSigned | BareCertificate(_) => {
                return (Verdict::Unsigned, None);
            }
            Damaged { .. } | Malformed { .. } => (Verdict::Rejected, Reason::Malformed),
            Encrypted | Unsupported(_) | UnsupportedCertificate(_) | UnsuitableIssuer(_) => {
                (Verdict::Unverifiable, Reason::Unsupported)
            }
            UnknownDigest { .. } | SelfSigned => (Verdict::Unverifiable, Reason::UnknownSigner),
            UnknownIssuer { .. } => (Verdict::Unverifiable, Reason::UnknownIssuer),
            BadSignature(_) => (Verdict::Rejected, Reason::BadSignature),
            Untrusted { .. } => (Verdict::Untrusted, Reason::UnknownIssuer),
        };
        (verdict, Some(reason))
    }

    /// Of two findings about one message, the one of lower rank is reported.
    pub fn rank(&self) -> impl Ord + use<> {
        let (verdict, reason) = self.judgement();
        (verdict == Verdict::Untrusted, reason)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let snapped = |cut: &bool| {
            if *cut {
                " (the capture's snap length cut this frame)"
            } else {
                ""
            }
        };
        let fate = |dropped: &bool| {
            if *dropped {
                "was dropped from the full store"
            } else {
                "was not seen"
            }
        };
        match self {
            Self::NotV2x => f.write_str("not V2X"),
            Self::UnknownLink(link) => write!(f, "link type {link} is not known"),
            Self::NotSigned => f.write_str("V2X with no signature"),
            Self::BareCertificate(id) => write!(f, "not a message but certificate {id}"),
            Self::Damaged { damage, cut } => write!(f, "{damage}{}", snapped(cut)),
            Self::Malformed { error, cut } => write!(f, "{error}{}", snapped(cut)),
            Self::Encrypted => f.write_str("the data is encrypted"),
            Self::Unsupported(what) => write!(f, "cannot check a message with {what}"),
            Self::UnsupportedCertificate(what) => {
                write!(f, "cannot check a certificate with {what}")
            }
            Self::UnsuitableIssuer(id) => {
                write!(
                    f,
                    "the certificate is implicit and its issuer {id} has no explicit 256-bit key"
                )
            }
            Self::UnknownDigest { id, dropped } => write!(f, "certificate {id} {}", fate(dropped)),
            Self::SelfSigned => f.write_str("the signer is `self` and has no certificate"),
            Self::UnknownIssuer { id, dropped } => {
                write!(
                    f,
                    "the certificate is implicit and its issuer {id} {}",
                    fate(dropped)
                )
            }
            Self::BadSignature(fault) => fault.fmt(f),
            Self::Untrusted { issuer: Some(id) } => {
                write!(f, "trust in issuer {id} was not checked")
            }
            Self::Untrusted { issuer: None } => {
                f.write_str("trust in this self-signed certificate was not checked")
            }
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mismatch(id) => write!(f, "not signed by certificate {id}, or altered"),
            Self::OutOfRange => f.write_str("r or s is zero or not below the order of the curve"),
            Self::BadKey => f.write_str("the certificate's key is not a point on its curve"),
            Self::WrongHash(curve) => {
                write!(f, "hashId names a hash that does not go with {curve}")
            }
            Self::WrongCurve { signature, key } => {
                write!(
                    f,
                    "the signature is on {signature} but the certificate's key is on {key}"
                )
            }
        }
    }
}
