//! Findings as the result codes of the two standards.

use roadseal_dot2::Unsupported;

use super::{Finding, FlawKind, Notes, Top};
use crate::permissions::Refusal;
use crate::{EtsiReport, Reason};

impl Finding {
    pub fn ieee_code(&self) -> Option<u8> {
        use Finding::*;
        Some(match self {
            NotV2x | UnknownLink(_) | NotSigned | BareCertificate(..) | Shed { .. } => return None,
            Passed {
                top: Top::Anchor(_),
                ..
            } => 1,
            Damaged { .. } | Malformed { .. } | Encrypted => 3,
            Unsupported(self::Unsupported::ExternalPayload) => 26,
            Unsupported(_) | UnsupportedCertificate(_) | UnsuitableIssuer(_) => 4,
            UnknownDigest { .. } | SelfSigned => 5,
            UnknownIssuer { .. }
            | Passed {
                top: Top::Missing(_) | Top::Broken,
                ..
            } => 8,
            Passed {
                top: Top::Root(_), ..
            } => 9,
            Chain(flaw) => flaw.kind.ieee_code(),
            BadSignature(_) => 16,
            NotYetValid { .. } => 17,
            CertificateExpired {
                at_arrival: false, ..
            } => 18,
            Outside(_) => 21,
            Undecided(notes) if notes.has(Notes::NO_LOCATION) => 22,
            Undecided(notes) if notes.has(Notes::NO_BORDERS) => 21,
            Denied { .. } => 23,
            BornExpired { .. } => 24,
            Stale { .. } => 30,
            Future { .. } => 31,
            Expired { .. } => 32,
            Replay => 34,
            CertificateExpired {
                at_arrival: true, ..
            } => 35,
            Undecided(_) => 36,
        })
    }

    pub fn etsi_report(&self) -> Option<EtsiReport> {
        use EtsiReport::*;
        let reason = match self {
            Self::NotV2x | Self::UnknownLink(_) | Self::BareCertificate(..) => return None,
            Self::NotSigned | Self::Encrypted => return Some(UnsignedMessage),
            Self::SelfSigned | Self::Unsupported(Unsupported::Signer(_)) => {
                return Some(UnsupportedSignerIdentifierType);
            }
            Self::Passed {
                top: Top::Root(_), ..
            } => return Some(InvalidCertificate),
            Self::BornExpired { .. } => return Some(InvalidTimestamp),
            _ => self.judgement().1,
        };
        Some(match reason {
            None => Success,
            Some(Reason::DeadlineMissed) => return None,
            Some(Reason::Malformed | Reason::BadSignature) => FalseSignature,
            Some(Reason::Unsupported) => IncompatibleProtocol,
            Some(Reason::UnknownSigner | Reason::UnknownIssuer) => SignerCertificateNotFound,
            Some(
                Reason::CertificateNotYetValid
                | Reason::CertificateExpired
                | Reason::PermissionDenied
                | Reason::BadCertificateSignature,
            ) => InvalidCertificate,
            Some(Reason::OutsideRegion | Reason::RegionUndecidable) => InvalidMobilityData,
            Some(Reason::ChainInconsistent) => InconsistentChain,
            Some(Reason::Revoked) => RevokedCertificate,
            Some(Reason::Expired | Reason::Stale | Reason::Future) => InvalidTimestamp,
            Some(Reason::Replay) => DuplicateMessage,
        })
    }
}

impl FlawKind {
    fn ieee_code(&self) -> u8 {
        use FlawKind::*;
        match self {
            Unsupported(_) | TooLarge(_) | Unchecked => 4,
            TooLong
            | ZeroChainLength
            | NotGranted {
                refusal: Refusal::ChainLength { .. },
                ..
            } => 10,
            Revoked { .. } => 11,
            EndsLate { .. } => 13,
            StartsEarly { .. } => 14,
            NoAuthority | NotGranted { .. } => 15,
            Signature(_) => 16,
            IllegalRegion(_) | Region => 36,
        }
    }
}
