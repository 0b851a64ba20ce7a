//! The library's PKI, signer and traffic, with its verifier.
//!
//! `version-1/` is a PKI as the first release stores it, and must always open. Its keys are public.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use roadseal::generate::{Scenario, Traffic};
use roadseal::pki::{Options, Pki, Terms};
use roadseal::sign::{self, Header, Signer};
use roadseal::{Limits, Psid, Reason, Time64, Trust, Verdict, Verifier};
use tempfile::TempDir;

/// 2026-01-02, a day into the validity of the stored tickets.
const TIME: Time64 = Time64::from_time32(694_396_805);

fn stored() -> TempDir {
    let (from, to) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/signing/version-1"),
        TempDir::new().unwrap(),
    );
    for folder in ["", "trust", "private", "tickets"] {
        fs::create_dir_all(to.path().join(folder)).unwrap();
        for entry in fs::read_dir(from.join(folder)).unwrap().map(Result::unwrap) {
            if entry.path().is_file() {
                fs::copy(entry.path(), to.path().join(folder).join(entry.file_name())).unwrap();
            }
        }
    }
    to
}

fn receiver(pki: &Pki, mut verifier: Verifier) -> Verifier {
    let mut trust = Trust::new();
    trust.add_path(pki.trust_folder()).unwrap();
    // The stored PKI has a revoked authority, and its lists will one day be overdue.
    let _warnings = verifier.set_trust(&trust);
    verifier
}

fn reason(pki: &Pki, signer: &mut Signer) -> Option<Reason> {
    let message = signer
        .sign(&Header::new(Psid(139), TIME), b"a road sign")
        .unwrap();
    receiver(pki, Verifier::new().unwrap()).verify(&[message])[0].reason()
}

#[test]
fn a_pki_of_version_1_signs_issues_and_revokes() {
    let folder = stored();
    let pki = Pki::open(folder.path()).unwrap();
    let mut old = pki.signer().unwrap();
    assert_eq!(reason(&pki, &mut old), None);

    let mut terms = Terms::default();
    terms.start = Some(TIME);
    let issued = pki
        .issue_tickets(Pki::AUTHORITY, 1, &terms)
        .unwrap()
        .remove(0);
    assert_eq!(
        issued.end.0 - issued.start.0,
        30 * 86_400_000_000,
        "the stored default"
    );
    let mut new = Signer::new(pki.credential(&issued.id.to_string()).unwrap());

    let revocation = pki
        .revoke(&[&old.credential().id().to_string()], None)
        .unwrap();
    assert_eq!(revocation.certificates.len(), 2, "the stored device");
    assert_eq!(
        [&mut old, &mut new].map(|it| reason(&pki, it)),
        [Some(Reason::Revoked), None]
    );
}

#[test]
fn a_later_version_or_a_damaged_record_is_named() {
    let folder = stored();
    let path = folder.path().join("pki.json");
    let json = fs::read_to_string(&path).unwrap();
    for (text, problem) in [
        (
            r#"{"version": 2, "new": true}"#.into(),
            "pki.json: it has version 2",
        ),
        (json[..json.len() / 2].into(), "pki.json: it is damaged"),
        (json.replace("circle", "square"), "expected circle:"),
    ] {
        fs::write(&path, text as String).unwrap();
        let error = Pki::open(folder.path()).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn an_interrupted_pki_is_not_made() {
    let folder = TempDir::new().unwrap();
    let mut options = Options::default();
    options.interrupt = Arc::new(AtomicBool::new(true));
    assert!(Pki::init(folder.path().join("pki"), &options).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_receiver_learns_an_authority_by_asking_for_it() {
    let folder = TempDir::new().unwrap();
    let pki = Pki::init(folder.path(), &Options::default()).unwrap();
    let (mut sender, mut asker) = (pki.signer().unwrap(), pki.signer().unwrap());
    let cam = Header::new(Psid(36), sign::now());
    asker.change_pseudonym(&cam).unwrap();

    let (mut trust, mut verifier) = (Trust::new(), Verifier::new().unwrap());
    trust.add_path(pki.trust_folder().join("root.oer")).unwrap();
    assert!(verifier.set_trust(&trust).is_empty());
    let authority = fs::read(pki.trust_folder().join("authority.oer")).unwrap();
    asker.request(
        Verifier::new()
            .unwrap()
            .learn_certificate(&authority)
            .unwrap(),
    );
    sender.hear(&asker.sign(&cam, b"").unwrap());

    let verdicts = [0; 3].map(|_| verifier.verify(&[sender.sign(&cam, b"").unwrap()])[0].verdict());
    assert_eq!(
        [verdicts[0], verdicts[2]],
        [Verdict::Untrusted, Verdict::Accepted]
    );
}

#[test]
fn frames_of_several_batches_come_in_order_with_their_labels() {
    let folder = TempDir::new().unwrap();
    let pki = Pki::init(folder.path(), &Options::default()).unwrap();
    let mut scenario = Scenario::default();
    (scenario.vehicles, scenario.seconds) = (70, 7);
    scenario.faults = vec![(Reason::Replay, 0.1), (Reason::Revoked, 0.1)];
    let frames: Vec<_> = Traffic::new(&pki, &scenario)
        .unwrap()
        .map(Result::unwrap)
        .collect();
    assert_eq!(frames.len() as u64, scenario.frames());
    assert!(frames.is_sorted_by(|one, next| one.time < next.time));

    // After the Ethernet header and GeoNetworking's basic one.
    let arrivals: Vec<_> = frames
        .iter()
        .map(|frame| (frame.time, &frame.bytes[18..]))
        .collect();
    let verifier = Verifier::builder()
        .realtime(Limits::default())
        .build()
        .unwrap();
    for (record, frame) in receiver(&pki, verifier)
        .verify_arrived(&arrivals)
        .iter()
        .zip(&frames)
    {
        assert_eq!(
            (record.verdict(), record.reason()),
            (frame.verdict, frame.reason)
        );
    }
}
