//! What a certificate can be made to allow, and its encoding by `rasn-its`.

use rasn::types::{FixedBitString, OctetString};
use rasn_its::ieee1609dot2::{self as dot2, base_types as base};

pub use base::Duration;

/// Latitude and longitude, in 10⁻⁷ degree.
pub type Position = (i32, i32);

/// What a holder may say in one service.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ssp {
    /// The field is left out.
    Absent,
    /// A string that is granted whole.
    Opaque(Vec<u8>),
    /// Bits that are granted one by one.
    Bitmap(Vec<u8>),
}

/// The [`Ssp`] values that an authority may issue in one service.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SspRange {
    /// The field is left out.
    Absent,
    /// Any.
    All,
    /// These strings.
    Opaque(Vec<Vec<u8>>),
    /// A value, and the mask of its fixed bits.
    Bitmap(Vec<u8>, Vec<u8>),
}

/// A `PsidGroupPermissions`, with the standard's defaults unless told otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Grant {
    /// `None` stands for `all`.
    pub(crate) services: Option<Vec<(u64, SspRange)>>,
    lengths: (i64, i64),
    ee_type: u8,
}

impl Grant {
    /// The bit of `eeType` for certificates that sign messages.
    pub const APP: u8 = 0x80;
    /// The bit for enrolment credentials.
    pub const ENROL: u8 = 0x40;

    /// For every service that no other grant names.
    pub fn all() -> Self {
        Self {
            services: None,
            lengths: (1, 0),
            ee_type: Self::APP,
        }
    }

    /// For these services.
    pub fn of(services: impl IntoIterator<Item = (u64, SspRange)>) -> Self {
        let services = Some(services.into_iter().collect());
        Self {
            services,
            ..Self::all()
        }
    }

    /// Sets `minChainLength` and `chainLengthRange`.
    pub fn lengths(mut self, least: i64, range: i64) -> Self {
        self.lengths = (least, range);
        self
    }

    /// Sets `eeType`.
    pub fn ee_type(mut self, bits: u8) -> Self {
        self.ee_type = bits;
        self
    }

    pub(crate) fn encode(&self) -> dot2::PsidGroupPermissions {
        let mut ee_type = FixedBitString::<8>::ZERO;
        ee_type.as_raw_mut_slice()[0] = self.ee_type;
        dot2::PsidGroupPermissions {
            subject_permissions: match &self.services {
                None => dot2::SubjectPermissions::All(()),
                Some(services) => dot2::SubjectPermissions::Explicit(each(services, range)),
            },
            min_chain_length: self.lengths.0.into(),
            chain_length_range: self.lengths.1.into(),
            ee_type: dot2::EndEntityType(ee_type),
        }
    }
}

/// Where a certificate may be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Region {
    /// A centre, and a radius in metres.
    Circle(Position, u16),
    /// North-west and south-east corners.
    Rectangles(Vec<[Position; 2]>),
    /// Corners.
    Polygon(Vec<Position>),
    /// Countries and their parts.
    Identified(Vec<Area>),
}

/// A country by its UN number, or parts of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Area {
    /// All of it.
    Country(u16),
    /// These regions.
    Regions(u16, Vec<u8>),
    /// These subregions of these regions.
    Subregions(u16, Vec<(u8, Vec<u16>)>),
}

impl Region {
    pub(crate) fn encode(&self) -> base::GeographicRegion {
        use base::GeographicRegion as Wire;
        match self {
            &Self::Circle(centre, radius) => Wire::CircularRegion(base::CircularRegion {
                center: position(centre),
                radius,
            }),
            Self::Rectangles(all) => Wire::RectangularRegion(each(all, |corners| {
                let [north_west, south_east] = corners.map(position);
                base::RectangularRegion {
                    north_west,
                    south_east,
                }
            })),
            Self::Polygon(all) => Wire::PolygonalRegion(each(all, |&corner| position(corner))),
            Self::Identified(all) => Wire::IdentifiedRegion(each(all, area)),
        }
    }
}

pub(crate) fn permission((psid, ssp): &(u64, Ssp)) -> base::PsidSsp {
    use base::ServiceSpecificPermissions as Wire;
    base::PsidSsp {
        psid: base::Psid((*psid).into()),
        ssp: match ssp {
            Ssp::Absent => None,
            Ssp::Opaque(bytes) => Some(Wire::Opaque(octets(bytes))),
            Ssp::Bitmap(bytes) => Some(Wire::BitmapSsp(base::BitmapSsp(octets(bytes)))),
        },
    }
}

pub(crate) fn position((latitude, longitude): Position) -> base::TwoDLocation {
    // Its constructor refuses the value for "unknown", which its decoder takes.
    let latitude = rasn::coer::decode(&latitude.to_be_bytes()).expect("a latitude is in range");
    base::TwoDLocation {
        latitude: base::Latitude(latitude),
        longitude: base::Longitude(base::OneEightyDegreeInt(longitude)),
    }
}

/// One of the many types that wrap a SEQUENCE OF.
pub(crate) fn each<T, U, List: From<Vec<U>>>(items: &[T], encode: impl Fn(&T) -> U) -> List {
    items.iter().map(encode).collect::<Vec<_>>().into()
}

fn range((psid, range): &(u64, SspRange)) -> base::PsidSspRange {
    use base::SspRange as Wire;
    base::PsidSspRange {
        psid: base::Psid((*psid).into()),
        ssp_range: match range {
            SspRange::Absent => None,
            SspRange::All => Some(Wire::All(())),
            SspRange::Opaque(all) => Some(Wire::Opaque(each(all, |one| octets(one)))),
            SspRange::Bitmap(value, mask) => Some(Wire::BitmapSspRange(base::BitmapSspRange {
                ssp_value: octets(value),
                ssp_bitmask: octets(mask),
            })),
        },
    }
}

fn area(area: &Area) -> base::IdentifiedRegion {
    use base::{IdentifiedRegion as Wire, UnCountryId};
    match area {
        Area::Country(country) => Wire::CountryOnly(UnCountryId(*country)),
        Area::Regions(country, regions) => Wire::CountryAndRegions(base::CountryAndRegions {
            country_only: UnCountryId(*country),
            regions: regions.clone().into(),
        }),
        Area::Subregions(country, all) => Wire::CountryAndSubregions(base::CountryAndSubregions {
            country_only: UnCountryId(*country),
            region_and_subregions: each(all, |(region, subregions)| base::RegionAndSubregions {
                region: *region,
                subregions: subregions.clone().into(),
            }),
        }),
    }
}

fn octets(bytes: &[u8]) -> OctetString {
    bytes.to_vec().into()
}
