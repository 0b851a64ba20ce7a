//! The structure of a certificate's permissions.

use crate::Unsupported;
use crate::error::Result;
use crate::reader::{Field, Reader};

/// A `SequenceOfPsidSsp`.
#[inline(always)]
pub(super) fn app_permissions(r: &mut Reader) -> Result<()> {
    r.list("appPermissions", |r| {
        let has_ssp = r.preamble(1, "appPermissions")? != 0;
        r.integer("psid")?;
        if !has_ssp {
            return Ok(());
        }
        match r.choice("ssp")? {
            0 => r.octets("opaque").map(drop),
            1 => r.open("bitmapSsp", |r| r.octets("bitmapSsp").map(drop)),
            other => unknown(r, other, "ssp"),
        }
    })
}

/// A `SequenceOfPsidGroupPermissions`.
pub(super) fn group_permissions(r: &mut Reader, field: Field) -> Result<()> {
    const MIN_CHAIN_LENGTH: u8 = 0x80;
    const CHAIN_LENGTH_RANGE: u8 = 0x40;
    const EE_TYPE: u8 = 0x20;

    r.list(field, |r| {
        let present = r.preamble(3, field)?;
        match r.choice("subjectPermissions")? {
            0 => r.list("explicit", psid_ssp_range)?,
            1 => {}
            other => unknown(r, other, "subjectPermissions")?,
        }
        if present & MIN_CHAIN_LENGTH != 0 {
            r.integer("minChainLength")?;
        }
        if present & CHAIN_LENGTH_RANGE != 0 {
            r.integer("chainLengthRange")?;
        }
        if present & EE_TYPE != 0 {
            r.skip(1, "eeType")?;
        }
        Ok(())
    })
}

fn psid_ssp_range(r: &mut Reader) -> Result<()> {
    let has_range = r.preamble(1, "explicit")? != 0;
    r.integer("psid")?;
    if !has_range {
        return Ok(());
    }
    match r.choice("sspRange")? {
        0 => r.list("opaque", |r| r.octets("opaque").map(drop)),
        1 => Ok(()),
        2 => r.open("bitmapSspRange", |r| {
            r.octets("sspValue")?;
            r.octets("sspBitmask").map(drop)
        }),
        other => unknown(r, other, "sspRange"),
    }
}

#[cold]
fn unknown(r: &mut Reader, index: u8, field: Field) -> Result<()> {
    r.note(Unsupported::Permissions(index));
    r.octets(field).map(drop)
}
