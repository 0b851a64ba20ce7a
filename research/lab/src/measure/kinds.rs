//! What kind of scheme a measurement is of, and what that scheme really secures.

use roadseal_schemes::{SUFFICIENT_BITS, Secures};
use serde::{Deserialize, Serialize};

use super::{Measurement, Origin};

/// What an accepted message is known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// Its sender's.
    Signature,
    /// The same, even against a quantum computer.
    PostQuantum,
    /// Its sender's, once the next packet has brought the key.
    Delayed,
    /// Some member's of a group.
    GroupKey,
    /// Nothing certain: the scheme has under 112 bits, or claims no level.
    Weak,
}

/// A group of rows in a table. They are in the table's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Family {
    Yours,
    Standard,
    Curve,
    PostQuantum,
    Pairing,
    Scra,
    Mac,
}

impl Class {
    /// Every class.
    pub const ALL: [Self; 5] = [
        Self::Signature,
        Self::PostQuantum,
        Self::Delayed,
        Self::GroupKey,
        Self::Weak,
    ];

    /// Whether someone other than the sender may be able to make a message that is accepted.
    pub fn is_forgeable(self) -> bool {
        matches!(self, Self::GroupKey | Self::Weak)
    }

    /// For a legend.
    pub fn words(self) -> &'static str {
        match self {
            Self::Signature => "proves the sender",
            Self::PostQuantum => "proves it, post-quantum",
            Self::Delayed => "proves it 100 ms late",
            Self::GroupKey => "any member can forge",
            Self::Weak => "too weak, or no level claimed",
        }
    }
}

impl From<Secures> for Class {
    fn from(secures: Secures) -> Self {
        match secures {
            Secures::Signature => Self::Signature,
            Secures::PostQuantum => Self::PostQuantum,
            Secures::GroupKey => Self::GroupKey,
            _ => Self::Weak,
        }
    }
}

impl Family {
    /// For a heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Yours => "Yours",
            Self::Standard => "IEEE 1609.2 on P-256",
            Self::Curve => "Elliptic curves",
            Self::PostQuantum => "Post-quantum",
            Self::Pairing => "Pairings",
            Self::Scra => "SCRA",
            Self::Mac => "MACs",
        }
    }
}

impl Measurement {
    /// What a message that the scheme accepts is known to be.
    pub fn class(&self) -> Class {
        let claimed = match self.built_in_name() {
            Some("hash-chain" | "2flip") => Class::GroupKey,
            Some("tesla" | "tesla-mac") => Class::Delayed,
            Some("ml-dsa-44" | "ml-dsa-65" | "fn-dsa-512") => Class::PostQuantum,
            Some(_) => Class::Signature,
            // A row that was added by hand may claim nothing.
            None => self.secures.unwrap_or(Class::Weak),
        };
        let is_weak = self.security_bits.is_none_or(|bits| bits < SUFFICIENT_BITS);
        if is_weak && claimed != Class::GroupKey {
            Class::Weak
        } else {
            claimed
        }
    }

    /// Whether a verdict waits for the sender's next packet, however weak the scheme is.
    pub fn waits_for_key(&self) -> bool {
        self.class() == Class::Delayed || self.secures == Some(Class::Delayed)
    }

    /// Its group in a table.
    pub fn family(&self) -> Family {
        match (self.built_in_name(), self.class()) {
            (None, _) => Family::Yours,
            (Some(name), _) if name.starts_with("1609.2") => Family::Standard,
            (Some(name), _) if name.starts_with("scra") => Family::Scra,
            (_, Class::PostQuantum) => Family::PostQuantum,
            (_, Class::Delayed | Class::GroupKey) => Family::Mac,
            _ if self.curve().is_some() => Family::Pairing,
            _ => Family::Curve,
        }
    }

    /// The class and its conditions, in words.
    pub fn security(&self) -> String {
        let claims_nothing = self.secures.is_none() || self.security_bits.is_none();
        if self.origin != Origin::BuiltIn && self.class() == Class::Weak && claims_nothing {
            return "Its author claims no security".into();
        }
        let level =
            (self.security_bits).map_or("no level claimed".into(), |bits| format!("{bits} bits"));
        let words = match (self.built_in_name().unwrap_or_default(), self.class()) {
            ("2flip", _) => {
                "Group key: any member can forge any sender. A stand-in, with no level claimed"
                    .into()
            }
            (_, Class::GroupKey) => {
                format!("Group key: any member can forge any sender. Against outsiders, {level}")
            }
            ("tesla-mac", _) => format!(
                "Proves the sender, 100 ms late, if clocks agree. No evidence for others. {level}"
            ),
            (_, Class::Delayed) => {
                format!("Proves the sender, 100 ms late, if clocks agree. {level}")
            }
            ("ecdsa:secp256k1", _) => {
                format!("Signs files only, and was not timed on a road. {level}")
            }
            ("fn-dsa-512", _) => format!("Provisional post-quantum signature, {level}"),
            (_, Class::PostQuantum) => format!("Post-quantum signature, {level}"),
            (name, _) if name.starts_with("scra-ntru") => {
                "Experimental signature, with no proof".into()
            }
            (name, _) if name.starts_with("scra-pass") => {
                "None claimed: for benchmarks only".into()
            }
            (name, _) if name.starts_with("scra") => {
                format!("Signature, {level} while a table keeps to its budget. Unreviewed")
            }
            (name, _) if name.starts_with("1609.2") => format!("Certified signature, {level}"),
            (_, Class::Weak) => format!("Too weak for use: {level}"),
            _ if self.constant_time || self.origin == Origin::Supplied => {
                format!("Signature, {level}")
            }
            _ => format!("Signature, {level}. Signing time can leak the key"),
        };
        match self.origin {
            Origin::BuiltIn => words,
            _ => format!(
                "As its author claims: {}{}",
                words[..1].to_lowercase(),
                &words[1..]
            ),
        }
    }
}
