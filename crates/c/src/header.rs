//! What a sender says of a message.

use roadseal::sign::{self, Header, Location, Profile};
use roadseal::{Psid, Time64};

use self::roadseal_profile::*;
use crate::arguments::{known_flags, sized};
use crate::status::{Failure, Result};

/// A flag of a header: `latitude`, `longitude` and `elevation` are set.
pub const ROADSEAL_SIGN_LOCATION: u32 = 1;
/// A flag of a header: the message reports a critical event, and so carries the certificate.
pub const ROADSEAL_SIGN_CRITICAL: u32 = 2;

/// The rules for what a header holds, and for when the certificate is sent in place of its digest.
#[repr(u32)]
pub enum roadseal_profile {
    /// BSM for PSID 32, CAM for 36, DENM for 37, and else generic.
    ROADSEAL_PROFILE_AUTO = 0,
    ROADSEAL_PROFILE_GENERIC = 1,
    ROADSEAL_PROFILE_CAM = 2,
    /// It needs a location.
    ROADSEAL_PROFILE_DENM = 3,
    ROADSEAL_PROFILE_BSM = 4,
}

/// The circumstances of a message. Its profile decides which of them are sent.
#[repr(C)]
pub struct roadseal_header {
    pub struct_size: usize,
    /// The service.
    pub psid: u64,
    /// A Time64, as from roadseal_time64. By default the system's clock is read.
    pub generation_time: u64,
    /// A Time64. Only the generic profile has one. By default there is none.
    pub expiry_time: u64,
    /// ROADSEAL_SIGN_ flags, joined with |.
    pub flags: u32,
    /// A roadseal_profile.
    pub profile: u32,
    /// In tenths of a microdegree. The location is checked against the certificate's region.
    pub latitude: i32,
    pub longitude: i32,
    /// Decimetres above the WGS-84 ellipsoid, from -4096 to 61439.
    pub elevation: i32,
    /// Must be 0.
    pub reserved: u32,
}

/// The wire counts decimetres from −409.6 m.
const ELLIPSOID: i64 = 4096;

/// # Safety
///
/// The pointer is as the crate's contract says.
pub unsafe fn read(name: &str, header: *const roadseal_header) -> Result<Header> {
    // SAFETY: the caller vouches for it.
    let given = unsafe { sized(name, header) }?;
    let all = ROADSEAL_SIGN_LOCATION | ROADSEAL_SIGN_CRITICAL;
    known_flags("the header's flags", given.flags, all)?;
    known_flags("the header's reserved field", given.reserved, 0)?;

    let time = |time| (time != 0).then_some(Time64(time));
    let generated = time(given.generation_time).unwrap_or_else(sign::now);
    let mut header = Header::new(Psid(given.psid), generated);
    header.expiry = time(given.expiry_time);
    header.critical = given.flags & ROADSEAL_SIGN_CRITICAL != 0;
    header.profile = profile(given.profile, header.profile)?;
    header.location = location(given)?;
    Ok(header)
}

fn profile(code: u32, usual: Profile) -> Result<Profile> {
    let profiles = [
        (ROADSEAL_PROFILE_AUTO as u32, usual),
        (ROADSEAL_PROFILE_GENERIC as u32, Profile::Generic),
        (ROADSEAL_PROFILE_CAM as u32, Profile::Cam),
        (ROADSEAL_PROFILE_DENM as u32, Profile::Denm),
        (ROADSEAL_PROFILE_BSM as u32, Profile::Bsm),
    ];
    let unknown = || Failure::argument(format_args!("the header's profile {code} is not known"));
    let found = profiles.into_iter().find(|&(known, _)| known == code);
    Ok(found.ok_or_else(unknown)?.1)
}

fn location(given: &roadseal_header) -> Result<Option<Location>> {
    let (latitude, longitude, elevation) = (given.latitude, given.longitude, given.elevation);
    if given.flags & ROADSEAL_SIGN_LOCATION == 0 {
        // To pass over a location would skip the check of the region.
        let problem = "the header has a location, but not ROADSEAL_SIGN_LOCATION";
        return match (latitude, longitude, elevation) {
            (0, 0, 0) => Ok(None),
            _ => Err(Failure::argument(problem)),
        };
    }
    let elevation = u16::try_from(i64::from(elevation) + ELLIPSOID)
        .map_err(|_| Failure::argument("the header's elevation is out of range"))?;
    Ok(Some(Location {
        latitude,
        longitude,
        elevation,
    }))
}
