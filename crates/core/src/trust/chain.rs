//! The judgement of a whole chain, which is made once and kept with each of its certificates.

use std::sync::Arc;

use super::MAX_CHAIN;
use super::link::{self, Examination};
use super::revocation::{Listing, Revocations};
use crate::Reason;
use crate::finding::{Finding, Flaw, FlawKind, Notes, Top};
use crate::store::{Handle, Origin, Store};

/// What is known of a certificate and of all those above it.
#[derive(Clone)]
pub struct Standing {
    pub top: Top,
    pub notes: Notes,
    /// The flaw whose reason comes first.
    flaw: Option<Arc<Flaw>>,
    /// The same, counting the rules for an end entity too, once a message has needed that.
    signer_flaw: Option<Option<Arc<Flaw>>>,
    /// How many certificates the chain has, this one included.
    length: u8,
    has_region: bool,
}

impl Standing {
    /// Whether no certificate that is yet to come can change it.
    #[inline]
    pub fn is_final(&self) -> bool {
        !matches!(self.top, Top::Missing(_))
    }

    pub fn is_trusted(&self) -> bool {
        matches!(self.top, Top::Anchor(_)) && self.flaw.is_none()
    }

    /// Whether the chain really comes from an anchor, whatever else is wrong with it. Anyone can
    /// make any other, so no great work is done for those.
    #[inline]
    pub fn is_genuine(&self) -> bool {
        matches!(self.top, Top::Anchor(_))
            && self
                .flaw
                .as_ref()
                .is_none_or(|flaw| flaw.reason() > Reason::BadCertificateSignature)
    }

    pub fn has_flaw(&self) -> bool {
        self.flaw.is_some() || matches!(self.signer_flaw, Some(Some(_)))
    }

    #[inline]
    pub fn signer_flaw(&self) -> Option<&Arc<Flaw>> {
        self.signer_flaw
            .as_ref()
            .expect("it comes from `as_signer`")
            .as_ref()
    }

    /// How many links to search for regions: all, or none if none has one.
    #[inline]
    pub fn regional_links(&self) -> usize {
        if self.has_region {
            self.length.into()
        } else {
            0
        }
    }

    pub fn finding(&self) -> Finding {
        match &self.flaw {
            Some(flaw) => Finding::Chain(flaw.clone()),
            None => Finding::Passed {
                top: self.top,
                notes: self.notes,
            },
        }
    }

    /// The start of a chain that ends in `top`.
    fn under(top: Top) -> Self {
        Self {
            top,
            notes: Notes::default(),
            flaw: None,
            signer_flaw: None,
            length: 0,
            has_region: false,
        }
    }

    fn context(&self) -> link::Above {
        link::Above {
            is_genuine: self.is_genuine(),
            is_open: !self.is_final(),
            has_region: self.has_region,
            is_checkable: self
                .flaw
                .as_ref()
                .is_none_or(|flaw| flaw.reason() != Reason::Unsupported),
        }
    }

    fn add(&mut self, flaw: Flaw) {
        if self
            .flaw
            .as_ref()
            .is_none_or(|known| flaw.reason() < known.reason())
        {
            self.flaw = Some(Arc::new(flaw));
        }
    }

    fn add_listing(&mut self, listing: Listing, store: &mut Store) {
        match listing {
            Listing::Clear => {}
            Listing::Revoked(flaw) => self.add(flaw),
            Listing::Elsewhere(id) => {
                self.notes.add(Notes::LISTED_ELSEWHERE);
                store.losses.listed_elsewhere = Some(id);
            }
        }
    }
}

/// The standing of a certificate under which a signature has been found good.
///
/// The links of its chain must have been made. It may rest on the certificates that came with
/// inputs up to number `known_by`, which must not go down from one call to the next.
#[inline]
pub fn as_signer<'a>(
    store: &'a mut Store,
    revocations: &mut Revocations,
    handle: Handle,
    known_by: u64,
) -> &'a Standing {
    if standing(store, revocations, handle, known_by)
        .signer_flaw
        .is_none()
    {
        judge_signer(store, revocations, handle);
    }
    store[handle].standing.as_ref().expect("it has been judged")
}

/// The standing of any certificate, on the same terms as [`as_signer`].
#[inline]
pub fn standing<'a>(
    store: &'a mut Store,
    revocations: &Revocations,
    handle: Handle,
    known_by: u64,
) -> &'a Standing {
    if !is_current(store, handle, known_by) {
        judge_chain(store, revocations, handle, known_by);
    }
    store[handle].standing.as_ref().expect("it has been judged")
}

#[inline]
fn is_current(store: &Store, handle: Handle, known_by: u64) -> bool {
    store[handle]
        .standing
        .as_ref()
        .is_some_and(|standing| match standing.top {
            Top::Missing(id) => store
                .find(id)
                .is_none_or(|issuer| store[issuer].seen > known_by),
            _ => true,
        })
}

fn judge_chain(store: &mut Store, revocations: &Revocations, handle: Handle, known_by: u64) {
    let (mut path, mut length) = ([handle; MAX_CHAIN], 1);
    for issuer in store
        .chain(handle)
        .skip(1)
        .take_while(|&issuer| store[issuer].seen <= known_by)
    {
        path[length] = issuer;
        length += 1;
    }
    let last = &store[path[length - 1]];
    let top = match last.issuer() {
        _ if last.origin == Origin::Anchor => Top::Anchor(last.id()),
        Some(_) if length == MAX_CHAIN => {
            let id = store[handle].id();
            return condemn(
                store,
                handle,
                Flaw {
                    subject: id,
                    issuer: id,
                    kind: FlawKind::TooLong,
                },
            );
        }
        Some(issuer) => Top::Missing(issuer),
        None if last.link.is_some() => Top::Root(last.id()),
        None => Top::Broken,
    };

    if !matches!(top, Top::Missing(_))
        && let Some(flaw) = link::unproven_authority(store, &path[..length])
    {
        return condemn(store, handle, flaw);
    }

    let kept = (1..length).find(|&i| {
        store[path[i]]
            .standing
            .as_ref()
            .is_some_and(|it| it.top == top)
    });
    let mut standing = match kept {
        Some(i) => store[path[i]].standing.clone().expect("it was found"),
        None => Standing::under(top),
    };
    standing.signer_flaw = None;
    for i in (0..kept.unwrap_or(length)).rev() {
        let chain = &path[i..length];
        let Examination {
            flaw,
            has_region,
            is_undecided,
        } = link::examine(store, chain, &standing.context());
        standing.length += 1;
        standing.has_region |= has_region;
        if is_undecided {
            standing.notes.add(Notes::NESTING);
        }
        flaw.into_iter().for_each(|flaw| standing.add(flaw));
        standing.add_listing(revocations.by_hash(store, chain), store);
        store.set_standing(path[i], standing.clone());
    }
}

/// Ends the judgement of one certificate. It says nothing of those above, so they keep none of it.
fn condemn(store: &mut Store, handle: Handle, flaw: Flaw) {
    let mut standing = Standing::under(Top::Broken);
    standing.add(flaw);
    store.set_standing(handle, standing);
}

fn judge_signer(store: &mut Store, revocations: &mut Revocations, handle: Handle) {
    let mut standing = store[handle].standing.take().expect("it has been judged");
    let own_flaw = standing.flaw.clone();
    if own_flaw
        .as_ref()
        .is_none_or(|flaw| flaw.reason() == Reason::Revoked)
    {
        let authorities = store.chain(handle).take(standing.length.into()).skip(1);
        link::examine_end_entity(store, handle, authorities, standing.is_genuine())
            .into_iter()
            .for_each(|flaw| standing.add(flaw));
    }
    // The certificate picks the period, and with it the work. So it must be beyond doubt first.
    if standing.is_trusted() && revocations.has_seeds() {
        let chain: Vec<_> = store.chain(handle).collect();
        standing.add_listing(revocations.by_linkage(store, &chain), store);
    }
    standing.signer_flaw = Some(std::mem::replace(&mut standing.flaw, own_flaw));
    store.set_standing(handle, standing);
}
