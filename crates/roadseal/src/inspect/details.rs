//! The fields of a message or a certificate that play no part in a verdict.

use std::mem::discriminant;

use roadseal_dot2::{Cipher, Ciphertext, Detail, KeyWrap, Recipient, WrappedKey};

use super::outline::Outline;
use super::outline::Value::{Flag, Hex, Number, Words};
use super::values;

pub fn write(out: &mut Outline, details: &[Detail]) {
    let recipients = details.iter().filter_map(|detail| match detail {
        Detail::Recipient(recipient) => Some(recipient),
        _ => None,
    });
    if recipients.clone().next().is_some() {
        out.groups("recipients", recipients, recipient);
    }

    // The legacy format can repeat a field. The first counts, and a JSON name must not repeat.
    let mut seen = Vec::new();
    for detail in details {
        if !seen.contains(&discriminant(detail)) {
            seen.push(discriminant(detail));
            single(out, *detail);
        }
    }

    let opaque = details.iter().filter_map(|detail| match *detail {
        Detail::Opaque {
            field,
            number,
            bytes,
        } => Some((field, number, bytes)),
        _ => None,
    });
    if opaque.clone().next().is_some() {
        out.groups("other_fields", opaque, |out, (field, number, bytes)| {
            out.field("field", Words(&field));
            out.field("number", Number(&number));
            out.field("bytes", Hex(bytes));
        });
    }
}

fn single(out: &mut Outline, detail: Detail) {
    match detail {
        Detail::SubjectType(number) => out.field("subject_type", Words(&subject_name(number))),
        Detail::Assurance(bits) => out.row("assurance", |out| {
            out.field("level", Number(&(bits >> 5)));
            out.field("confidence", Number(&(bits & 3)));
        }),
        Detail::CanRequestRollover => out.field("can_request_rollover", Flag(true)),
        Detail::PublicKey {
            cipher,
            scheme,
            point,
        } => out.group("encryption_key", |out| {
            out.field("cipher", Words(&cipher_name(cipher)));
            out.field("scheme", Words(&scheme_name(scheme)));
            point.inspect(|&point| values::point(out, point));
        }),
        Detail::SymmetricKey(cipher, key) => out.group("encryption_key", |out| {
            out.field("cipher", Words(&cipher_name(cipher)));
            out.field("symmetric_key", Hex(key));
        }),
        Detail::ExternalHash(hash, bytes) => out.group("external_hash", |out| {
            out.field("hash", Words(&values::hash_name(hash)));
            out.field("bytes", Hex(bytes));
        }),
        Detail::Omitted => out.field("payload_is_omitted", Flag(true)),
        Detail::TimeDeviation(log) => out.field("log_std_dev", Number(&log)),
        Detail::Ciphertext(data) => out.group("ciphertext", |out| ciphertext(out, data)),
        Detail::Recipient(_) | Detail::Opaque { .. } => {}
    }
}

fn recipient(out: &mut Outline, recipient: &Recipient) {
    out.field("kind", Words(&recipient.kind));
    out.field("hashed_id8", Words(&recipient.id));
    match recipient.key {
        WrappedKey::PreShared => {}
        WrappedKey::Symmetric(key) => out.group("wrapped_key", |out| ciphertext(out, key)),
        WrappedKey::Public { scheme, v, c, t } => out.group("wrapped_key", |out| {
            out.field("scheme", Words(&scheme_name(scheme)));
            v.inspect(|&v| out.group("v", |out| values::point(out, v)));
            out.field("c", Hex(c));
            out.field("t", Hex(t));
        }),
    }
}

fn ciphertext(out: &mut Outline, data: Ciphertext) {
    out.field("cipher", Words(&cipher_name(data.cipher)));
    out.field("nonce", Hex(data.nonce));
    out.field("bytes", Hex(data.bytes));
}

fn subject_name(number: u8) -> String {
    match number {
        0 => "enrolment-credential".into(),
        1 => "authorization-ticket".into(),
        2 => "authorization-authority".into(),
        3 => "enrolment-authority".into(),
        4 => "root".into(),
        other => values::unknown(other),
    }
}

fn cipher_name(cipher: Cipher) -> String {
    match cipher {
        Cipher::Aes128Ccm => "aes128Ccm".into(),
        Cipher::Sm4Ccm => "sm4Ccm".into(),
        Cipher::Other(number) => values::unknown(number),
    }
}

fn scheme_name(scheme: KeyWrap) -> String {
    match scheme {
        KeyWrap::EciesNistP256 => "eciesNistP256".into(),
        KeyWrap::EciesBrainpoolP256r1 => "eciesBrainpoolP256r1".into(),
        KeyWrap::Sm2 => "ecencSm2".into(),
        KeyWrap::Other(number) => values::unknown(number),
    }
}
