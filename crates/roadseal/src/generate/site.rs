//! Where the road lies: inside the region of the tickets, if they have one.

use roadseal_dot2::{Certificate, Position};
use roadseal_rules::region;
use roadseal_sign::issue::{Period, Subject};

use super::Scenario;
use crate::pki::{Error, Issuer, Pki};

/// The room that is sought on every side of the road's middle, in metres.
const RADII: [u16; 4] = [520, 220, 70, 25];
/// The lanes reach 9 m to each side, and the road's degrees are not quite the ellipsoid's.
const VERGE: u16 = 20;

impl Scenario {
    /// Whether some of the road may lie outside the PKI's region. A receiver that checks payloads
    /// then rejects frames that are labelled `accepted`.
    ///
    /// # Errors
    ///
    /// The PKI's authority cannot issue tickets.
    pub fn leaves_region(&self, pki: &Pki) -> Result<bool, Error> {
        self.check()?;
        Ok(self.sited(&pki.issuer()?)?.is_none())
    }

    /// The same scenario on a road that lies in the tickets' region, if there is room for one.
    pub(super) fn sited(&self, issuer: &Issuer) -> Result<Option<Self>, Error> {
        let Some(area) = &issuer.region else {
            return Ok(Some(self.clone()));
        };
        // The region is read from a certificate, as a receiver will read it.
        let subject = Subject {
            area: Some(area.clone()),
            ..Subject::new(Period::new(0, 1), issuer.services.clone())
        };
        let (trial, _) = issuer.authority.issue(&subject, issuer.curve(), false)?;
        let scope = Certificate::parse(&trial).map_err(Error::new)?.scope();
        let region = scope.region.expect("the subject has an area");

        let [latitude, longitude] = self.origin.map(|it| (it * 1e7).round() as i32);
        let origin = Position {
            latitude,
            longitude,
        };
        let site = |radius| {
            let middle = match region::has_room(&region, origin, radius) {
                true => origin,
                false if self.keep_origin => return None,
                false => region::find_room(&region, radius)?,
            };
            Some(Self {
                origin: [middle.latitude, middle.longitude].map(|it| f64::from(it) / 1e7),
                road_length: 2.0 * f64::from(radius - VERGE),
                ..self.clone()
            })
        };
        Ok(match &self.trace {
            // A trace cannot be shortened.
            Some(trace) => u16::try_from(trace.reach() as u64 + u64::from(VERGE))
                .ok()
                .and_then(site),
            None => RADII.into_iter().find_map(site),
        })
    }
}
