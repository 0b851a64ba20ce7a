//! Services, their permissions, chain lengths and end-entity types.

use roadseal_testkit::{Grant, SspRange};

use crate::outcome::*;
use crate::*;

fn bits(value: &[u8], mask: &[u8]) -> SspRange {
    SspRange::Bitmap(value.into(), mask.into())
}

fn strings(all: &[&[u8]]) -> SspRange {
    SspRange::Opaque(all.iter().map(|one| one.to_vec()).collect())
}

fn cam(range: SspRange) -> Grant {
    Grant::of([(CAM, range)])
}

/// The record of a CAM whose ticket has only this permission.
fn under_grants(root: &[Grant], authority: &[Grant], ssp: &Ssp) -> Record {
    Chain::new(
        |it| it.issue(root.to_vec()),
        |it| it.issue(authority.to_vec()),
        |it| it.app([(CAM, ssp.clone())]),
    )
    .record()
}

fn anything() -> [Grant; 1] {
    [Grant::all().lengths(1, -1)]
}

#[test]
fn a_message_needs_its_service_in_its_signers_certificate() {
    for chain in [&GOOD, &Chain::new(|it| it.legacy(), same, same)] {
        for (psid, outcome) in [
            (DENM, ACCEPTED),
            (DENM + 1, DENIED),
            (DENM + (1 << 32), DENIED),
        ] {
            expect_of(psid, &chain.judge(&chain.message().psid(psid)), outcome);
        }
        // Leave to issue is no leave to sign.
        expect(&chain.judge(&chain.authority.message().chain(1)), DENIED);
    }
    assert_mentions(
        GOOD.judge(&GOOD.message().psid(999)).detail(),
        &["999", "CAM"],
    );
}

#[test]
fn a_service_that_a_certificate_names_twice_is_not_accepted() {
    let chain = Chain::new(same, same, |it| {
        it.app([(CAM, Ssp::Absent), (CAM, Ssp::Opaque(vec![1]))])
    });
    assert_eq!(chain.record().verdict(), roadseal::Verdict::Rejected);
}

#[test]
fn every_service_of_a_ticket_must_be_granted_not_only_the_one_in_use() {
    for is_legacy in [false, true] {
        for (granted, outcome) in [
            (&[BSM, CAM, DENM][..], ACCEPTED),
            (&[BSM, CAM], NOT_GRANTED),
        ] {
            let grant = || Grant::of(granted.iter().map(|&psid| (psid, SspRange::All)));
            let chain = Chain::new(
                |it| if is_legacy { it.legacy() } else { it },
                |it| it.issue([grant()]),
                same,
            );
            expect_of((is_legacy, granted), &chain.record(), outcome);
        }
    }
}

#[test]
fn a_tickets_ssp_must_be_in_its_issuers_range() {
    let (opaque, bitmap) = (
        |it: &[u8]| Ssp::Opaque(it.into()),
        |it: &[u8]| Ssp::Bitmap(it.into()),
    );
    let fixed = || bits(&[1, 0b1010_0101], &[0xff, 0xf0]);
    for (range, ssp, is_granted) in [
        (SspRange::Absent, bitmap(&[7]), true),
        (SspRange::Absent, Ssp::Absent, true),
        (SspRange::All, opaque(&[7]), true),
        (SspRange::All, Ssp::Absent, true),
        (strings(&[&[1], &[2, 3]]), opaque(&[2, 3]), true),
        (strings(&[&[1], &[2, 3]]), opaque(&[2]), false),
        (strings(&[&[1], &[2, 3]]), opaque(&[1, 0]), false),
        (strings(&[&[1]]), Ssp::Absent, false),
        (strings(&[&[1], &[]]), Ssp::Absent, true),
        (strings(&[]), opaque(&[]), false),
        (fixed(), bitmap(&[1, 0b1010_0000]), true),
        (fixed(), bitmap(&[1, 0b1010_1111]), true),
        (fixed(), bitmap(&[1, 0b1011_0101]), false),
        (fixed(), bitmap(&[1, 0b0010_0101]), false),
        (fixed(), bitmap(&[1]), false),
        (fixed(), bitmap(&[1, 0b1010_0101, 0]), false),
        (fixed(), Ssp::Absent, false),
        (bits(&[1, 0], &[0xff]), bitmap(&[1, 0]), false),
    ] {
        let record = under_grants(&anything(), &[cam(range.clone())], &ssp);
        expect_of((range, ssp), &record, NOT_GRANTED.when(!is_granted));
    }
}

#[test]
fn an_authoritys_range_must_be_a_subset_of_its_issuers_even_if_the_ticket_is_in_both() {
    let (opaque, bitmap) = (Ssp::Opaque(vec![1]), Ssp::Bitmap(vec![0xa0]));
    for (upper, lower, ssp, is_subset) in [
        (
            strings(&[&[1], &[2]]),
            strings(&[&[2], &[1]]),
            &opaque,
            true,
        ),
        (strings(&[&[1], &[2]]), strings(&[&[1]]), &opaque, true),
        (
            strings(&[&[1], &[2]]),
            strings(&[&[1], &[3]]),
            &opaque,
            false,
        ),
        (strings(&[&[1]]), SspRange::All, &opaque, false),
        (SspRange::Absent, bits(&[0xa0], &[0xf0]), &bitmap, true),
        (
            bits(&[0xa0], &[0xf0]),
            bits(&[0xaf], &[0xf0]),
            &bitmap,
            true,
        ),
        (
            bits(&[0xa0], &[0xf0]),
            bits(&[0xa0], &[0xf8]),
            &bitmap,
            true,
        ),
        (
            bits(&[0xa0], &[0xf0]),
            bits(&[0xa0], &[0xe0]),
            &bitmap,
            false,
        ),
        (
            bits(&[0xb0], &[0xf0]),
            bits(&[0xa0], &[0xf0]),
            &bitmap,
            false,
        ),
        (bits(&[0xa0], &[0xf0]), SspRange::Absent, &bitmap, false),
    ] {
        let record = under_grants(
            &[cam(upper.clone()).lengths(2, 0)],
            &[cam(lower.clone())],
            ssp,
        );
        expect_of((upper, lower), &record, NOT_GRANTED.when(!is_subset));
    }
}

#[test]
fn an_authority_cannot_claim_services_that_its_issuer_lacks() {
    let (root, both) = (
        [cam(SspRange::All).lengths(2, 0)],
        [(CAM, SspRange::All), (DENM, SspRange::All)],
    );
    expect(
        &under_grants(&root, &[cam(SspRange::All)], &Ssp::Absent),
        ACCEPTED,
    );
    expect(
        &under_grants(&root, &[Grant::of(both)], &Ssp::Absent),
        NOT_GRANTED,
    );
    expect(
        &under_grants(&root, &[Grant::all()], &Ssp::Absent),
        NOT_GRANTED,
    );
}

#[test]
fn all_covers_only_the_services_that_no_other_entry_names() {
    let ssp = Ssp::Opaque(vec![2]);
    for (named, outcome) in [(DENM, ACCEPTED), (CAM, NOT_GRANTED)] {
        let grants = [Grant::all(), Grant::of([(named, strings(&[&[1]]))])];
        expect_of(named, &under_grants(&anything(), &grants, &ssp), outcome);
    }
    // An authority's `all` does not lift what the root has set apart.
    let root = [Grant::all(), cam(strings(&[&[1]]))].map(|it| it.lengths(2, 0));
    expect(&under_grants(&root, &[Grant::all()], &ssp), NOT_GRANTED);
}

#[test]
fn the_certificates_below_an_authority_are_counted_with_the_ticket() {
    for (least, range, allows_two) in [
        (1, 0, false),
        (1, 1, true),
        (2, 0, true),
        (2, -1, true),
        (3, 0, false),
        (3, -1, false),
        (0, 2, false),
        (2, -2, false),
        (1, i64::MAX, true),
    ] {
        let record = under_grants(
            &[Grant::all().lengths(least, range)],
            &[Grant::all()],
            &Ssp::Absent,
        );
        expect_of((least, range), &record, WRONG_LENGTH.when(!allows_two));
    }
    expect(
        &under_grants(&anything(), &[Grant::all().lengths(2, 0)], &Ssp::Absent),
        WRONG_LENGTH,
    );
}

#[test]
fn an_ssp_and_a_chain_length_must_be_granted_by_the_same_entry() {
    let root = [
        cam(strings(&[&[1]])).lengths(1, 0),
        cam(strings(&[&[2]])).lengths(2, 0),
    ];
    for (byte, outcome) in [(2, ACCEPTED), (1, WRONG_LENGTH)] {
        expect(
            &under_grants(&root, &[cam(strings(&[&[byte]]))], &Ssp::Opaque(vec![byte])),
            outcome,
        );
    }
}

#[test]
fn each_issuer_must_allow_a_chain_that_ends_in_a_ticket() {
    let (app, enrol, both) = (Grant::APP, Grant::ENROL, Grant::APP | Grant::ENROL);
    for (root, authority, is_allowed) in [
        (both, app, true),
        (both, both, true),
        (both, enrol, false),
        (enrol, app, false),
        (both, 0, false),
    ] {
        let grants = (
            [Grant::all().lengths(2, 0).ee_type(root)],
            [Grant::all().ee_type(authority)],
        );
        expect_of(
            (root, authority),
            &under_grants(&grants.0, &grants.1, &Ssp::Absent),
            NOT_GRANTED.when(!is_allowed),
        );
    }
}

#[test]
fn a_ticket_cannot_issue_in_either_version() {
    for chain in [
        Chain::new(|it| it.issue(anything()), |it| it.issue(anything()), same),
        Chain::new(|it| it.legacy(), same, same),
    ] {
        let child = Pki::new(2).ticket(&chain.ticket, P256).build();
        expect(&chain.judge(&child.message().chain(3)), WRONG_LENGTH);
    }
}
