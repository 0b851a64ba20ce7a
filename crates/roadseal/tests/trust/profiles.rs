//! Departures from the sender profiles, which are reported and change no verdict.

use roadseal::Departure::{self, *};
use roadseal_testkit::Form;

use crate::outcome::*;
use crate::*;

fn verifier() -> Verifier {
    trusting(
        builder(),
        &[GOOD.root.certificate(), GOOD.authority.certificate()],
    )
    .0
}

#[track_caller]
fn assert_departs(case: usize, record: &Record, expected: Option<Departure>) {
    expect_of(case, record, ACCEPTED);
    assert_eq!(
        Vec::from_iter(record.departures()),
        Vec::from_iter(expected),
        "{case}"
    );
}

#[test]
fn each_profile_has_its_own_header_fields_and_signer() {
    let linked = Pki::new(2)
        .ticket(&GOOD.authority, P256)
        .linkage(1, [2; 9])
        .build();
    let cam = || GOOD.message().chain(1);
    let (denm, bsm) = (|| cam().psid(DENM).location((1, 2)), || cam().psid(BSM));
    let mut verifier = verifier();
    let cases = [
        (cam(), None),
        (cam().inline_request(&[[1; 3]]), None),
        (
            cam()
                .signer(Signer::Digest)
                .requested_certificate(&GOOD.authority),
            None,
        ),
        (cam().generation_time(None), Some(NoGenerationTime)),
        (cam().location((1, 2)), Some(Location)),
        (cam().expiry_time(NOW + 1), Some(ExpiryTime)),
        (cam().learning_request([1; 3]), Some(Request)),
        (cam().missing_crl([1; 3], 2), Some(Request)),
        (cam().chain(2), Some(SeveralCertificates)),
        (linked.message().chain(1), Some(CertificateId)),
        (denm(), None),
        (denm().location(None), Some(NoLocation)),
        (denm().expiry_time(NOW + 1), Some(ExpiryTime)),
        (denm().encryption_key(Form::Compressed), Some(EncryptionKey)),
        (denm().inline_request(&[[1; 3]]), Some(Request)),
        (denm().signer(Signer::Digest), Some(Digest)),
        (bsm(), None),
        (linked.message().chain(1).psid(BSM), None),
        (bsm().location((1, 2)), Some(Location)),
        (bsm().inline_request(&[[1; 3]]), Some(Request)),
    ];
    for (case, (message, departure)) in cases.into_iter().enumerate() {
        assert_departs(case, &one(&mut verifier, &message.sign()), departure);
    }
}

#[test]
fn a_digest_is_late_once_the_certificate_is_due_again() {
    for (psid, due_ms) in [(CAM, 1_000), (BSM, 450)] {
        let mut verifier = verifier();
        let steps = [
            (0, Signer::Certificate, None),
            (due_ms - 1, Signer::Digest, None),
            (due_ms + 100, Signer::Digest, Some(CertificateLate)),
            (due_ms + 200, Signer::Certificate, None),
            (due_ms + 300, Signer::Digest, None),
        ];
        for (step, (ms, signer, departure)) in steps.into_iter().enumerate() {
            let message = GOOD
                .message()
                .psid(psid)
                .signer(signer)
                .generation_time(NOW + ms * 1000);
            assert_departs(step, &one(&mut verifier, &message.sign()), departure);
        }
    }
}

#[test]
fn a_message_may_outlast_its_certificate() {
    const TIM: u64 = 131;
    let ticket = Pki::new(2)
        .ticket(&GOOD.authority, P256)
        .app([(TIM, Ssp::Absent)])
        .build();
    let end = NOW + 6 * 86_400 * SECOND;
    for (case, (expiry, departure)) in [(end - 1, None), (end + 1, Some(OutlastsCertificate))]
        .into_iter()
        .enumerate()
    {
        let message = ticket.message().chain(1).psid(TIM).expiry_time(expiry);
        assert_departs(case, &one(&mut verifier(), &message.sign()), departure);
    }
}
