//! The payloads of ETSI TS 102 941's trust lists and revocation lists.

use crate::Identity;
use crate::v3::{decode_certificate, encode, id8};

/// The service of a trust list.
pub const CTL_PSID: u64 = 624;
/// The service of a revocation list.
pub const CRL_PSID: u64 = 622;
/// Where every authority is said to be.
pub const URL: &str = "https://pki.example/";

/// A revocation list of these certificates. The times are Time32s.
pub fn crl(this_update: u32, next_update: u32, revoked: &[&Identity]) -> Vec<u8> {
    let entries = revoked.iter().map(|it| id8(it.hashed_id8())).collect();
    data(asn1::Content::Crl(asn1::Crl {
        version: 1.into(),
        this_update,
        next_update,
        entries,
    }))
}

/// A trust list: full, number 0 and never overdue, unless told otherwise.
#[derive(Clone, Debug)]
#[must_use]
pub struct Ctl {
    of_roots: bool,
    list: asn1::Ctl,
}

impl Ctl {
    /// A trust list manager's list, the ECTL.
    pub fn of_roots() -> Self {
        let list = asn1::Ctl {
            version: 1.into(),
            next_update: u32::MAX,
            is_full: true,
            sequence: 0,
            commands: Vec::new(),
        };
        Self {
            of_roots: true,
            list,
        }
    }

    /// A root's list.
    pub fn of_authorities() -> Self {
        Self {
            of_roots: false,
            ..Self::of_roots()
        }
    }

    /// Makes it the full list of this number.
    pub fn full(mut self, sequence: u8) -> Self {
        (self.list.is_full, self.list.sequence) = (true, sequence);
        self
    }

    /// Makes it the delta list of this number.
    pub fn delta(mut self, sequence: u8) -> Self {
        (self.list.is_full, self.list.sequence) = (false, sequence);
        self
    }

    /// Sets when its successor is due, as a Time32.
    pub fn next_update(mut self, time32: u32) -> Self {
        self.list.next_update = time32;
        self
    }

    /// Adds a root, perhaps with the certificate that links it to its predecessor.
    pub fn root(self, root: &Identity, link: Option<&Identity>) -> Self {
        let (certificate, link) = (certificate(root), link.map(certificate));
        self.add(asn1::Entry::Root(asn1::Root { certificate, link }))
    }

    /// Adds a trust list manager.
    pub fn manager(self, manager: &Identity, link: Option<&Identity>) -> Self {
        let (certificate, link) = (certificate(manager), link.map(certificate));
        self.add(asn1::Entry::Manager(asn1::Manager {
            certificate,
            link,
            url: url(URL),
        }))
    }

    /// Adds an enrolment authority, perhaps with a second URL for stations.
    pub fn enrolment(self, authority: &Identity, for_stations: Option<&str>) -> Self {
        self.add(asn1::Entry::Enrolment(asn1::Enrolment {
            certificate: certificate(authority),
            url: url(URL),
            for_stations: for_stations.map(url),
        }))
    }

    /// Adds an authorization authority.
    pub fn authorization(self, authority: &Identity) -> Self {
        let certificate = certificate(authority);
        self.add(asn1::Entry::Authorization(asn1::Authorization {
            certificate,
            url: url(URL),
        }))
    }

    /// Adds a distribution centre for this authority's lists.
    pub fn centre(self, at: &str, serves: &Identity) -> Self {
        let serves = vec![id8(serves.hashed_id8())];
        self.add(asn1::Entry::Centre(asn1::Centre {
            url: url(at),
            serves,
        }))
    }

    /// Deletes an authority.
    pub fn delete(self, authority: &Identity) -> Self {
        let id = id8(authority.hashed_id8());
        self.push(asn1::Command::Delete(asn1::Deletion::Certificate(id)))
    }

    /// Deletes a distribution centre.
    pub fn delete_centre(self, at: &str) -> Self {
        self.push(asn1::Command::Delete(asn1::Deletion::Centre(url(at))))
    }

    /// The `EtsiTs102941Data`.
    pub fn payload(&self) -> Vec<u8> {
        let list = self.list.clone();
        data(if self.of_roots {
            asn1::Content::OfRoots(list)
        } else {
            asn1::Content::OfAuthorities(list)
        })
    }

    /// The list as a message that carries its signer's certificate.
    pub fn signed_by(&self, signer: &Identity) -> Vec<u8> {
        signer.list(CTL_PSID, &self.payload()).sign()
    }

    fn add(self, entry: asn1::Entry) -> Self {
        self.push(asn1::Command::Add(Box::new(entry)))
    }

    fn push(mut self, command: asn1::Command) -> Self {
        self.list.commands.push(command);
        self
    }
}

fn data(content: asn1::Content) -> Vec<u8> {
    // The version is constrained to 1 here, and so takes one byte and no length.
    [vec![1], encode(&content)].concat()
}

fn certificate(holder: &Identity) -> rasn_its::ieee1609dot2::Certificate {
    decode_certificate(holder.certificate())
}

fn url(text: &str) -> rasn::types::Ia5String {
    text.try_into().expect("a URL is ASCII")
}

/// `rasn-its` lacks these types, so they are declared here for `rasn` to encode.
mod asn1 {
    use rasn::prelude::*;
    use rasn_its::ieee1609dot2::Certificate;
    use rasn_its::ieee1609dot2::base_types::HashedId8;

    #[derive(AsnType, Encode)]
    #[rasn(choice)]
    pub enum Content {
        #[rasn(tag(context, 4))]
        Crl(Crl),
        #[rasn(tag(context, 5))]
        OfRoots(Ctl),
        #[rasn(tag(context, 6))]
        OfAuthorities(Ctl),
    }

    #[derive(AsnType, Encode)]
    #[rasn(automatic_tags)]
    #[non_exhaustive]
    pub struct Crl {
        pub version: Integer,
        pub this_update: u32,
        pub next_update: u32,
        pub entries: Vec<HashedId8>,
    }

    #[derive(AsnType, Encode, Clone, Debug)]
    #[rasn(automatic_tags)]
    #[non_exhaustive]
    pub struct Ctl {
        pub version: Integer,
        pub next_update: u32,
        pub is_full: bool,
        pub sequence: u8,
        pub commands: Vec<Command>,
    }

    #[derive(AsnType, Encode, Clone, Debug)]
    #[rasn(choice, automatic_tags)]
    pub enum Command {
        Add(Box<Entry>),
        Delete(Deletion),
    }

    #[derive(AsnType, Encode, Clone, Debug)]
    #[rasn(choice, automatic_tags)]
    pub enum Entry {
        Root(Root),
        Enrolment(Enrolment),
        Authorization(Authorization),
        Centre(Centre),
        Manager(Manager),
    }

    #[derive(AsnType, Encode, Clone, Debug)]
    #[rasn(choice, automatic_tags)]
    pub enum Deletion {
        Certificate(HashedId8),
        Centre(Ia5String),
    }

    #[derive(AsnType, Encode, Clone, Debug)]
    #[rasn(automatic_tags)]
    pub struct Root {
        pub certificate: Certificate,
        pub link: Option<Certificate>,
    }

    #[derive(AsnType, Encode, Clone, Debug)]
    #[rasn(automatic_tags)]
    pub struct Enrolment {
        pub certificate: Certificate,
        pub url: Ia5String,
        pub for_stations: Option<Ia5String>,
    }

    #[derive(AsnType, Encode, Clone, Debug)]
    #[rasn(automatic_tags)]
    pub struct Authorization {
        pub certificate: Certificate,
        pub url: Ia5String,
    }

    #[derive(AsnType, Encode, Clone, Debug)]
    #[rasn(automatic_tags)]
    pub struct Centre {
        pub url: Ia5String,
        pub serves: Vec<HashedId8>,
    }

    #[derive(AsnType, Encode, Clone, Debug)]
    #[rasn(automatic_tags)]
    pub struct Manager {
        pub certificate: Certificate,
        pub link: Option<Certificate>,
        pub url: Ia5String,
    }
}
