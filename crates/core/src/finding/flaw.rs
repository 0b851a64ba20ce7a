//! What can be wrong with a chain of certificates.

use std::fmt::{self, Display};

use roadseal_dot2::{HashedId8, Psid, Time64, Unsupported};

use super::Fault;
use super::words::span;
use crate::Reason;
use crate::permissions::Refusal;
use crate::trust::{MAX_CHAIN, MAX_SCOPE_BYTES};

/// A fault in one link of a chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// The certificate at fault.
    pub subject: HashedId8,
    /// The one above that it offends against. It is the subject itself if there is none.
    pub issuer: HashedId8,
    pub kind: FlawKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FlawKind {
    Unsupported(Unsupported),
    TooLarge(usize),
    /// The issuer has no key that can check it.
    Unchecked,

    Signature(Fault),

    TooLong,
    NoAuthority,
    ZeroChainLength,
    IllegalRegion(&'static str),
    StartsEarly {
        issuers: Time64,
        by: u64,
    },
    EndsLate {
        issuers: Time64,
        by: u64,
    },
    /// `to_issue` if it is among the subject's issuing permissions. `None` is every service.
    NotGranted {
        psid: Option<Psid>,
        to_issue: bool,
        refusal: Refusal,
    },
    Region,

    /// The issuer is the list's signer.
    Revoked {
        issued: Time64,
        by_linkage: bool,
    },
}

impl Flaw {
    pub fn reason(&self) -> Reason {
        use FlawKind::*;
        match self.kind {
            Unsupported(_) | TooLarge(_) | Unchecked => Reason::Unsupported,
            Signature(_) => Reason::BadCertificateSignature,
            TooLong | NoAuthority | ZeroChainLength | IllegalRegion(_) => Reason::ChainInconsistent,
            StartsEarly { .. } | EndsLate { .. } | NotGranted { .. } | Region => {
                Reason::ChainInconsistent
            }
            Revoked { .. } => Reason::Revoked,
        }
    }
}

impl Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use FlawKind::*;
        let Self {
            subject,
            issuer,
            kind,
        } = self;
        write!(f, "certificate {subject} ")?;
        match kind {
            Unsupported(what) => write!(f, "has {what}, and cannot be checked"),
            TooLarge(bytes) => write!(
                f,
                "signs {bytes} bytes, and at most {MAX_SCOPE_BYTES} can be checked"
            ),
            Unchecked => write!(
                f,
                "cannot be checked, as the key of its issuer {issuer} cannot be used"
            ),
            Signature(Fault::Mismatch(_)) if subject == issuer => {
                f.write_str("is not signed by its own key, or was altered")
            }
            Signature(Fault::Mismatch(_)) => {
                write!(f, "is not signed by its issuer {issuer}, or was altered")
            }
            Signature(fault) => {
                write!(f, "has no good signature from its issuer {issuer}: {fault}")
            }
            TooLong => write!(f, "has a chain of more than {MAX_CHAIN} certificates"),
            NoAuthority => write!(f, "comes from {issuer}, which may not issue certificates"),
            ZeroChainLength => f.write_str("has a minChainLength below 1, which makes it invalid"),
            IllegalRegion(defect) => write!(f, "is invalid: its region {defect}"),
            StartsEarly { issuers, by } => {
                write!(
                    f,
                    "starts {} before its issuer {issuer}, which is valid from {}",
                    span(*by),
                    issuers.utc()
                )
            }
            EndsLate { issuers, by } => {
                write!(
                    f,
                    "ends {} after its issuer {issuer}, which expires at {}",
                    span(*by),
                    issuers.utc()
                )
            }
            NotGranted {
                psid,
                to_issue,
                refusal,
            } => {
                f.write_str(if *to_issue { "may issue " } else { "permits " })?;
                match psid {
                    Some(psid) => psid.label().fmt(f)?,
                    None => f.write_str("every service")?,
                }
                write!(f, ", but authority {issuer} {refusal}")
            }
            Region => write!(
                f,
                "has a region that reaches outside that of authority {issuer}"
            ),
            Revoked { issued, by_linkage } => write!(
                f,
                "is revoked by its {} in the list of {} from {issuer}",
                if *by_linkage { "linkage value" } else { "hash" },
                issued.utc(),
            ),
        }
    }
}
