//! The structure of a certificate's region.
//!
//! Coordinates are not checked: real certificates have latitudes out of range.

use crate::Unsupported;
use crate::error::Result;
use crate::reader::{Field, Reader};

const TWO_D_LOCATION: usize = 8;

/// A `GeographicRegion`.
pub(super) fn region(r: &mut Reader) -> Result<()> {
    match r.choice("region")? {
        0 => r.skip(TWO_D_LOCATION + 2, "circularRegion"),
        1 => r.fixed_list(2 * TWO_D_LOCATION, "rectangularRegion"),
        2 => r.fixed_list(TWO_D_LOCATION, "polygonalRegion"),
        3 => r.list("identifiedRegion", identified_region),
        other => unknown(r, other, "region"),
    }
}

fn identified_region(r: &mut Reader) -> Result<()> {
    let kind = r.choice("identifiedRegion")?;
    if kind > 2 {
        return unknown(r, kind, "identifiedRegion");
    }
    r.skip(2, "countryOnly")?;
    match kind {
        0 => Ok(()),
        1 => r.fixed_list(1, "regions"),
        _ => r.list("regionAndSubregions", |r| {
            r.skip(1, "region")?;
            r.fixed_list(2, "subregions")
        }),
    }
}

#[cold]
fn unknown(r: &mut Reader, index: u8, field: Field) -> Result<()> {
    r.note(Unsupported::Region(index));
    r.octets(field).map(drop)
}
