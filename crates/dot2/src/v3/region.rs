//! A certificate's region.
//!
//! Coordinates are not checked: real certificates have latitudes out of range.

use crate::error::Result;
use crate::reader::{Field, Reader};
use crate::{Area, Extent, Position, Rectangle, Region, Unsupported};

const TWO_D_LOCATION: usize = 8;

/// A `GeographicRegion`.
pub(super) fn region<'a>(r: &mut Reader<'a, '_>) -> Result<Region<'a>> {
    Ok(match r.choice("region")? {
        0 => r.within(TWO_D_LOCATION + 2, "circularRegion", |r| {
            let (centre, radius) = (Position::read(r)?, r.u16("radius")?);
            Ok(Region::Circle { centre, radius })
        })?,
        1 => {
            let size = 2 * TWO_D_LOCATION;
            Region::Rectangles(r.fixed_list(size, "rectangularRegion", Rectangle::read)?)
        }
        2 => Region::Polygon(r.fixed_list(TWO_D_LOCATION, "polygonalRegion", Position::read)?),
        3 => Region::Identified(r.list("identifiedRegion", identified_region)?),
        other => unknown(r, other, "region").map(|()| Region::Unknown)?,
    })
}

fn identified_region<'a>(r: &mut Reader<'a, '_>) -> Result<Area<'a>> {
    let kind = r.choice("identifiedRegion")?;
    if kind > 2 {
        unknown(r, kind, "identifiedRegion")?;
        let extent = Extent::Unknown;
        return Ok(Area { country: 0, extent });
    }
    let country = r.u16("countryOnly")?;
    let extent = match kind {
        0 => Extent::Whole,
        1 => Extent::Regions(r.fixed_list(1, "regions", |r| r.u8("regions"))?),
        _ => Extent::Subregions(r.list("regionAndSubregions", |r| {
            let region = r.u8("region")?;
            let subregions = r.fixed_list(2, "subregions", |r| r.u16("subregions"))?;
            Ok((region, subregions))
        })?),
    };
    Ok(Area { country, extent })
}

#[cold]
fn unknown(r: &mut Reader, index: u8, field: Field) -> Result<()> {
    r.note(Unsupported::Region(index));
    r.opaque(field, index.into())
}
