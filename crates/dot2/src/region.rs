//! The region of a certificate, as sent. Its coordinates may be out of range.

use crate::List;
use crate::error::Result;
use crate::reader::Reader;

/// A `GeographicRegion`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region<'a> {
    /// The points within a distance of one.
    Circle {
        /// That point.
        centre: Position,
        /// In metres over the ellipsoid.
        radius: u16,
    },
    /// The union of these.
    Rectangles(List<'a, Rectangle>),
    /// What the geodesics between these corners enclose.
    Polygon(List<'a, Position>),
    /// The union of these countries and parts of countries.
    Identified(List<'a, Area<'a>>),
    /// Another kind, which makes the certificate unsupported.
    Unknown,
}

/// A point of the WGS-84 ellipsoid, in 10⁻⁷ degree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// North of the equator. 900,000,001 means unknown.
    pub latitude: i32,
    /// East of Greenwich. 1,800,000,001 means unknown.
    pub longitude: i32,
}

impl Position {
    /// Whether both coordinates are known and in range.
    pub fn is_known(self) -> bool {
        self.latitude.unsigned_abs() <= 900_000_000
            && self.longitude.unsigned_abs() <= 1_800_000_000
    }

    /// Both wire formats have the same eight bytes.
    pub(crate) fn read(r: &mut Reader) -> Result<Self> {
        Ok(Self {
            latitude: r.u32("latitude")?.cast_signed(),
            longitude: r.u32("longitude")?.cast_signed(),
        })
    }
}

/// What lies between two parallels and two meridians.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rectangle {
    /// One corner.
    pub north_west: Position,
    /// The opposite one. The rectangle runs east to it, across 180° if need be.
    pub south_east: Position,
}

impl Rectangle {
    pub(crate) fn read(r: &mut Reader) -> Result<Self> {
        Ok(Self {
            north_west: Position::read(r)?,
            south_east: Position::read(r)?,
        })
    }
}

/// An `IdentifiedRegion`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area<'a> {
    /// The United Nations' number for the country.
    pub country: u16,
    /// How much of it.
    pub extent: Extent<'a>,
}

/// How much of a country an [`Area`] takes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent<'a> {
    /// All of it.
    Whole,
    /// These regions. In the USA they are states, by their FIPS numbers.
    Regions(List<'a, u8>),
    /// These subregions of these regions. In the USA they are counties.
    Subregions(List<'a, (u8, List<'a, u16>)>),
    /// A part that a legacy certificate names by a number of the country's own.
    Local(u64),
    /// Another kind, which makes the certificate unsupported. The country is then 0.
    Unknown,
}
