//! Certificates and their holders.

use crate::keys::KeyPair;
use crate::{Curve, Form, MessageBuilder, Point, START_UNIX_MICROS, legacy, time64, v3};

/// A Time32: the day before [`START_UNIX_MICROS`].
pub(crate) const VALIDITY_START: u32 = (time64(START_UNIX_MICROS) / 1_000_000 - 86_400) as u32;

/// A source of identities. The same seed and the same calls give the same bytes.
#[derive(Clone, Debug)]
pub struct Pki {
    seed: u64,
    issued: u64,
}

impl Pki {
    /// Starts from a seed.
    pub fn new(seed: u64) -> Self {
        Self { seed, issued: 0 }
    }

    /// A self-signed root, valid for five years.
    pub fn root(&mut self, curve: Curve) -> CertificateBuilder<'static> {
        self.builder(Role::Root, None, curve)
    }

    /// An authority that issues tickets, valid for a year.
    pub fn authority<'a>(&mut self, issuer: &'a Identity, curve: Curve) -> CertificateBuilder<'a> {
        self.builder(Role::Authority, Some(issuer), curve)
    }

    /// An end entity that may sign BSMs, CAMs and DENMs, valid for a week.
    pub fn ticket<'a>(&mut self, issuer: &'a Identity, curve: Curve) -> CertificateBuilder<'a> {
        self.builder(Role::Ticket, Some(issuer), curve)
    }

    fn builder<'a>(
        &mut self,
        role: Role,
        issuer: Option<&'a Identity>,
        curve: Curve,
    ) -> CertificateBuilder<'a> {
        self.issued += 1;
        let seed = [self.seed.to_be_bytes(), self.issued.to_be_bytes()];
        CertificateBuilder {
            role,
            issuer,
            key: KeyPair::from_seed(curve, seed.as_flattened()),
            name: role.name().map(String::from),
            key_form: Form::Compressed,
            encryption_key: None,
            r_form: Form::XOnly,
            is_implicit: false,
            is_legacy: issuer.is_some_and(|issuer| issuer.is_legacy),
        }
    }
}

/// A certificate to be made: explicit and canonical unless told otherwise.
#[derive(Clone, Debug)]
#[must_use]
pub struct CertificateBuilder<'a> {
    pub(crate) role: Role,
    pub(crate) issuer: Option<&'a Identity>,
    pub(crate) key: KeyPair,
    pub(crate) name: Option<String>,
    pub(crate) key_form: Form,
    pub(crate) encryption_key: Option<Form>,
    pub(crate) r_form: Form,
    pub(crate) is_implicit: bool,
    is_legacy: bool,
}

impl CertificateBuilder<'_> {
    /// Names the holder.
    pub fn name(mut self, name: &str) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Sends the key or reconstruction value in this form.
    pub fn key_form(mut self, form: Form) -> Self {
        self.key_form = form;
        self
    }

    /// Adds an encryption key, sent in this form.
    pub fn encryption_key(mut self, form: Form) -> Self {
        self.encryption_key = Some(form);
        self
    }

    /// Sends the R of the issuer's signature in this form.
    pub fn r_form(mut self, form: Form) -> Self {
        self.r_form = form;
        self
    }

    /// Makes it implicit (ECQV). Its issuer must be on the same 256-bit curve.
    pub fn implicit(mut self) -> Self {
        self.is_implicit = true;
        self
    }

    /// Writes it, what it issues and what it signs in TS 103 097 v1.2.1, which
    /// knows only P-256.
    pub fn legacy(mut self) -> Self {
        self.is_legacy = true;
        self
    }

    /// Issues the certificate.
    pub fn build(self) -> Identity {
        let certificate = if self.is_legacy {
            legacy::certificate(&self)
        } else {
            v3::certificate(&self)
        };
        let key = match self.issuer {
            Some(issuer) if self.is_implicit => {
                let signer = issuer.canonical_certificate();
                let digest = self.key.curve.digest(&certificate.to_be_signed, signer);
                self.key.reconstruct(&digest, &issuer.key)
            }
            _ => self.key,
        };
        let mut chain = vec![certificate];
        chain.extend(self.issuer.iter().flat_map(|issuer| issuer.chain.clone()));
        Identity {
            key,
            chain,
            is_legacy: self.is_legacy,
        }
    }

    /// The key that signs the certificate.
    pub(crate) fn issuer_key(&self) -> &KeyPair {
        self.issuer.map_or(&self.key, |issuer| &issuer.key)
    }
}

/// A certificate and its private key.
#[derive(Clone, Debug)]
pub struct Identity {
    pub(crate) key: KeyPair,
    /// Every certificate, from this one up to the root.
    pub(crate) chain: Vec<Encoded>,
    pub(crate) is_legacy: bool,
}

impl Identity {
    /// Starts a message under this certificate.
    pub fn message(&self) -> MessageBuilder<'_> {
        MessageBuilder::new(self)
    }

    /// The certificate as it is sent.
    pub fn certificate(&self) -> &[u8] {
        &self.chain[0].sent
    }

    /// The certificate as it is hashed.
    pub fn canonical_certificate(&self) -> &[u8] {
        &self.chain[0].canonical
    }

    /// The part of the certificate that its issuer signs, in canonical form.
    pub fn to_be_signed(&self) -> &[u8] {
        &self.chain[0].to_be_signed
    }

    /// The certificate's id.
    pub fn hashed_id8(&self) -> [u8; 8] {
        self.key.curve.hashed_id8(self.canonical_certificate())
    }

    /// The curve of the key.
    pub fn curve(&self) -> Curve {
        self.key.curve
    }

    /// The key that verifies its messages: the reconstructed one, if implicit.
    pub fn public_key(&self) -> &Point {
        &self.key.public
    }
}

/// A signed certificate or message.
#[derive(Clone, Debug)]
pub(crate) struct Encoded {
    pub sent: Vec<u8>,
    pub canonical: Vec<u8>,
    /// In canonical form.
    pub to_be_signed: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Root,
    Authority,
    Ticket,
}

impl Role {
    pub const TICKET_PSIDS: [u8; 3] = [32, 36, 37];

    pub fn validity_hours(self) -> u16 {
        match self {
            Self::Root => 5 * 365 * 24,
            Self::Authority => 365 * 24,
            Self::Ticket => 7 * 24,
        }
    }

    fn name(self) -> Option<&'static str> {
        match self {
            Self::Root => Some("roadseal test root"),
            Self::Authority => Some("roadseal test authority"),
            Self::Ticket => None,
        }
    }
}

/// The one encryption key that everything advertises. Nothing is ever encrypted.
pub(crate) fn encryption_point() -> Point {
    KeyPair::from_seed(Curve::NistP256, b"encryption").public
}
