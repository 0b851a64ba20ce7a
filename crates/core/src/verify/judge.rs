//! The last stage: the rules for a message whose signature is good, in the order of their reasons.
//! It takes the messages in input order, since each can change the verdicts of later ones.

use roadseal_dot2::{Position, Psid, Time64};

use super::read::{Claim, Piece, Who};
use super::replay::Replays;
use crate::finding::{Finding, Notes, Outside, Top, micros};
use crate::profile::certificate_interval;
use crate::region::{self, Inside};
use crate::store::{Entry, Handle, Key, Store};
use crate::trust::{self, Revocations};
use crate::{Departure, Limits, Reason, Record, Security, SignerKind};

/// The rules that a user chooses.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// Whether messages are judged as a receiver would when they arrive, and within what limits.
    pub realtime: Option<Limits>,
    /// Whether a region that cannot be checked fails a message.
    pub strict_regions: bool,
}

pub struct Judge<'a> {
    pub policy: &'a Policy,
    pub store: &'a mut Store,
    pub revocations: &'a mut Revocations,
    pub replays: &'a mut Replays,
}

impl Judge<'_> {
    pub fn conclude(&mut self, piece: &mut Piece) {
        let (first, in_order) = (piece.first, self.policy.realtime.is_some());
        let known_by = |place: usize| {
            if in_order {
                first + place as u64
            } else {
                u64::MAX
            }
        };
        let mut bare = piece.bare.iter().peekable();
        // A standing that is kept must not rest on a certificate that an earlier input lacks.
        for claim in piece.claims.iter().map(Some).chain([None]) {
            let before =
                |(place, _): &&(usize, Who)| claim.is_none_or(|claim| *place < claim.record);
            while let Some(&(place, Who::Stored(handle))) = bare.next_if(before) {
                piece.records[place].finding = self.certificate(handle, known_by(place));
            }
            if let Some(claim) = claim {
                let record = &mut piece.records[claim.record];
                note_cadence(&mut self.store[claim.handle()], record);
                let (Ok(finding) | Err(finding)) =
                    self.message(claim, record, known_by(claim.record));
                record.finding = finding;
            }
        }
    }

    /// The finding is `Ok` if no rule is broken.
    #[inline]
    fn message(
        &mut self,
        claim: &Claim,
        record: &mut Record,
        known_by: u64,
    ) -> Result<Finding, Finding> {
        let signer = claim.handle();
        let standing = trust::as_signer(self.store, self.revocations, signer, known_by);
        let (top, mut notes, is_genuine) = (standing.top, standing.notes, standing.is_genuine());
        let (flaw, regional_links) = (standing.signer_flaw().cloned(), standing.regional_links());
        let limits = self.policy.realtime.as_ref();

        let born_expired = (record.generation_time.zip(claim.expiry_time))
            .and_then(|(generated, expiry)| generated.0.checked_sub(expiry.0));
        if let (Some(by), None) = (born_expired, limits) {
            return Err(Finding::BornExpired { by, live: false });
        }
        if let Some(flaw) = flaw
            .as_ref()
            .filter(|flaw| flaw.reason() == Reason::Unsupported)
        {
            return Err(Finding::Chain(flaw.clone()));
        }

        let entry = &mut self.store[signer];
        let validity = entry.credential.validity;
        let out_of_date = match (record.generation_time, claim.arrival) {
            (Some(time), _) => Finding::out_of_date(validity, time.0.into(), false),
            (None, Some(arrival)) => {
                Finding::out_of_date(validity, Time64(0).age_at(arrival), true)
            }
            (None, None) => {
                notes.add(Notes::NO_TIME);
                None
            }
        };
        out_of_date.map_or(Ok(()), Err)?;
        if claim
            .expiry_time
            .is_some_and(|expiry| expiry > validity.end)
        {
            notes.add(Notes::OUTLASTS);
            record.departures.add(Departure::OutlastsCertificate, true);
        }
        permit(entry, record.psid)?;
        if regional_links > 0 {
            notes.add(self.locate(claim.position, signer, regional_links, is_genuine)?);
        }
        if let Some(flaw) = flaw {
            self.set_proven(signer, false);
            return Err(Finding::Chain(flaw));
        }

        let is_anchored = matches!(top, Top::Anchor(_));
        if let (Some(limits), Some(arrival)) = (limits, claim.arrival) {
            if let Some(by) = born_expired {
                return Err(Finding::BornExpired { by, live: true });
            }
            let life = freshness(claim, record, arrival, limits)?;
            let forgotten = &mut self.store.losses.forgotten;
            if !self
                .replays
                .admit(claim.digest.hash(), is_anchored, arrival, life, forgotten)
            {
                return Err(Finding::Replay);
            }
        }
        if let Some(regional) = notes.regional().filter(|_| self.policy.strict_regions) {
            return Err(Finding::Undecided(regional));
        }
        if self.store[signer].is_proven != is_anchored {
            self.set_proven(signer, is_anchored);
        }
        Ok(Finding::Passed { top, notes })
    }

    /// The issuers' keys come in jobs too, and deserve their tables as much.
    #[cold]
    fn set_proven(&mut self, signer: Handle, is_proven: bool) {
        let mut next = Some(signer);
        while let Some(handle) = next.filter(|&handle| self.store[handle].is_proven != is_proven) {
            self.store[handle].is_proven = is_proven;
            self.store[handle].credential.key.set_anchored(is_proven);
            next = self.store.chain(handle).nth(1).filter(|_| is_proven);
        }
    }

    /// Checks a position against the regions among the first `links` certificates of a chain. The
    /// nearest decides; the others matter only where it is not known to lie inside them.
    fn locate(
        &self,
        position: Option<Position>,
        signer: Handle,
        links: usize,
        is_genuine: bool,
    ) -> Result<Notes, Finding> {
        let Some(position) = position.filter(|position| position.is_known()) else {
            return Ok(Notes::NO_LOCATION);
        };
        let mut nearest = None;
        for entry in self
            .store
            .chain(signer)
            .take(links)
            .map(|handle| &self.store[handle])
        {
            let Some(region) = entry.credential.certificate().scope().region else {
                continue;
            };
            let is_affordable = is_genuine || nearest.is_none() && region::is_simple(&region);
            let inside = if is_affordable {
                region::contains(&region, position)
            } else {
                Inside::Undecidable
            };
            if inside == Inside::No {
                let by =
                    (100.0 * region::distance(&region, position).unwrap_or(0.0)).round() as u64;
                return Err(Finding::Outside(Box::new(Outside {
                    position,
                    holder: entry.id(),
                    by,
                })));
            }
            if *nearest.get_or_insert(inside) == Inside::Yes {
                break;
            }
        }
        Ok(if nearest == Some(Inside::Yes) {
            Notes::default()
        } else {
            Notes::NO_BORDERS
        })
    }

    /// What can be said of a certificate that comes with no message.
    #[cold]
    fn certificate(&mut self, handle: Handle, known_by: u64) -> Finding {
        let entry = &self.store[handle];
        let id = entry.id();
        // An implicit one proves nothing until a message verifies under it.
        let is_explicit = matches!(entry.credential.key, Key::Explicit(_));
        let finding = is_explicit
            .then(|| trust::standing(self.store, self.revocations, handle, known_by).finding());
        Finding::BareCertificate(id, finding.map(Box::new))
    }
}

#[inline]
fn permit(signer: &mut Entry, psid: Option<Psid>) -> Result<(), Finding> {
    if psid.is_none() || signer.permitted != psid {
        let held = signer
            .credential
            .certificate()
            .scope()
            .app
            .map(|permission| permission.psid);
        let times = held.clone().filter(|held| Some(*held) == psid).count();
        if times != 1 {
            let times = times.try_into().unwrap_or(u8::MAX);
            return Err(Finding::Denied {
                psid,
                times,
                held: held.take(Finding::HELD + 1).collect(),
            });
        }
        signer.permitted = psid;
    }
    Ok(())
}

/// For how many more microseconds the message would pass the rules of time.
#[inline]
fn freshness(
    claim: &Claim,
    record: &Record,
    arrival: i64,
    limits: &Limits,
) -> Result<u64, Finding> {
    let (max_age, max_future) = limits.of(record.psid);
    let age = record
        .generation_time
        .map_or(0, |time| time.age_at(arrival));
    let life = match claim.expiry_time.map(|expiry| expiry.age_at(arrival)) {
        Some(over @ 1..) => return Err(Finding::Expired { by: micros(over) }),
        Some(left) => micros(left),
        None if age > max_age.into() => {
            return Err(Finding::Stale {
                age: micros(age),
                limit: max_age,
            });
        }
        // With no time in it, a message never grows old.
        None if record.generation_time.is_none() => u64::MAX,
        None => micros(i128::from(max_age) - age),
    };
    if -age > max_future.into() {
        return Err(Finding::Future {
            ahead: micros(age),
            limit: max_future,
        });
    }
    Ok(life)
}

#[inline]
fn note_cadence(signer: &mut Entry, record: &mut Record) {
    let Some(time) = record.generation_time else {
        return;
    };
    if record.signer_kind == Some(SignerKind::Certificate) {
        signer.attached = signer.attached.max(Some(time));
    } else if let (Some(last), Some(interval)) =
        (signer.attached, certificate_interval(record.psid))
    {
        let is_late = record.security == Security::V3 && time.0.saturating_sub(last.0) > interval;
        record.departures.add(Departure::CertificateLate, is_late);
    }
}
