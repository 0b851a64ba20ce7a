//! What is said about each frame.

use std::fmt;

use roadseal_dot2::{Curve, HashedId8, Psid, Time64};

use crate::finding::Finding;

/// The verdict on one message, its reason, and the header fields that identify the message.
///
/// The header fields are as the sender wrote them: they prove nothing unless the verdict does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub(crate) security: Security,
    pub(crate) psid: Option<Psid>,
    pub(crate) generation_time: Option<Time64>,
    pub(crate) signer_kind: Option<SignerKind>,
    pub(crate) signer_id: Option<HashedId8>,
    pub(crate) curve: Option<Curve>,
    pub(crate) signature: SignatureStatus,
    pub(crate) finding: Finding,
    /// Whether another message follows in the same frame.
    pub(crate) followed: bool,
}

impl Record {
    /// The security format of the message.
    pub fn security(&self) -> Security {
        self.security
    }

    /// The service that a signed message names.
    pub fn psid(&self) -> Option<Psid> {
        self.psid
    }

    /// When the sender says that it made the message.
    pub fn generation_time(&self) -> Option<Time64> {
        self.generation_time
    }

    /// How the message names its signer.
    pub fn signer_kind(&self) -> Option<SignerKind> {
        self.signer_kind
    }

    /// The id of the signer's certificate, whether that was attached or named by digest.
    pub fn signer_id(&self) -> Option<HashedId8> {
        self.signer_id
    }

    /// The curve of the signature.
    pub fn curve(&self) -> Option<Curve> {
        self.curve
    }

    /// What the mathematics alone says. Any known certificate may have supplied the key.
    pub fn signature(&self) -> SignatureStatus {
        self.signature
    }

    /// What a receiver should make of the message.
    pub fn verdict(&self) -> Verdict {
        self.finding.judgement().0
    }

    /// Why the message is not accepted. `None` if it is, or if it is not signed at all.
    pub fn reason(&self) -> Option<Reason> {
        self.finding.judgement().1
    }

    /// The evidence in words, for people. The wording may change between releases.
    pub fn detail(&self) -> impl fmt::Display + '_ {
        fmt::from_fn(|f| {
            write!(f, "{}", self.finding)?;
            f.write_str(if self.followed {
                "; a second message follows and was not checked"
            } else {
                ""
            })
        })
    }

    /// A record with no header fields.
    pub(crate) fn bare(security: Security, signature: SignatureStatus, finding: Finding) -> Self {
        Self {
            security,
            psid: None,
            generation_time: None,
            signer_kind: None,
            signer_id: None,
            curve: None,
            signature,
            finding,
            followed: false,
        }
    }

    /// Notes how the signature fared. The finding stands unless one that comes earlier in the
    /// order of reasons has been made.
    pub(crate) fn conclude(&mut self, signature: SignatureStatus, finding: Finding) {
        self.signature = signature;
        if finding.rank() <= self.finding.rank() {
            self.finding = finding;
        }
    }
}

/// Declares an enum whose variants have the names that the command's records use.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $type {
            /// The name that CSV and JSON records use. It never changes.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

named! {
    /// The security format of a frame.
    Security {
        /// IEEE 1609.2, or ETSI TS 103 097 from v1.3.1 on.
        V3 = "v3",
        /// ETSI TS 103 097 v1.2.1.
        V2 = "v2",
        /// V2X that is neither signed nor encrypted.
        Unsecured = "unsecured",
        /// Not a V2X message, or too damaged to tell.
        Other = "other",
    }
}

named! {
    /// How a message names its signer.
    SignerKind {
        /// It attaches the certificate.
        Certificate = "certificate",
        /// It gives the certificate's id.
        Digest = "digest",
        /// It is signed with a key that has no certificate yet.
        SelfSigned = "self",
    }
}

named! {
    /// What the mathematics says of a signature.
    SignatureStatus {
        /// It was made with the key of the signer's certificate, over these very bytes.
        Valid = "valid",
        /// It was not.
        Invalid = "invalid",
        /// The key is not known.
        UnknownSigner = "unknown-signer",
        /// The algorithm is not known, or the signed data is encrypted or absent.
        Unsupported = "unsupported",
        /// The frame is damaged.
        Malformed = "malformed",
        /// There is no signature.
        None = "none",
    }
}

named! {
    /// What a receiver should make of a message.
    Verdict {
        /// The signature is good, but nothing ties its certificate to a trust anchor. Anyone
        /// can make such a message.
        Untrusted = "untrusted",
        /// Something that the check needs is missing or unknown.
        Unverifiable = "unverifiable",
        /// A check failed.
        Rejected = "rejected",
        /// There is nothing to check.
        Unsigned = "unsigned",
    }
}

named! {
    /// Why a message is not accepted: the first of these that applies.
    Reason {
        /// The encoding is damaged.
        Malformed = "malformed",
        /// An algorithm or a critical field is not known, or the data is encrypted.
        Unsupported = "unsupported",
        /// The signer is a digest whose certificate was not seen, or is `self`.
        UnknownSigner = "unknown-signer",
        /// With [`Verdict::Unverifiable`], an implicit certificate lacks the issuer that its key
        /// depends on. With [`Verdict::Untrusted`], all else passed.
        UnknownIssuer = "unknown-issuer",
        /// The signature is wrong.
        BadSignature = "bad-signature",
    }
}
