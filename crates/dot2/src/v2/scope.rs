//! A legacy certificate's services and region, in the terms of version 3.

use crate::error::Result;
use crate::reader::Reader;
use crate::{
    Area, Extent, Grant, List, Permission, PermissionRange, Position, Psid, Rectangle, Region,
    Scope, Ssp, SspRange, Subjects, Unsupported,
};

const ITS_AID_LIST: u8 = 32;

const AUTHORIZATION_AUTHORITY: u8 = 2;
const ENROLMENT_AUTHORITY: u8 = 3;
const ROOT: u8 = 4;

/// Reads a whole `its_aid_list` or `its_aid_ssp_list` attribute, from its type byte on.
pub(super) fn services<'a>(r: &mut Reader<'a, '_>) -> Result<List<'a, Permission<'a>>> {
    match r.u8("subject_attributes")? {
        ITS_AID_LIST => r.vector_of("its_aid_list", its_aid),
        _ => r.vector_of("its_aid_ssp_list", its_aid_ssp),
    }
}

/// What a holder of this `subject_type` may do, given the bytes that [`services`] has read.
pub(super) fn permissions<'a>(subject_type: u8, attribute: Option<&'a [u8]>) -> Result<Scope<'a>> {
    let mut scope = Scope::default();
    match (subject_type, attribute) {
        // Only a root may leave its services open.
        (ROOT, None) => scope.issue = List::new(&[], 1, |_| Ok(grant(Subjects::All, ROOT))),
        (ROOT, Some(bytes)) => scope.issue = List::new(bytes, 1, listed::<ROOT>),
        (AUTHORIZATION_AUTHORITY, Some(bytes)) => {
            scope.issue = List::new(bytes, 1, listed::<AUTHORIZATION_AUTHORITY>);
        }
        (ENROLMENT_AUTHORITY, Some(bytes)) => {
            scope.issue = List::new(bytes, 1, listed::<ENROLMENT_AUTHORITY>);
        }
        // An enrolment credential only asks for tickets.
        (0, Some(bytes)) => scope.request = List::new(bytes, 1, listed::<AUTHORIZATION_AUTHORITY>),
        (_, Some(bytes)) => scope.app = services(&mut Reader::new(bytes))?,
        (_, None) => {}
    }
    Ok(scope)
}

/// A `GeographicRegion`, of which one kind sets no limit.
pub(super) fn region<'a>(r: &mut Reader<'a, '_>) -> Result<Option<Region<'a>>> {
    Ok(Some(match r.u8("region")? {
        0 => return Ok(None),
        1 => r.within(8 + 2, "circular_region", |r| {
            let (centre, radius) = (Position::read(r)?, r.u16("radius")?);
            Ok(Region::Circle { centre, radius })
        })?,
        2 => Region::Rectangles(r.fixed_entries(2 * 8, "rectangular_region", Rectangle::read)?),
        3 => Region::Polygon(r.fixed_entries(8, "polygonal_region", Position::read)?),
        4 => {
            let start = r.rest();
            area(r)?;
            Region::Identified(List::new(r.since(start), 1, area))
        }
        other => {
            r.note(Unsupported::Region(other));
            r.opaque_vector("region", other).map(|()| Region::Unknown)?
        }
    }))
}

fn area<'a>(r: &mut Reader<'a, '_>) -> Result<Area<'a>> {
    // The dictionary is ISO 3166-1 or the UN's, which number countries alike.
    let [_dictionary, country @ ..] = r.array::<3>("id_region")?;
    let extent = match r.int_x("local_region")? {
        0 => Extent::Whole,
        local => Extent::Local(local),
    };
    let country = u16::from_be_bytes(country);
    Ok(Area { country, extent })
}

fn listed<'a, const SUBJECT_TYPE: u8>(r: &mut Reader<'a, '_>) -> Result<Grant<'a>> {
    let ranges = match r.u8("subject_attributes")? {
        ITS_AID_LIST => r.vector_of("its_aid_list", |r| its_aid(r).map(with_any_ssp)),
        _ => r.vector_of("its_aid_ssp_list", |r| its_aid_ssp(r).map(with_any_ssp)),
    }?;
    Ok(grant(Subjects::Explicit(ranges), SUBJECT_TYPE))
}

fn grant(subjects: Subjects, subject_type: u8) -> Grant {
    Grant {
        subjects,
        min_chain_length: 1,
        chain_length_range: if subject_type == ROOT { -1 } else { 0 },
        app: subject_type != ENROLMENT_AUTHORITY,
        enrol: subject_type != AUTHORIZATION_AUTHORITY,
    }
}

fn with_any_ssp(Permission { psid, .. }: Permission) -> PermissionRange {
    let range = SspRange::All;
    PermissionRange { psid, range }
}

fn its_aid<'a>(r: &mut Reader<'a, '_>) -> Result<Permission<'a>> {
    let (psid, ssp) = (Psid(r.int_x("its_aid")?), Ssp::Absent);
    Ok(Permission { psid, ssp })
}

fn its_aid_ssp<'a>(r: &mut Reader<'a, '_>) -> Result<Permission<'a>> {
    let psid = Psid(r.int_x("its_aid")?);
    let ssp = Ssp::Opaque(r.vector("service_specific_permissions")?);
    Ok(Permission { psid, ssp })
}
