//! The legacy `Certificate`.

use super::keys::{point, public_key, signature};
use crate::error::{Problem, Result};
use crate::limits::MAX_LIST;
use crate::reader::Reader;
use crate::{
    Certificate, CertificateId, HashAlgorithm, HashedId8, Issuer, Key, Time64, Unsupported,
    Validity, Version,
};

pub(crate) fn certificate<'a>(r: &mut Reader<'a, '_>) -> Result<Certificate<'a>> {
    let (start, patches) = (r.rest(), r.patches);
    r.unsupported = None;
    r.version(2, "version")?;
    let issuer = issuer(r)?;
    r.skip(1, "subject_type")?;
    let id = match r.vector("subject_name")? {
        [] => CertificateId::None,
        name => CertificateId::Name(name),
    };
    let key = subject_attributes(r)?;
    let mut validity = Validity {
        start: Time64(0),
        end: Time64(u64::MAX),
    };
    r.entries(MAX_LIST, "validity_restrictions", |r| {
        restriction(r, &mut validity)
    })?;
    let body = r.since(start);
    let signature = signature(r)?;
    let certificate = Certificate {
        version: Version::V2,
        bytes: r.since(start),
        issuer,
        id,
        validity,
        key,
        signature: Some(signature),
        body,
        body_is_canonical: true,
        is_canonical: r.patches == patches,
        unsupported: r.unsupported.or(signature.err()),
    };
    r.found(&certificate);
    Ok(certificate)
}

fn issuer(r: &mut Reader) -> Result<Issuer> {
    let field = "signer_info";
    let hash = HashAlgorithm::Sha256;
    let start = r.rest();
    let kind = r.u8(field)?;
    match kind {
        0 => return Ok(Issuer::SelfSigned { hash }),
        1 => {
            let id = HashedId8(r.array("digest")?);
            return Ok(Issuer::Digest { hash, id });
        }
        // Only a message may embed its signer's certificates.
        2 | 3 => return Err(r.error(start, field, Problem::Tag(kind))),
        // An algorithm and a digest made with it.
        4 => r.skip(1 + 8, field)?,
        _ => r.vector(field).map(drop)?,
    }
    Ok(Issuer::Unsupported(r.note(Unsupported::Issuer(kind))))
}

/// Walks the attributes and returns the verification key among them.
fn subject_attributes<'a>(r: &mut Reader<'a, '_>) -> Result<Key<'a>> {
    let field = "subject_attributes";
    let (mut key, mut implicit) = (None, None);
    let attributes = r.entries(MAX_LIST, field, |r| {
        let start = r.rest();
        match r.u8(field)? {
            0 if key.is_some() => Err(r.error(start, "verification_key", Problem::Repeated)),
            0 => public_key(r, "verification_key").map(|read| key = Some(read)),
            1 => public_key(r, "encryption_key").map(drop),
            2 => r.skip(1, "assurance_level"),
            3 => {
                implicit = Some(Key::Unsupported(Unsupported::LegacyImplicit));
                point(r, "reconstruction_value").map(drop)
            }
            32 => (r.entries(MAX_LIST, "its_aid_list", |r| r.int_x("its_aid").map(drop))).map(drop),
            33 => (r.entries(MAX_LIST, "its_aid_ssp_list", its_aid_ssp)).map(drop),
            _ => r.vector(field).map(drop),
        }
    })?;
    let Some(key) = key.or(implicit) else {
        return Err(r.error(attributes, "verification_key", Problem::Missing));
    };
    if let Key::Unsupported(what) = key {
        r.note(what);
    }
    Ok(key)
}

fn its_aid_ssp(r: &mut Reader) -> Result<()> {
    r.int_x("its_aid")?;
    r.vector("service_specific_permissions").map(drop)
}

/// Every restriction applies, so each one can only narrow `validity`.
fn restriction(r: &mut Reader, validity: &mut Validity) -> Result<()> {
    let field = "validity_restrictions";
    let kind = r.u8(field)?;
    let start = match kind {
        0 => Time64(0),
        1 | 2 => Time64::from_time32(r.u32("start_validity")?),
        3 => return region(r),
        _ => {
            r.note(Unsupported::Restriction(kind));
            return r.vector(field).map(drop);
        }
    };
    let end = match kind {
        2 => Time64(start.0 + duration_in_seconds(r)? * 1_000_000),
        _ => Time64::from_time32(r.u32("end_validity")?),
    };
    validity.start = validity.start.max(start);
    validity.end = validity.end.min(end);
    Ok(())
}

/// Three bits name the unit and thirteen count it. An unknown unit grants no time.
fn duration_in_seconds(r: &mut Reader) -> Result<u64> {
    const UNITS: [u64; 5] = [1, 60, 3_600, 60 * 3_600, 31_556_925];

    let duration = r.u16("duration")?;
    let Some(unit) = UNITS.get(usize::from(duration >> 13)) else {
        r.note(Unsupported::Restriction(2));
        return Ok(0);
    };
    Ok(unit * u64::from(duration & 0x1fff))
}

fn region(r: &mut Reader) -> Result<()> {
    match r.u8("region")? {
        0 => Ok(()),
        1 => r.skip(8 + 2, "circular_region"),
        2 => r.fixed_entries(2 * 8, "rectangular_region"),
        3 => r.fixed_entries(8, "polygonal_region"),
        4 => {
            r.skip(1 + 2, "id_region")?;
            r.int_x("local_region").map(drop)
        }
        other => {
            r.note(Unsupported::Region(other));
            r.vector("region").map(drop)
        }
    }
}
