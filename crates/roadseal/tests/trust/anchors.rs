//! What confers trust, and what does not.

use std::fs;

use roadseal_core::CERTIFICATES_KEPT;
use roadseal_testkit::{Crowd, Pki, Signer, Ssp};

use crate::outcome::*;
use crate::*;

#[test]
fn nothing_is_accepted_without_an_anchor() {
    let whole_chain = GOOD.message().chain(3).sign();
    let stranger = Pki::new(2).root(P256).build();
    for files in [
        &[][..],
        &[stranger.certificate()],
        &[GOOD.authority.certificate(), GOOD.ticket.certificate()],
    ] {
        let (mut verifier, _) = trusting(builder(), files);
        verifier.learn_certificate(GOOD.root.certificate()).unwrap();
        expect(&one(&mut verifier, &whole_chain), UNTRUSTED);
        assert!(verifier.open(&[&whole_chain])[0].is_err());
    }
}

#[test]
fn each_link_is_needed_and_the_missing_one_is_named() {
    let links = [&GOOD.root, &GOOD.authority, &GOOD.ticket];
    let (files, by_digest) = (
        links.map(Identity::certificate),
        GOOD.ticket.message().sign(),
    );
    let (record, warnings) = in_any_order(&files, &by_digest);
    expect(&record, ACCEPTED);
    assert_eq!(warnings, "");
    for (missing, outcome) in [UNTRUSTED, UNTRUSTED, NO_SIGNER].into_iter().enumerate() {
        let mut rest = files.to_vec();
        rest.remove(missing);
        let (record, warnings) = under(&rest, &by_digest);
        expect_of(missing, &record, outcome);
        assert_mentions(record.detail(), &[&id(links[missing])]);
        if missing < 2 {
            assert_mentions(record.detail(), &["--trust"]);
            assert_mentions(warnings, &["file1"]);
        }
    }
}

#[test]
fn a_root_whose_own_signature_is_wrong_is_no_anchor() {
    let chain = Chain::new(|it| it.forged(true), same, same);
    let (mut verifier, warnings) = trusting(builder(), &[chain.root.certificate()]);
    assert_eq!(verifier.anchors(), 0);
    assert_mentions(warnings, &["file0"]);
    expect(&one(&mut verifier, &chain.message().sign()), FORGED_LINK);
}

#[test]
fn an_authority_is_learned_from_a_chain_or_an_answer_and_helps_later_messages() {
    let stranger = Pki::new(2).root(P256).build();
    let answer = stranger
        .message()
        .signer(Signer::Certificate)
        .requested_certificate(&GOOD.authority);
    for carrier in [GOOD.message().sign(), answer.sign()] {
        let (mut verifier, _) = trusting(builder(), &[GOOD.root.certificate()]);
        expect(&one(&mut verifier, &GOOD.short_message()), UNTRUSTED);
        one(&mut verifier, &carrier);
        expect(&one(&mut verifier, &GOOD.ticket.message().sign()), ACCEPTED);
    }
}

#[test]
fn a_root_that_a_trusted_sender_passes_on_is_no_anchor() {
    let mut pki = Pki::new(2);
    let root = pki.root(P256).build();
    let ticket = pki.ticket(&root, P256).build();
    let (mut verifier, _) = trusting(builder(), &[GOOD.root.certificate()]);
    expect(
        &one(
            &mut verifier,
            &GOOD.message().requested_certificate(&root).sign(),
        ),
        ACCEPTED,
    );
    expect(
        &one(&mut verifier, &ticket.message().chain(2).sign()),
        UNTRUSTED,
    );
    assert_eq!(verifier.anchors(), 1);
}

#[test]
fn a_pinned_authority_is_an_anchor_within_its_own_limits() {
    let mut pins = Trust::new();
    pins.pin_bytes("pin", GOOD.authority.certificate()).unwrap();
    let (mut verifier, warnings) = with_trust(builder(), &pins);
    assert_eq!((verifier.anchors(), &warnings[..]), (1, ""));
    expect(&one(&mut verifier, &GOOD.short_message()), ACCEPTED);

    let mut pki = Pki::new(2);
    let sibling = pki.authority(&GOOD.root, P256).build();
    let (own, long) = (&GOOD.authority, roadseal_testkit::Duration::Years(2));
    for (ticket, outcome) in [
        (pki.ticket(&sibling, P256), UNTRUSTED),
        (pki.ticket(own, P256).forged(true), FORGED_LINK),
        (
            pki.ticket(own, P256)
                .validity(roadseal_testkit::VALIDITY_START, long),
            ENDS_AFTER_ISSUER,
        ),
    ] {
        expect(
            &one(&mut verifier, &ticket.build().message().chain(3).sign()),
            outcome,
        );
    }
}

#[test]
fn trust_that_is_withdrawn_is_not_remembered() {
    let (mut verifier, _) = trusting(builder(), &[GOOD.root.certificate()]);
    expect(&one(&mut verifier, &GOOD.message().sign()), ACCEPTED);
    assert_eq!(verifier.set_trust(&Trust::new()), []);
    expect(
        &one(&mut verifier, &GOOD.ticket.message().sign()),
        UNTRUSTED,
    );
}

#[test]
fn folders_of_raw_joined_and_hex_certificates_are_read() {
    let (root, authority) = (GOOD.root.certificate(), GOOD.authority.certificate());
    let [root_hex, authority_hex] = [root, authority].map(hex::encode);
    for contents in [
        [authority, root].concat(),
        format!("# Ours\r\n{authority_hex}\r\n{root_hex}").into_bytes(),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("inner")).unwrap();
        fs::write(folder.path().join("inner/chain"), &contents).unwrap();
        fs::write(
            folder.path().join("notes.txt"),
            "Ask before changing these.",
        )
        .unwrap();
        let mut trust = Trust::new();
        trust.add_path(folder.path()).unwrap();
        let (mut verifier, warnings) = with_trust(builder(), &trust);
        expect_of(
            &warnings,
            &one(&mut verifier, &GOOD.short_message()),
            ACCEPTED,
        );
        assert_mentions(warnings, &["notes.txt"]);
        assert_mentions(
            trust.add_path(folder.path().join("absent")).unwrap_err(),
            &["absent"],
        );
    }
}

#[test]
fn a_chain_on_one_hex_line_is_read_whole() {
    let line = hex::encode([GOOD.root.certificate(), GOOD.authority.certificate()].concat());
    expect(
        &under(&[line.as_bytes()], &GOOD.short_message()).0,
        ACCEPTED,
    );
}

#[test]
fn only_an_accepted_message_is_opened_and_it_comes_with_its_ssp() {
    let chain = Chain::new(same, same, |it| {
        it.app([(CAM, Ssp::Bitmap(vec![1, 2])), (BSM, Ssp::Absent)])
    });
    let message = chain.message().payload(b"brake");
    let messages = [
        message.sign(),
        message.clone().psid(BSM).sign(),
        message.forge(),
        message.psid(DENM).sign(),
    ];
    let opened = trusting(builder(), &[chain.root.certificate()])
        .0
        .open(&messages);
    let [Ok(cam), Ok(bsm), Err(forged), Err(denied)] = &opened[..] else {
        panic!("{opened:?}")
    };
    assert_eq!(
        (cam.payload(), cam.psid().0, cam.ssp()),
        (&b"brake"[..], CAM, Some(&[1, 2][..]))
    );
    assert_eq!(bsm.ssp(), None);
    expect(forged, FORGED);
    expect(denied, DENIED);
}

#[test]
fn a_flood_of_forged_certificates_does_not_push_out_a_trusted_sender() {
    // The crowd's certificates name this chain's root as their issuer.
    let (chain, crowd) = (Chain::new(same, same, same), Crowd::new(Chain::SEED));
    let (mut verifier, _) = trusting(builder(), &[chain.root.certificate()]);
    expect(&one(&mut verifier, &chain.message().sign()), ACCEPTED);
    // Learning a certificate costs far less than verifying a message that carries it.
    for sender in 0..(CERTIFICATES_KEPT * 21 / 10) as u32 {
        if sender % 500 == 0 {
            one(&mut verifier, &crowd.message_with_certificate(sender));
        } else {
            verifier
                .learn_certificate(&crowd.certificate(sender))
                .unwrap();
        }
    }
    expect(
        &one(&mut verifier, &crowd.message_with_digest(0)),
        NO_SIGNER,
    );
    expect(
        &one(&mut verifier, &chain.ticket.message().sign()),
        ACCEPTED,
    );
    let newcomer = Pki::new(2).ticket(&chain.authority, P256).build();
    expect(
        &one(&mut verifier, &newcomer.message().chain(1).sign()),
        ACCEPTED,
    );
}
