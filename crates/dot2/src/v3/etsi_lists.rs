//! The lists of ETSI TS 102 941.

use super::certificate::certificate;
use crate::error::{Problem, Result};
use crate::reader::{Field, Reader};
use crate::{Authority, Command, EtsiCrl, HashedId8, Notice, Role, TrustList};

/// An `EtsiTs102941Data` whose content is one of the three lists.
pub(crate) fn etsi_list<'a>(r: &mut Reader<'a, '_>) -> Result<Notice<'a>> {
    const CRL: u8 = 4;
    const MANAGERS_LIST: u8 = 5;

    r.version(1, "version")?;
    let kind = r.choice("content")?;
    r.extensible("content", |r| {
        let start = r.rest();
        let version = r.integer("version")?;
        if version != 1 {
            let version = Problem::Version(version.try_into().unwrap_or(u8::MAX));
            return Err(r.error(start, "version", version));
        }
        Ok(match kind {
            CRL => Notice::EtsiCrl(EtsiCrl {
                this_update: r.time32("thisUpdate")?,
                next_update: r.time32("nextUpdate")?,
                entries: ids(r, "entries")?,
            }),
            _ => Notice::TrustList(TrustList {
                of_roots: kind == MANAGERS_LIST,
                next_update: r.time32("nextUpdate")?,
                is_full: r.u8("isFullCtl")? != 0,
                sequence: r.u8("ctlSequence")?,
                commands: r.long_list("ctlCommands", command)?,
            }),
        })
    })
}

fn command<'a>(r: &mut Reader<'a, '_>) -> Result<Command<'a>> {
    let field = "ctlCommands";
    let action = r.choice(field)?;
    let kind = (action < 2).then(|| r.choice(field)).transpose()?;
    let role = match (action, kind) {
        (0, Some(0)) => Role::Root,
        (0, Some(1)) => Role::Enrolment,
        (0, Some(2)) => Role::Authorization,
        (0, Some(3)) => return Ok(Command::AddCentre(r.octets("url")?, ids(r, "cert")?)),
        (0, Some(4)) => Role::Manager,
        (1, Some(0)) => return Ok(Command::Delete(HashedId8(r.array("cert")?))),
        (1, Some(1)) => return r.octets("dc").map(Command::DeleteCentre),
        _ => return r.octets(field).map(|_| Command::Unknown),
    };
    Ok(Command::Add(Box::new(authority(r, role)?)))
}

fn authority<'a>(r: &mut Reader<'a, '_>, role: Role) -> Result<Authority<'a>> {
    // Each kind of entry but one has a single optional field.
    let has_option = role != Role::Authorization && r.preamble(1, "add")? != 0;
    let own = certificate(r)?;
    let is_linked = has_option && role != Role::Enrolment;
    let link = is_linked.then(|| certificate(r)).transpose()?;
    let urls = match role {
        Role::Root => 0,
        Role::Enrolment if has_option => 2,
        _ => 1,
    };
    Ok(Authority {
        role,
        certificate: own,
        link,
        access_points: (0..urls)
            .map(|_| r.octets("accessPoint"))
            .collect::<Result<_>>()?,
    })
}

fn ids(r: &mut Reader, field: Field) -> Result<Vec<HashedId8>> {
    r.long_list(field, |r| r.array(field).map(HashedId8))
}
