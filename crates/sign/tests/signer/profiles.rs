//! What each profile puts in a header, and when it sends a certificate.

use std::time::Duration;

use roadseal_dot2::{Curve, HashedId8, Time64};
use roadseal_sign::issue::{Authority, Period, Subject};
use roadseal_sign::{Error, Profile, Signer};

use crate::{
    HOUR, MUNICH, START, authority, credential, has_certificate, header, read, signer, ticket,
};

fn cam(signer: &mut Signer, millis: i64) -> Vec<u8> {
    signer.sign(&header(36, millis * 1000), b"cam").unwrap()
}

/// A station that has sent its first CAM.
fn station(authority: &Authority) -> Signer {
    let mut signer = Signer::new(credential(authority, &ticket(), false));
    cam(&mut signer, 0);
    signer
}

/// Two stations under different authorities that know each other and owe nothing, and the first
/// one's authority.
fn neighbours() -> (Signer, Signer, Authority) {
    let issuer = authority(Curve::BrainpoolP384r1);
    let (mut one, mut other) = (station(&issuer), station(&authority(Curve::NistP256)));
    other.hear(&cam(&mut one, 1));
    one.hear(&cam(&mut other, 2));
    other.hear(&cam(&mut one, 3));
    (one, other, issuer)
}

#[test]
fn the_certificate_is_due_at_the_very_microsecond() {
    for (psid, due) in [(36, 1_000_000), (32, 450_000)] {
        let mut signer = signer(&ticket());
        let sent = [0, due - 1, due, 2 * due - 1, 2 * due, 0]
            .map(|micros| has_certificate(&signer.sign(&header(psid, micros), b"").unwrap()));
        assert_eq!(
            sent,
            [true, false, true, false, true, true],
            "the last has the clock set back"
        );
    }
}

#[test]
fn a_critical_event_carries_the_certificate() {
    let (mut signer, mut header) = (signer(&ticket()), header(32, 0));
    signer.sign(&header, b"").unwrap();
    header.critical = true;
    assert!(has_certificate(&signer.sign(&header, b"").unwrap()));
}

#[test]
fn only_denms_and_generic_messages_carry_a_location_and_always_the_certificate() {
    for (psid, event) in [(36, false), (32, false), (37, true), (139, true)] {
        let (mut signer, mut header) = (signer(&ticket()), header(psid, 5));
        header.location = Some(MUNICH);
        signer.sign(&header, b"").unwrap();
        let second = signer.sign(&header, b"").unwrap();
        assert_eq!(read(&second).generation_time, Some(header.time));
        assert_eq!(
            (read(&second).location, has_certificate(&second)),
            (event.then_some(MUNICH), event)
        );
    }
}

#[test]
fn a_denm_does_not_put_off_the_certificate_in_a_cam() {
    let (mut signer, mut denm) = (signer(&ticket()), header(37, 0));
    denm.location = Some(MUNICH);
    signer.sign(&denm, b"").unwrap();
    assert!(has_certificate(&cam(&mut signer, 1)));
}

#[test]
fn a_header_that_breaks_its_profile_is_not_signed() {
    let mut signer = signer(&ticket());
    let mut problem = |header| match signer.sign(&header, b"") {
        Err(error @ Error::Header { .. }) => error.to_string(),
        other => format!(
            "{:?}",
            other.map(|message| read(&message).expiry_time.is_some())
        ),
    };
    assert_eq!(problem(header(37, 0)), "the DENM profile needs a location");
    let mut cam = header(36, 0);
    cam.expiry = Some(Time64(cam.time.0 + 1));
    assert_eq!(problem(cam), "the CAM profile has no expiry time");
    cam.profile = Profile::Generic;
    assert_eq!(problem(cam), "Ok(true)");
    cam.expiry = Some(cam.time);
    assert_eq!(
        problem(cam),
        "the generic profile needs an expiry after the generation time"
    );
}

#[test]
fn a_new_station_gets_the_certificate_once() {
    let issuer = authority(Curve::NistP256);
    let (mut one, mut other) = (station(&issuer), station(&issuer));
    let sent = [100, 200].map(|millis| {
        one.hear(&cam(&mut other, millis));
        has_certificate(&cam(&mut one, millis))
    });
    assert_eq!(sent, [true, false]);
}

#[test]
fn its_own_echo_other_services_and_rubbish_change_nothing() {
    let mut one = station(&authority(Curve::NistP256));
    let echo = cam(&mut one, 1);
    let bsm = signer(&ticket()).sign(&header(32, 0), b"").unwrap();
    for message in [&echo[..], &bsm, &echo[..20], b""] {
        one.hear(message);
    }
    assert!(!has_certificate(&cam(&mut one, 2)));
}

#[test]
fn a_request_for_the_ticket_is_sent_once_and_answered_in_the_next_cam() {
    let (mut one, mut other, _) = neighbours();
    let id = one.credential().id();
    other.request(id);
    let asking = cam(&mut other, 100);
    assert_eq!(
        read(&asking).extras.inline_request.unwrap().as_flattened(),
        &id.0[5..]
    );
    assert_eq!(read(&cam(&mut other, 200)).extras.inline_request, None);

    assert!(!has_certificate(&cam(&mut one, 100)));
    one.hear(&asking);
    assert!(has_certificate(&cam(&mut one, 200)));
}

#[test]
fn a_cam_holds_at_most_eight_requests() {
    let mut signer = signer(&ticket());
    (0..100).for_each(|i| signer.request(HashedId8([i / 2; 8])));
    let expected: Vec<_> = (0..8).map(|i| [i; 3]).collect();
    assert_eq!(
        read(&cam(&mut signer, 0)).extras.inline_request.unwrap(),
        expected
    );
}

#[test]
fn a_requested_authority_waits_for_a_cam_that_is_signed_by_digest() {
    let (mut one, mut other, issuer) = neighbours();
    other.request(issuer.id());
    one.hear(&cam(&mut other, 100));
    let answers = [1500, 1600, 1700].map(|millis| {
        read(&cam(&mut one, millis))
            .extras
            .requested_certificate
            .map(Vec::from)
    });
    assert_eq!(answers, [None, Some(issuer.certificate().into()), None]);
}

#[test]
fn a_request_that_another_station_has_answered_is_dropped() {
    let (mut one, mut other, issuer) = neighbours();
    let mut third = station(&issuer);
    other.request(issuer.id());
    let asking = cam(&mut other, 100);
    one.hear(&asking);
    third.hear(&asking);
    for millis in [200, 300] {
        one.hear(&cam(&mut third, millis));
    }
    for millis in [400, 500] {
        assert_eq!(
            read(&cam(&mut one, millis)).extras.requested_certificate,
            None
        );
    }
}

#[test]
fn pseudonyms_change_in_turn_when_due_and_skip_those_that_do_not_fit() {
    let issuer = authority(Curve::NistP256);
    let later = Subject {
        period: Period::new(START + 3600, HOUR),
        ..ticket()
    };
    let [first, second, third] =
        [ticket(), later, ticket()].map(|it| credential(&issuer, &it, false));
    let ids = [first.id(), second.id(), third.id()];
    let mut signer = Signer::new(first);
    signer.add(second);
    signer.add(third);
    signer.set_pseudonym_lifetime(Duration::from_millis(200));

    let sent = [0, 199, 200, 300, 400, 3_600_000].map(|millis| {
        let header = header(36, millis * 1000);
        if signer.change_is_due(&header) {
            signer.change_pseudonym(&header).unwrap();
        }
        let attached = has_certificate(&cam(&mut signer, millis));
        (
            ids.iter()
                .position(|id| *id == signer.credential().id())
                .unwrap(),
            attached,
        )
    });
    assert_eq!(
        sent,
        [
            (0, true),
            (0, false),
            (2, true),
            (2, false),
            (0, true),
            (1, true)
        ]
    );
    assert!(signer.change_pseudonym(&header(36, 7_200_000_000)).is_err());
    assert_eq!(signer.credential().id(), ids[1]);
}
