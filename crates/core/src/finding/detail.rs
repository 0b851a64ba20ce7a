//! Findings in words.

use std::fmt::{self, Display};

use super::words::{place, span};
use super::{Fault, Finding, Notes, Outside, Shed, Top};

impl Display for Finding {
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
        let event = |at_arrival: &bool| if *at_arrival { "received" } else { "generated" };
        match self {
            Self::NotV2x => f.write_str("not V2X"),
            Self::UnknownLink(link) => write!(f, "link type {link} is not known"),
            Self::NotSigned => f.write_str("V2X with no signature"),
            Self::BareCertificate(id, None) => write!(f, "not a message but certificate {id}"),
            Self::BareCertificate(id, Some(finding)) => {
                write!(f, "not a message but certificate {id}: {finding}")
            }
            Self::Shed { waited, cause } => {
                let cause = match cause {
                    Shed::Late => "its turn would have come after the deadline",
                    Shed::Crowded => "the queue was full",
                };
                write!(f, "shed after {}: {cause}", span(*waited))
            }
            Self::Damaged { damage, cut } => write!(f, "{damage}{}", snapped(cut)),
            Self::Malformed { error, cut } => write!(f, "{error}{}", snapped(cut)),
            Self::BornExpired { by, .. } => {
                write!(
                    f,
                    "its expiry time must follow its generation time, but is {} before it",
                    span(*by)
                )
            }
            Self::Encrypted => f.write_str("the data is encrypted"),
            Self::Unsupported(what) => write!(f, "cannot check a message with {what}"),
            Self::UnsupportedCertificate(what) => {
                write!(f, "cannot check a certificate with {what}")
            }
            Self::UnsuitableIssuer(id) => {
                write!(
                    f,
                    "the certificate is implicit and its issuer {id} has no 256-bit key"
                )
            }
            Self::UnknownDigest { id, dropped } => write!(f, "certificate {id} {}", fate(dropped)),
            Self::SelfSigned => f.write_str("the signer is `self` and has no certificate"),
            Self::UnknownIssuer { id, dropped } => write!(
                f,
                "the certificate is implicit and its issuer {id} {}: add it with --trust",
                fate(dropped)
            ),
            Self::BadSignature(fault) => fault.fmt(f),
            Self::NotYetValid {
                start,
                by,
                at_arrival,
            } => write!(
                f,
                "{} {} before the signer's certificate became valid, at {}: check the sender's clock",
                event(at_arrival),
                span(*by),
                start.utc()
            ),
            Self::CertificateExpired {
                end,
                by,
                at_arrival,
            } => write!(
                f,
                "{} {} after the signer's certificate expired, at {}: the sender needs a new one",
                event(at_arrival),
                span(*by),
                end.utc()
            ),
            Self::Denied { psid: None, .. } => {
                f.write_str("the message names no service, so no permission covers it")
            }
            Self::Denied {
                psid: Some(psid),
                times: 0,
                held,
            } => {
                write!(
                    f,
                    "the signer's certificate does not permit {}; it permits ",
                    psid.label()
                )?;
                for (i, psid) in held.iter().take(Self::HELD).enumerate() {
                    write!(f, "{}{}", if i == 0 { "" } else { ", " }, psid.label())?;
                }
                match held.len() {
                    0 => f.write_str("nothing"),
                    1..=Self::HELD => Ok(()),
                    _ => f.write_str(" and more"),
                }
            }
            Self::Denied {
                psid: Some(psid),
                times,
                ..
            } => write!(
                f,
                "the signer's certificate names {} {times} times, and may name it only once",
                psid.label()
            ),
            Self::Outside(outside) => {
                let Outside {
                    position,
                    holder,
                    by,
                } = **outside;
                let (place, metres) = (place(position), by as f64 / 100.0);
                write!(
                    f,
                    "generated at {place}, {metres} m outside the region of certificate {holder}"
                )
            }
            Self::Chain(flaw) => flaw.fmt(f),
            Self::Expired { by } => write!(f, "arrived {} after its expiry time", span(*by)),
            Self::Stale { age, limit } => write!(
                f,
                "generated {} before it arrived, and the limit is {}: check the clocks, or set --max-age",
                span(*age),
                span(*limit)
            ),
            Self::Future { ahead, limit } => write!(
                f,
                "generated {} after it arrived, and the limit is {}: check the clocks, or set --max-future",
                span(*ahead),
                span(*limit)
            ),
            Self::Replay => f.write_str("the same signed content has arrived before"),
            Self::Undecided(notes) => {
                write!(f, "--strict-regions demands an answer{notes}")
            }
            Self::Passed { top, notes } => {
                top.fmt(f)?;
                notes.fmt(f)
            }
        }
    }
}

impl Display for Top {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Anchor(id) => write!(f, "under anchor {id}"),
            Self::Root(id) => write!(
                f,
                "root {id} is not an anchor: if you trust it then add it with --trust"
            ),
            Self::Missing(id) => write!(f, "issuer {id} is not known: add it with --trust"),
            Self::Broken => f.write_str("the chain cannot be followed"),
        }
    }
}

/// Each note follows a semicolon.
impl Display for Notes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let notes = [
            (
                Self::NO_TIME,
                "with no generation or arrival time, the certificate's validity was not checked",
            ),
            (Self::OUTLASTS, "the message expires after its certificate"),
            (
                Self::LISTED_ELSEWHERE,
                "a revocation list names a certificate of the chain, but is not of its CRACA, series or issuer",
            ),
            (
                Self::NO_LOCATION,
                "the message has no location to check against its certificate's region",
            ),
            (
                Self::NO_BORDERS,
                "the location could not be checked against a region, for want of a map of borders or an anchor",
            ),
            (
                Self::NESTING,
                "it could not be decided whether a region lies in its issuer's",
            ),
        ];
        let mut made = notes.iter().filter(|(note, _)| self.has(*note));
        made.try_for_each(|(_, words)| write!(f, "; {words}"))
    }
}

impl Display for Fault {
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
