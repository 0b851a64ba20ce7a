//! A certificate's permissions.

use crate::error::Result;
use crate::reader::{Field, Reader};
use crate::{Grant, Permission, PermissionRange, Psid, Ssp, SspRange, Subjects, Unsupported};

/// A `PsidSsp`.
#[inline(always)]
pub(super) fn permission<'a>(r: &mut Reader<'a, '_>) -> Result<Permission<'a>> {
    let has_ssp = r.preamble(1, "appPermissions")? != 0;
    let psid = Psid(r.integer("psid")?);
    let ssp = match has_ssp.then(|| r.choice("ssp")).transpose()? {
        None => Ssp::Absent,
        Some(0) => Ssp::Opaque(r.octets("opaque")?),
        Some(1) => Ssp::Bitmap(r.open("bitmapSsp", |r| r.octets("bitmapSsp"))?),
        Some(other) => unknown(r, other, "ssp").map(|()| Ssp::Unknown)?,
    };
    Ok(Permission { psid, ssp })
}

/// A `PsidGroupPermissions`.
pub(super) fn grant<'a>(r: &mut Reader<'a, '_>, field: Field) -> Result<Grant<'a>> {
    const MIN_CHAIN_LENGTH: u8 = 0x80;
    const CHAIN_LENGTH_RANGE: u8 = 0x40;
    const EE_TYPE: u8 = 0x20;
    const APP: u8 = 0x80;
    const ENROL: u8 = 0x40;

    let present = r.preamble(3, field)?;
    let subjects = match r.choice("subjectPermissions")? {
        0 => Subjects::Explicit(r.list("explicit", permission_range)?),
        1 => Subjects::All,
        other => unknown(r, other, "subjectPermissions").map(|()| Subjects::Unknown)?,
    };
    let mut length = |bit: u8, field, default| match present & bit {
        0 => Ok(default),
        _ => r.signed_integer(field),
    };
    let min_chain_length = length(MIN_CHAIN_LENGTH, "minChainLength", 1)?;
    let chain_length_range = length(CHAIN_LENGTH_RANGE, "chainLengthRange", 0)?;
    // Older modules make the default an empty set, but real chains depend on `app`.
    let ee_type = match present & EE_TYPE {
        0 => APP,
        _ => r.u8("eeType")?,
    };
    Ok(Grant {
        subjects,
        min_chain_length,
        chain_length_range,
        app: ee_type & APP != 0,
        enrol: ee_type & ENROL != 0,
    })
}

fn permission_range<'a>(r: &mut Reader<'a, '_>) -> Result<PermissionRange<'a>> {
    let has_range = r.preamble(1, "explicit")? != 0;
    let psid = Psid(r.integer("psid")?);
    let range = match has_range.then(|| r.choice("sspRange")).transpose()? {
        None | Some(1) => SspRange::All,
        Some(0) => SspRange::Opaque(r.list("opaque", |r| r.octets("opaque"))?),
        Some(2) => r.open("bitmapSspRange", |r| {
            let (value, mask) = (r.octets("sspValue")?, r.octets("sspBitmask")?);
            Ok(SspRange::Bitmap { value, mask })
        })?,
        Some(other) => unknown(r, other, "sspRange").map(|()| SspRange::Unknown)?,
    };
    Ok(PermissionRange { psid, range })
}

#[cold]
fn unknown(r: &mut Reader, index: u8, field: Field) -> Result<()> {
    r.note(Unsupported::Permissions(index));
    r.opaque(field, index.into())
}
