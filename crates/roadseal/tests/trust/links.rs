//! The signature of each link.

use roadseal::SignatureStatus;
use roadseal_testkit::{Duration, Form, Grant, Region, VALIDITY_START};

use crate::outcome::*;
use crate::*;

#[test]
fn any_curve_may_sign_for_any_other_and_a_forgery_is_caught_on_each() {
    let mut pki = Pki::new(1);
    for upper in Curve::ALL {
        let root = pki.root(upper).build();
        let (mut verifier, _) = trusting(builder(), &[root.certificate()]);
        for lower in Curve::ALL {
            let ticket = pki.ticket(&root, lower).build();
            expect_of(
                (upper, lower),
                &one(&mut verifier, &ticket.message().chain(1).sign()),
                ACCEPTED,
            );
        }
        let forged = pki.ticket(&root, P256).forged(true).build();
        expect_of(
            upper,
            &one(&mut verifier, &forged.message().chain(1).sign()),
            FORGED_LINK,
        );
    }
}

#[test]
fn a_forged_link_is_named_in_either_version() {
    for is_legacy in [false, true] {
        for (authority, ticket) in [(false, false), (true, false), (false, true)] {
            let chain = Chain::new(
                |it| if is_legacy { it.legacy() } else { it },
                |it| it.forged(authority),
                |it| it.forged(ticket),
            );
            let record = chain.record();
            expect_of(
                (is_legacy, authority, ticket),
                &record,
                FORGED_LINK.when(authority || ticket),
            );
            assert_eq!(record.signature(), SignatureStatus::Valid);
            if authority {
                assert_mentions(record.detail(), &[&id(&chain.authority)]);
                let files = [chain.root.certificate(), chain.authority.certificate()];
                assert_mentions(trusting(builder(), &files).1, &["file1"]);
            }
        }
    }
}

#[test]
fn a_forged_link_is_rejected_even_where_the_chain_has_no_anchor() {
    let chain = Chain::new(same, same, |it| it.forged(true));
    expect(&under(&[], &chain.message().sign()).0, FORGED_LINK);
}

#[test]
fn links_are_hashed_in_canonical_form() {
    fn loose(it: CertificateBuilder) -> CertificateBuilder {
        it.key_form(Form::Uncompressed).r_form(Form::Uncompressed)
    }
    expect(&Chain::new(loose, loose, loose).record(), ACCEPTED);
    expect(
        &Chain::new(|it| loose(it).legacy(), loose, loose).record(),
        ACCEPTED,
    );
}

#[test]
fn an_implicit_ticket_needs_its_issuer_for_a_key_and_the_root_for_trust() {
    let mut pki = Pki::new(1);
    let root = pki.root(Curve::NistP384).build();
    for curve in [P256, Curve::BrainpoolP256r1] {
        let authority = pki.authority(&root, curve).build();
        let ticket = pki.ticket(&authority, curve).implicit().build();
        let (message, files) = (
            ticket.message().chain(1),
            [root.certificate(), authority.certificate()],
        );
        expect(&under(&files, &message.sign()).0, ACCEPTED);
        expect(&under(&files, &message.forge()).0, FORGED);
        expect(&under(&files[1..], &message.sign()).0, UNTRUSTED);
        let (record, _) = under(&files[..1], &message.sign());
        expect(&record, NO_KEY);
        assert_eq!(record.signature(), SignatureStatus::UnknownSigner);
        assert_mentions(record.detail(), &[&id(&authority), "--trust"]);
    }
}

#[test]
fn an_implicit_certificate_that_its_issuer_never_made_gives_no_usable_key() {
    // An impostor's authority has another key, and is passed off as the real one.
    let impostor = Pki::new(2).authority(&GOOD.root, P256).build();
    let ticket = Pki::new(3).ticket(&impostor, P256).implicit().build();
    let mut message = ticket.message().chain(1).sign();
    let issuer = message
        .windows(8)
        .position(|it| it == impostor.hashed_id8())
        .unwrap();
    message[issuer..][..8].copy_from_slice(&GOOD.authority.hashed_id8());
    expect(
        &under(
            &[GOOD.root.certificate(), GOOD.authority.certificate()],
            &message,
        )
        .0,
        FORGED,
    );
}

#[test]
fn an_authority_may_be_implicit_and_its_own_issuer_is_still_checked() {
    expect(
        &Chain::new(same, |it| it.implicit(), same).record(),
        ACCEPTED,
    );
    expect(
        &Chain::new(same, |it| it.implicit(), |it| it.forged(true)).record(),
        FORGED_LINK,
    );
    expect(
        &Chain::new(same, |it| it.forged(true), |it| it.implicit()).record(),
        FORGED_LINK,
    );
    expect(
        &Chain::new(same, |it| it.issue([Grant::of([])]), |it| it.implicit()).record(),
        NOT_GRANTED,
    );
}

#[test]
fn an_implicit_authority_may_issue_implicit_tickets() {
    expect(
        &Chain::new(same, |it| it.implicit(), |it| it.implicit()).record(),
        ACCEPTED,
    );
}

#[test]
fn a_chain_of_eight_is_followed() {
    let (mut pki, any_length) = (Pki::new(1), || [Grant::all().lengths(1, -1)]);
    let root = pki.root(P256).issue(any_length()).build();
    let lowest = (0..6).fold(root.clone(), |issuer, _| {
        pki.authority(&issuer, P256).issue(any_length()).build()
    });
    let ticket = pki.ticket(&lowest, P256).build();
    expect(
        &under(&[root.certificate()], &ticket.message().chain(7).sign()).0,
        ACCEPTED,
    );
}

#[test]
fn of_several_faults_the_reason_is_the_first_in_the_order_of_the_contract() {
    let outcomes = [
        FORGED,
        TOO_LATE,
        DENIED,
        OUTSIDE,
        FORGED_LINK,
        STARTS_BEFORE_ISSUER,
        REVOKED,
        STALE,
        UNDECIDABLE,
        UNTRUSTED,
    ];
    for (first, outcome) in outcomes.into_iter().enumerate() {
        let has = |fault| first <= fault;
        let chain = Chain::new(
            publisher,
            |it| {
                it.forged(has(4))
                    .validity(VALIDITY_START + u32::from(has(5)), Duration::Years(1))
            },
            |it| {
                let start = VALIDITY_START + u32::from(!has(5));
                it.region(Region::Circle((0, 0), 1000))
                    .validity(start, Duration::Hours(if has(1) { 1 } else { 48 }))
            },
        );
        let crl = etsi::crl(0, u32::MAX, &[&chain.authority]);
        let crl = chain.root.list(etsi::CRL_PSID, &crl).sign();
        let files = [chain.root.certificate(), &crl];
        let strict = builder().strict_regions(true).realtime(Default::default());
        let (mut verifier, _) = trusting(strict, if has(6) { &files } else { &[] });

        let location = if has(3) {
            Some((SECOND as i32, 0))
        } else {
            (!has(8)).then_some((0, 0))
        };
        let message = chain
            .message()
            .psid(if has(2) { 999 } else { CAM })
            .location(location);
        let message = if has(0) {
            message.forge()
        } else {
            message.sign()
        };
        let arrival = after(if has(7) { 3_000_000 } else { 0 });
        expect_of(
            first,
            &verifier.verify_arrived(&[(arrival, message)])[0],
            outcome,
        );
    }
}
