import pickle
import subprocess
import time
from datetime import UTC, datetime, timedelta

import pytest

import roadseal
from roadseal import NotAccepted, Pki, Refused, Signer, Verifier

START = datetime(2030, 1, 1, tzinfo=UTC)


def tampered(message):
    return message.replace(b"hello", b"jello")


@pytest.mark.parametrize(
    ("options", "curve"),
    [
        ({}, "nistP256"),
        ({"implicit": True}, "nistP256"),
        ({"curve": "brainpoolP384r1", "lists": "ieee"}, "brainpoolP384r1"),
    ],
)
def test_what_is_signed_opens_until_it_is_revoked(tmp_path, options, curve):
    pki = Pki.init(tmp_path, tickets=1, **options)
    signer, verifier = pki.signer(), Verifier(pki.trust_folder)
    message = signer.sign(bytearray(b"hello"), 36)

    opened = verifier.open(memoryview(message))
    assert (opened.payload, opened.psid, opened.ssp) == (b"hello", 36, b"\x01\xff\xfc")
    assert (opened.record.signer_id, opened.record.curve) == (signer.id, curve)

    assert pki.revoke(signer.id) == [signer.id]
    verifier.set_trust(pki.trust_folder)
    assert verifier.verify(message).reason == "revoked"


def test_a_failure_carries_its_record_to_another_process(pki):
    verifier = Verifier(pki.trust_folder)
    forgery = tampered(pki.signer().sign(b"hello", 36))
    with pytest.raises(NotAccepted, match="bad-signature") as caught:
        verifier.open(forgery)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.reason, copy.record) == ("bad-signature", verifier.verify(forgery))
    with pytest.raises(NotAccepted) as caught:
        verifier.open(b"\x03\x80\x02hi")
    assert caught.value.reason == "unsigned"


@pytest.mark.parametrize("count", [1, 200])
def test_only_what_is_accepted_is_true_and_has_a_payload(pki, count):
    good = pki.signer().sign(b"hello", 36)
    verifier, messages = Verifier(pki.trust_folder), [good, tampered(good)] * count
    assert list(map(bool, verifier.verify_many(iter(messages)))) == [True, False] * count
    opened = verifier.open_many(messages)
    assert [getattr(it, "payload", None) for it in opened] == [b"hello", None] * count
    assert not Verifier().verify(good)


def test_real_time_rules_go_by_the_arrival(pki):
    now = time.time()
    message = pki.signer().sign(b"hello", 36, time=now)
    verifier = Verifier(pki.trust_folder, realtime=True, max_age={36: 5, None: 1}, max_future=0.5)
    arrivals = [now - 1, datetime.fromtimestamp(now + 4, UTC), now + 4.5, now + 6]
    records = verifier.verify_many([message] * 4, arrivals=arrivals)
    assert [record.reason for record in records] == ["future", None, "replay", "stale"]
    with pytest.raises(ValueError, match="1 messages have 4 arrivals"):
        verifier.verify_many([message], arrivals=arrivals)
    with pytest.raises(ValueError, match="time zone"):
        verifier.verify(message, arrival=datetime.now())


def test_a_digest_needs_its_certificate(pki):
    signer, verifier, now = pki.signer(x_only=True), Verifier(pki.trust_folder), time.time()
    _, by_digest = (signer.sign(b"hello", 36, time=now) for _ in range(2))
    assert verifier.verify(by_digest).reason == "unknown-signer"
    assert verifier.learn_certificate(signer.certificate) == signer.id
    assert verifier.verify(by_digest).verdict == "accepted"
    urgent = signer.sign(b"hello", 36, time=now, critical=True)
    assert verifier.verify(urgent).signer_kind == "certificate"


def test_signers_answer_each_other(pki):
    tickets, now = pki.issue_tickets(2), time.time()
    asker, asked = (pki.signer(ticket.id) for ticket in tickets)
    asker.sign(b"", 36, time=now)
    asked.hear(asker.sign(b"", 36, time=now))
    lengths = [len(asked.sign(b"", 36, time=now)) for _ in range(2)]
    asker.request(asked.id)
    asked.hear(asker.sign(b"", 36, time=now))
    assert len(asked.sign(b"", 36, time=now)) > lengths[1] + 100


@pytest.mark.parametrize(
    ("psid", "header", "reason"),
    [
        (36, {"time": START - timedelta(seconds=1)}, "certificate-not-yet-valid"),
        (36, {"time": START + timedelta(hours=1)}, "certificate-expired"),
        (139, {"time": START, "expiry": 7200}, "certificate-expired"),
        (32, {"time": START}, "permission-denied"),
        (36, {"time": START, "location": (11.5, 48.1)}, "outside-region"),
    ],
)
def test_a_refusal_has_the_receivers_reason(tmp_path, psid, header, reason):
    terms = {"validity": timedelta(hours=1), "region": "circle:48.1,11.5,5000"}
    signer = Pki.init(tmp_path, tickets=1, start=START, services=[36, "ivim"], **terms).signer()
    assert signer.sign(b"", 36, time=START, location=(48.1, 11.5))
    with pytest.raises(Refused) as caught:
        signer.sign(b"", psid, **header)
    assert pickle.loads(pickle.dumps(caught.value)).reason == reason


@pytest.mark.parametrize(
    ("header", "words"),
    [
        ({"profile": "denm"}, "needs a location"),
        ({"profile": "spat"}, "generic"),
        ({"location": (91, 0)}, "latitude"),
        ({"time": 0}, "2004"),
        ({"time": time.time() * 1000}, "out of range"),
    ],
)
def test_a_header_that_makes_no_sense_is_a_value_error(pki, header, words):
    with pytest.raises(ValueError, match=words):
        pki.signer().sign(b"", 36, **header)


def test_text_is_no_message():
    with pytest.raises(TypeError, match="bytes-like object, not str"):
        Verifier().verify("0380")
    with pytest.raises(TypeError, match="iterable, not bytes"):
        Verifier().verify_many(b"\x03\x80")


def test_a_pseudonym_changes_only_when_asked(pki):
    signer, now = pki.signer(pseudonym_lifetime=10), time.time()
    first = signer.id
    signer.sign(b"", 36, time=now)
    assert [signer.change_is_due(36, time=now + age) for age in (9, 11)] == [False, True]
    signer.sign(b"", 36, time=now + 11)
    assert signer.id == first
    assert signer.change_pseudonym(36) == signer.id != first


def test_a_key_from_openssl_signs_under_a_new_authority(pki, tmp_path):
    key = tmp_path / "key.pem"
    generate = ["openssl", "ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", key]
    subprocess.run(generate, check=True)
    public = subprocess.check_output(["openssl", "pkey", "-in", key, "-pubout"])
    authority = pki.issue_authority("city", curve="brainpool256")
    start = datetime.now(UTC).replace(microsecond=0) + timedelta(minutes=1)
    ticket = pki.certify(public, issuer="city", start=start, validity=3600)
    assert (ticket.start, ticket.end) == (start, start + timedelta(hours=1))

    message = Signer([ticket.path, authority.path.read_bytes()], key).sign(b"hi", 36, time=start)
    assert Verifier(pki.trust_folder).open(message).record.signer_id == ticket.id
    pki.revoke("city")
    with pytest.warns(roadseal.TrustWarning, match=r"city\.oer: no trust"):
        assert Verifier(pki.trust_folder).verify(message).reason == "revoked"
    with pytest.raises(roadseal.InputError):
        Signer(ticket.path, public)


def test_trust_lists_stand_in_for_certificates(pki):
    lists = [pki.write_trust_list(), pki.write_trust_list(manager=True)]
    verifier = Verifier([pki.trust_folder / "manager.oer", *lists])
    assert verifier.anchors > 0
    assert verifier.verify(pki.signer().sign(b"", 36)).verdict == "accepted"


def test_a_pki_is_not_overwritten_and_takes_no_unknown_names(pki, tmp_path):
    assert pickle.loads(pickle.dumps(pki)).trust_folder == pki.trust_folder
    with pytest.raises(roadseal.Error):
        Pki.init(pki.folder)
    with pytest.raises(roadseal.Error):
        Pki(tmp_path)
    with pytest.raises(TypeError, match="validty"):
        pki.issue_tickets(validty=60)
    with pytest.raises(roadseal.Error):
        pki.revoke("0123456789abcdef")
    assert pki.revoke("0123456789abcdef", unknown=True) == ["0123456789abcdef"]
