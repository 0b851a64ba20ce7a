//! How research schemes are named on the wire. The format is roadseal's own, and experimental.
//!
//! A key or a signature is the extension alternative 62 of its CHOICE, which holds a format version,
//! a scheme's number and the scheme's own bytes. The views report it as [`Unsupported::Scheme`], so
//! only code that asks for it by the methods here can take it for anything else.

use std::fmt;
use std::sync::OnceLock;

use crate::reader::{Event, Reader};
use crate::{Certificate, Key, Message, Oer, Psid, Unsupported, Version, v3};

/// The last alternative whose tag fits one byte.
pub const ALTERNATIVE: u8 = 62;
const VERSION: u8 = 1;

/// A scheme's number is its place here, from 1. So a new name goes at the end.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "ed25519", "ml-dsa-44", "ml-dsa-65", "fn-dsa-512",
    "bls:bls12-381", "bls:bn-382", "bls:bls12-446", "bls:bn-446",
    "bls:bls12-455", "bls:bls12-638", "bls:bn-638", "bls:bn-256",
    "bb:bls12-381", "bb:bn-382", "bb:bls12-446", "bb:bn-446",
    "bb:bls12-455", "bb:bls12-638", "bb:bn-638", "bb:bn-256",
    "zss:bls12-381", "zss:bn-382", "zss:bls12-446", "zss:bn-446",
    "zss:bls12-455", "zss:bls12-638", "zss:bn-638", "zss:bn-256",
    "bgls:bls12-381", "bgls:bn-382", "bgls:bls12-446", "bgls:bn-446",
    "bgls:bls12-455", "bgls:bls12-638", "bgls:bn-638", "bgls:bn-256",
    "bls-weil",
    "scra-rsa", "scra-rsa:256x1", "scra-rsa:128x2",
    "scra-rsa:64x4", "scra-rsa:16x16",
    "scra-rsa:2048", "scra-rsa:2048:256x1", "scra-rsa:2048:128x2",
    "scra-rsa:2048:64x4", "scra-rsa:2048:16x16",
    "scra-bgls", "scra-bgls:256x1", "scra-bgls:128x2",
    "scra-bgls:64x4", "scra-bgls:16x16",
    "scra-ntru", "scra-ntru:16x16",
    "scra-pass", "scra-pass:16x16",
    "scra-pass:1153", "scra-pass:1153:16x16",
];

/// The numbers from here on are for private use. They name no scheme until a program assigns them.
const FIRST_PRIVATE: u8 = 128;
static PRIVATE_NAMES: [OnceLock<String>; 128] = [const { OnceLock::new() }; _];

/// A research signature scheme, with all its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SchemeId(u8);

/// A key or a signature of a research scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tagged<'a> {
    /// The scheme.
    pub scheme: SchemeId,
    /// In the scheme's own encoding, and not checked.
    pub bytes: &'a [u8],
}

/// A research protocol that authenticates with a MAC. Its packets are the payload of WSMP.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protocol {
    /// The group-key protocol of Abdel Hakeem and others.
    HashChain,
    /// TESLA with a signature on every packet.
    Tesla,
    /// TESLA with none.
    TeslaMac,
    /// The stand-in for 2FLIP.
    TwoFlip,
}

impl SchemeId {
    /// Every scheme that has a number.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=u8::MAX).map(Self).filter(|it| it.known().is_some())
    }

    /// Gives a scheme the next number for private use, for the rest of the process. `None` if no
    /// number is left.
    pub fn assign(name: &str) -> Option<Self> {
        let mut slots = PRIVATE_NAMES.iter().zip(FIRST_PRIVATE..=u8::MAX);
        let (_, number) = slots.find(|(slot, _)| slot.get_or_init(|| name.into()) == name)?;
        Some(Self(number))
    }

    /// The scheme that has exactly this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|it| it.name() == name)
    }

    /// Its name, such as `bls:bls12-381`.
    pub fn name(self) -> &'static str {
        self.known().expect("only a known number is made an id")
    }

    /// Its number on the wire.
    pub fn number(self) -> u8 {
        self.0
    }

    fn known(self) -> Option<&'static str> {
        match self.0.checked_sub(FIRST_PRIVATE) {
            Some(place) => PRIVATE_NAMES[usize::from(place)].get().map(String::as_str),
            None => NAMES.get(usize::from(self.0).checked_sub(1)?).copied(),
        }
    }
}

impl fmt::Display for SchemeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl<'a> Tagged<'a> {
    /// Reads the content of the alternative. `None` if the version or the number is not known.
    pub fn parse(content: &'a [u8]) -> Option<Self> {
        let (&[version, number], bytes) = content.split_first_chunk()?;
        let scheme = SchemeId(number);
        let is_known = version == VERSION && scheme.known().is_some();
        is_known.then_some(Self { scheme, bytes })
    }

    /// What [`Self::parse`] reads in front of the scheme's own bytes.
    pub fn header(self) -> [u8; 2] {
        [VERSION, self.scheme.0]
    }

    /// Appends it as a `PublicVerificationKey` or a `Signature`.
    pub fn write(self, out: &mut Vec<u8>) {
        out.choice(ALTERNATIVE);
        out.octets(&[&self.header(), self.bytes].concat());
    }
}

impl Protocol {
    /// Every protocol.
    pub const ALL: [Self; 4] = [Self::HashChain, Self::Tesla, Self::TeslaMac, Self::TwoFlip];

    /// Its name on the command line and in records.
    pub fn name(self) -> &'static str {
        ["hash-chain", "tesla", "tesla-mac", "2flip"][self as usize]
    }

    /// Its service, among those that the ITS-AID registry leaves for private use: 0x4020 to 0x405f.
    pub fn psid(self) -> Psid {
        Psid(0x4050 + self as u64)
    }

    /// The protocol that has this service.
    #[inline]
    pub fn of(psid: Psid) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.psid() == psid)
    }
}

impl<'a> Message<'a> {
    /// The signature of the signed message in `bytes`, if that is of a research scheme.
    pub fn research_signature(bytes: &'a [u8]) -> Option<Tagged<'a>> {
        // A message ends in its signature. Any other belongs to something nested.
        let mut last = None;
        let mut observer = |event| {
            if let Event::ResearchSignature(signature) = event {
                last = Some(signature);
            }
        };
        let message = v3::message(&mut Reader::observed(bytes, &mut observer), 0).ok()?;
        last.filter(|it| it.bytes.as_ptr_range().end == message.bytes.as_ptr_range().end)
    }
}

impl<'a> Certificate<'a> {
    /// The holder's key, if that is of a research scheme. This reads the certificate again.
    pub fn research_key(&self) -> Option<Tagged<'a>> {
        self.find(|event| match event {
            Event::ResearchKey(key) => Some(key),
            _ => None,
        })
    }

    /// The issuer's signature, likewise.
    pub fn research_signature(&self) -> Option<Tagged<'a>> {
        self.find(|event| match event {
            Event::ResearchSignature(signature) => Some(signature),
            _ => None,
        })
    }

    /// [`Self::unsupported`], for a reader that `knows` some research schemes.
    pub fn unsupported_under(&self, knows: impl Fn(SchemeId) -> bool) -> Option<Unsupported> {
        let first = self.unsupported()?;
        if !matches!(first, Unsupported::Scheme(_)) {
            return Some(first);
        }
        // Only the key, the hash and the signature are read after what was found.
        let key = match self.key {
            Key::Unsupported(what) => Some(what),
            _ => None,
        };
        let readable = self.signature.and_then(Result::ok);
        let hash = (self.issuer.hash()).and_then(|hash| hash.unsupported(readable.as_ref()));
        let rest = [key, hash, self.signature.and_then(Result::err)].into_iter();
        rest.flatten()
            .find(|what| !matches!(what, Unsupported::Scheme(scheme) if knows(*scheme)))
    }

    fn find(&self, pick: impl Fn(Event<'a>) -> Option<Tagged<'a>>) -> Option<Tagged<'a>> {
        if self.version != Version::V3 || self.unsupported().is_none() {
            return None;
        }
        let mut found = None;
        let mut observer = |event| found = found.or(pick(event));
        v3::certificate(&mut Reader::observed(self.bytes, &mut observer)).ok()?;
        found
    }
}
