//! From the certificates and lists that a user gives, in any order, to anchors and revocations.

use std::collections::BTreeMap;

use roadseal_capture::UnixTime;
use roadseal_dot2::{
    Certificate, Content, HashedId8, Message, Notice, Payload, Psid, Revoked, Signed, Time64,
};
use roadseal_ecdsa::Workers;

use super::complaint::{Complaint, Kind};
use super::trust_list::{self, Issue};
use super::{Revocations, Standing, standing};
use crate::Verifier;
use crate::finding::{Finding, micros};
use crate::store::{Credential, Handle, Key, Origin};

const TRUST_LIST: Psid = Psid(624);

/// An item of trust material, encoded.
#[derive(Clone, Copy, Debug)]
pub enum Material<'a> {
    /// An anchor if it is self-signed, and otherwise a link of some chain.
    Certificate(&'a [u8]),
    /// An anchor, whoever issued it.
    Pinned(&'a [u8]),
    /// A signed trust list or revocation list.
    List(&'a [u8]),
}

struct List<'a> {
    item: usize,
    message: &'a [u8],
    psid: Option<Psid>,
    generated: Option<Time64>,
    notice: Notice<'a>,
}

struct Loader<'a, W> {
    verifier: &'a mut Verifier,
    workers: &'a W,
    now: UnixTime,
    /// The certificates that were given or listed, each with its item.
    given: Vec<(usize, Handle)>,
    /// The signers of the lists of roots that were used, likewise.
    managers: Vec<(usize, Handle)>,
    complaints: Vec<Complaint>,
}

impl Verifier {
    /// Replaces the trust material. `now` serves only to tell which lists are overdue.
    pub fn trust(
        &mut self,
        material: &[Material],
        now: UnixTime,
        workers: &impl Workers,
    ) -> Vec<Complaint> {
        let losses = self.take_losses();
        // The lists of roots whose managers have turned out to be revoked.
        let mut disowned = Vec::<Complaint>::new();
        loop {
            self.store.withdraw();
            self.store.news.clear();
            (self.revocations, self.anchors) = (Revocations::default(), 0);
            let mut loader = Loader {
                verifier: self,
                workers,
                now,
                given: Vec::new(),
                managers: Vec::new(),
                complaints: disowned.clone(),
            };
            let mut lists = loader.read(material);
            lists.retain(|list| disowned.iter().all(|complaint| complaint.item != list.item));
            let is_trust_list = |list: &&List| matches!(list.notice, Notice::TrustList(_));
            let (trust_lists, revocation_lists): (Vec<_>, Vec<_>) =
                lists.iter().partition(is_trust_list);
            loader.apply_trust_lists(trust_lists);
            loader.apply_revocation_lists(&revocation_lists);
            let revoked = loader.lists_of_revoked_managers();
            if revoked.is_empty() {
                let complaints = loader.finish();
                self.store.losses = losses;
                return complaints;
            }
            disowned.extend(revoked);
        }
    }
}

impl<W: Workers> Loader<'_, W> {
    /// Takes in the certificates, and returns the lists.
    fn read<'m>(&mut self, material: &[Material<'m>]) -> Vec<List<'m>> {
        let (mut lists, mut candidates) = (Vec::new(), Vec::new());
        for (item, material) in material.iter().enumerate() {
            let read = match *material {
                Material::List(message) => {
                    self.read_list(item, message).map(|list| lists.push(list))
                }
                Material::Certificate(bytes) => Certificate::parse(bytes)
                    .map_err(Kind::Damaged)
                    .map(|it| candidates.push(self.give(item, &it))),
                Material::Pinned(bytes) => Certificate::parse(bytes)
                    .map_err(Kind::Damaged)
                    .and_then(|it| self.pin(item, &it)),
            };
            read.unwrap_or_else(|kind| self.complain(item, kind));
        }
        self.anchor_roots(&candidates);
        lists
    }

    fn read_list<'m>(&mut self, item: usize, message: &'m [u8]) -> Result<List<'m>, Kind> {
        let Content::Signed(
            signed @ Signed {
                payload: Payload::Data(payload),
                ..
            },
        ) = Message::parse(message).map_err(Kind::Damaged)?.content
        else {
            return Err(Kind::NoList);
        };
        let notice = Notice::parse(payload).map_err(|error| match signed.psid {
            Some(psid) if Notice::PSIDS.contains(&psid) => {
                Kind::DamagedList(error.shifted(payload.as_ptr().addr() - message.as_ptr().addr()))
            }
            _ => Kind::NoList,
        })?;
        // What a list attaches is no anchor, but may be the link to its own signer or another's.
        signed.for_each_certificate(|certificate| {
            _ = self.verifier.store.give(credential(&certificate))
        });
        Ok(List {
            item,
            message,
            psid: signed.psid,
            generated: signed.generation_time,
            notice,
        })
    }

    fn give(&mut self, item: usize, certificate: &Certificate) -> Handle {
        let handle = self.verifier.store.give(credential(certificate));
        self.given.push((item, handle));
        handle
    }

    fn pin(&mut self, item: usize, certificate: &Certificate) -> Result<(), Kind> {
        let handle = self.give(item, certificate);
        let entry = &self.verifier.store[handle];
        if !matches!(entry.credential.key, Key::Explicit(_)) {
            return Err(Kind::ImplicitPin(entry.id()));
        }
        self.anchor(handle);
        Ok(())
    }

    /// Makes anchors of those that are signed with their own keys.
    fn anchor_roots(&mut self, candidates: &[Handle]) {
        self.verifier.check_links(candidates, self.workers);
        for &handle in candidates {
            let link = self.verifier.store[handle].link;
            if link.is_some_and(|link| link.issuer == handle && link.proof == Some(Ok(()))) {
                self.anchor(handle);
            }
        }
        self.verifier.store.forget_standings();
    }

    fn anchor(&mut self, handle: Handle) {
        let origin = std::mem::replace(&mut self.verifier.store[handle].origin, Origin::Anchor);
        self.verifier.anchors += usize::from(origin != Origin::Anchor);
    }

    /// One list can bring the signer of another, so this goes on until a round adds nothing. All
    /// the lists of a signer become usable in the same round.
    fn apply_trust_lists(&mut self, mut waiting: Vec<&List>) {
        loop {
            let (mut by_signer, mut refused) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
            for list in waiting {
                let Notice::TrustList(contents) = &list.notice else {
                    continue;
                };
                match self.lister(list, contents.of_roots) {
                    Ok((signer, ssp)) => {
                        let issue = Issue {
                            item: list.item,
                            generated: list.generated,
                            list: contents,
                        };
                        by_signer
                            .entry((signer, contents.of_roots, ssp))
                            .or_default()
                            .push(issue);
                    }
                    Err(kind) => refused.push((list, kind)),
                }
            }
            if by_signer.is_empty() {
                return refused
                    .into_iter()
                    .for_each(|(list, kind)| self.complain(list.item, kind));
            }
            waiting = refused.into_iter().map(|(list, _)| list).collect();
            for ((_, of_roots, ssp), issues) in by_signer {
                let (authorities, last) =
                    trust_list::merge(&issues, &ssp, |item, kind| self.complain(item, kind));
                let mut handles: Vec<_> = authorities
                    .iter()
                    .map(|(item, it)| self.give(*item, &it.certificate))
                    .collect();
                handles.retain(|_| of_roots);
                self.anchor_roots(&handles);
                last.into_iter()
                    .for_each(|last| self.check_due(last.item, last.list.next_update));
            }
        }
    }

    /// The signer of a trust list that may be used, and its permissions for such lists.
    fn lister(&mut self, list: &List, of_roots: bool) -> Result<(HashedId8, Vec<u8>), Kind> {
        let signer = self.trusted_signer(list)?;
        let entry = &self.verifier.store[signer];
        let refused = |why| Kind::Unauthorised(entry.id(), why);
        if let Some(finding) = list
            .generated
            .and_then(|time| Finding::out_of_date(entry.credential.validity, time.0.into(), false))
        {
            return Err(Kind::Unverified(finding));
        }
        // Or else any authority that may issue every service could appoint a manager.
        if of_roots && entry.origin != Origin::Anchor {
            return Err(refused("is not an anchor, as a trust list manager must be"));
        }
        if list.psid != Some(TRUST_LIST) {
            return Err(refused(
                "sent it under another service than that of trust lists",
            ));
        }
        let permission = entry
            .credential
            .certificate()
            .scope()
            .app
            .find(|it| it.psid == TRUST_LIST);
        let ssp = permission
            .ok_or_else(|| refused("may not sign trust lists"))?
            .ssp
            .bytes();
        self.managers
            .extend(of_roots.then_some((list.item, signer)));
        Ok((entry.id(), ssp.unwrap_or_default().to_vec()))
    }

    fn lists_of_revoked_managers(&mut self) -> Vec<Complaint> {
        let managers = std::mem::take(&mut self.managers).into_iter();
        let complaints = managers.filter_map(|(item, manager)| {
            let standing = self.standing(manager);
            let kind = Kind::Unverified(standing.finding());
            (!standing.is_trusted()).then_some(Complaint { item, kind })
        });
        complaints.collect()
    }

    /// All signers are judged before any list applies, so that their order does not matter.
    fn apply_revocation_lists(&mut self, lists: &[&List]) {
        let signers: Vec<_> = lists.iter().map(|list| self.revoker(list)).collect();
        // Only the newest of a series can be overdue.
        let mut due = BTreeMap::new();
        for (list, signer) in lists.iter().zip(signers) {
            let revocations = &mut self.verifier.revocations;
            let (series, next) = match (signer, &list.notice) {
                (Ok((signer, authority)), Notice::EtsiCrl(contents)) => {
                    revocations.add_etsi(signer, authority, contents);
                    ((signer, None), contents.next_update)
                }
                (Ok((signer, authority)), Notice::IeeeCrl(contents)) => {
                    revocations.add_ieee(signer, authority == contents.craca, contents);
                    if let Revoked::Linked {
                        single_seeds: count @ 1..,
                        ..
                    } = contents.revoked
                    {
                        self.complain(list.item, Kind::SingleSeeds(count));
                    }
                    ((contents.craca, Some(contents.series)), contents.next_crl)
                }
                (Ok(_), Notice::TrustList(_)) => continue,
                (Err(kind), _) => {
                    self.complain(list.item, kind);
                    continue;
                }
            };
            let latest = due.entry(series).or_insert((next, list.item));
            *latest = (next, list.item).max(*latest);
        }
        due.into_values()
            .for_each(|(next, item)| self.check_due(item, next));
        self.verifier.store.forget_standings();
    }

    /// The signer of a revocation list that may be used, and the authority that it speaks for.
    ///
    /// To ignore such a list is to trust more. So an authority needs no permission to speak for
    /// itself, and the signer's certificate may have expired.
    fn revoker(&mut self, list: &List) -> Result<(HashedId8, HashedId8), Kind> {
        let signer = self.trusted_signer(list)?;
        let store = &self.verifier.store;
        let (entry, id) = (&store[signer], store[signer].id());
        let scope = entry.credential.certificate().scope();
        let is_anchor = entry.origin == Origin::Anchor;
        let is_permitted =
            { scope.app }.any(|it| it.psid != TRUST_LIST && Notice::PSIDS.contains(&it.psid));
        if !is_anchor && !is_permitted && scope.issue.is_empty() {
            return Err(Kind::Unauthorised(id, "may not sign revocation lists"));
        }
        if let Notice::IeeeCrl(contents) = &list.notice {
            let is_delegate = is_permitted && entry.issuer() == Some(contents.craca);
            if !is_anchor && id != contents.craca && !is_delegate {
                return Err(Kind::Unauthorised(
                    id,
                    "is neither the CRACA that it names nor appointed by that",
                ));
            }
            if contents.next_crl <= contents.issue_date {
                return Err(Kind::Backwards);
            }
            return Ok((id, if is_delegate { contents.craca } else { id }));
        }
        let principal = entry.issuer().filter(|_| scope.issue.is_empty());
        Ok((id, principal.unwrap_or(id)))
    }

    fn trusted_signer(&mut self, list: &List) -> Result<Handle, Kind> {
        let signer = self
            .verifier
            .signer_of(list.message, self.workers)
            .map_err(Kind::Unverified)?;
        let standing = self.standing(signer);
        if standing.is_trusted() {
            Ok(signer)
        } else {
            Err(Kind::Unverified(standing.finding()))
        }
    }

    fn check_due(&mut self, item: usize, due: Time64) {
        if let over @ 1.. = due.age_at(self.now.as_micros()) {
            self.complain(
                item,
                Kind::Overdue {
                    due,
                    by: micros(over),
                },
            );
        }
    }

    /// Names the certificates that lead to no anchor.
    fn finish(mut self) -> Vec<Complaint> {
        let given = std::mem::take(&mut self.given);
        let handles: Vec<_> = given.iter().map(|(_, handle)| *handle).collect();
        self.verifier.check_links(&handles, self.workers);
        for (item, handle) in given {
            let standing = self.standing(handle);
            let (is_trusted, finding) = (standing.is_trusted(), standing.finding());
            let entry = &mut self.verifier.store[handle];
            entry.is_proven = is_trusted;
            entry.credential.key.set_anchored(is_trusted);
            if !is_trusted {
                let id = entry.id();
                self.complain(item, Kind::Untrusted(id, finding));
            }
        }
        self.complaints.sort_by_key(|complaint| complaint.item);
        self.complaints
    }

    fn standing(&mut self, handle: Handle) -> &Standing {
        standing(
            &mut self.verifier.store,
            &self.verifier.revocations,
            handle,
            u64::MAX,
        )
    }

    fn complain(&mut self, item: usize, kind: Kind) {
        self.complaints.push(Complaint { item, kind });
    }
}

fn credential(certificate: &Certificate) -> Credential {
    Credential::new(certificate, Credential::hash_of(certificate))
}
