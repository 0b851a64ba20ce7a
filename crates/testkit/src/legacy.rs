//! Writes ETSI TS 103 097 v1.2.1.

use crate::identity::Encoded;
use crate::keys::Signature;
use crate::message::ELEVATION;
use crate::pki::{Role, encryption_point};
use crate::{
    Area, CertificateBuilder, Curve, Duration, Form, MessageBuilder, Position, Region, Signer, Ssp,
};

const VERSION: u8 = 2;
const ECDSA_NISTP256_WITH_SHA256: u8 = 0;

pub(crate) fn certificate(spec: &CertificateBuilder) -> Encoded {
    let curve = Curve::NistP256;
    assert!(
        spec.key.curve == curve && spec.issuer_key().curve == curve && !spec.is_implicit,
        "a legacy certificate is explicit and on P-256"
    );
    let issuer = match spec.issuer {
        None => vec![0],
        Some(issuer) => typed(1, &issuer.hashed_id8()),
    };
    let subject_type = match spec.role {
        Role::Ticket => 1,
        Role::Authority => 2,
        Role::Root => 4,
    };
    let name = vector(spec.name.as_deref().unwrap_or_default().as_bytes());
    let to_be_signed = [
        typed(VERSION, &issuer),
        typed(subject_type, &name),
        vector(&attributes(spec)),
        vector(&restrictions(spec)),
    ]
    .concat();
    let signed = spec.signature(curve.hash(&to_be_signed));
    let whole = |r_form| [to_be_signed.clone(), signature(&signed, r_form)].concat();
    Encoded {
        sent: whole(spec.r_form),
        canonical: whole(Form::XOnly),
        to_be_signed,
    }
}

pub(crate) fn message(spec: &MessageBuilder) -> Encoded {
    const GENERATION_TIME: u8 = 0;
    const EXPIRATION: u8 = 2;
    const GENERATION_LOCATION: u8 = 3;
    const ITS_AID: u8 = 5;
    const SIGNER_INFO: u8 = 128;
    const SIGNED: u8 = 1;
    const SIGNATURE: u8 = 1;

    assert!(
        spec.nested.is_none()
            && spec.requested_certificate.is_none()
            && spec.encryption_key.is_none()
            && spec.learning_request.is_none()
            && spec.missing_crl.is_none()
            && spec.inline_request.is_none()
            && spec.unknown_extension.is_none(),
        "the legacy format has no such field"
    );
    let mut header = typed(SIGNER_INFO, &signer_info(spec));
    if let Some(time) = spec.generation_time {
        header.extend(typed(GENERATION_TIME, &time.to_be_bytes()));
    }
    if let Some(time) = spec.expiry_time {
        header.extend(typed(
            EXPIRATION,
            &((time / 1_000_000) as u32).to_be_bytes(),
        ));
    }
    if let Some(at) = spec.location {
        header.extend(typed(GENERATION_LOCATION, &positions(&[at])));
        header.extend(ELEVATION.to_be_bytes());
    }
    header.extend(typed(ITS_AID, &int_x(spec.psid)));
    // The trailer's length is signed, so it is needed before the signature is.
    let coordinates = if spec.r_form == Form::Uncompressed {
        2
    } else {
        1
    };
    let to_be_signed = [
        typed(VERSION, &vector(&header)),
        typed(SIGNED, &vector(&spec.payload)),
        int_x(3 + 32 * coordinates + 32),
        vec![SIGNATURE],
    ]
    .concat();
    let signed = spec.signature(Curve::NistP256.hash(&to_be_signed));
    let sent = [to_be_signed.clone(), signature(&signed, spec.r_form)].concat();
    Encoded {
        canonical: sent.clone(),
        sent,
        to_be_signed,
    }
}

fn attributes(spec: &CertificateBuilder) -> Vec<u8> {
    const VERIFICATION_KEY: u8 = 0;
    const ENCRYPTION_KEY: u8 = 1;
    const ASSURANCE_LEVEL: u8 = 2;
    const ECIES_NISTP256_WITH_AES_128_CCM: [u8; 2] = [1, 0];

    let mut attributes = vec![VERIFICATION_KEY, ECDSA_NISTP256_WITH_SHA256];
    attributes.extend(spec.key.public.encode(spec.key_form));
    if let Some(form) = spec.encryption_key {
        attributes.extend(typed(ENCRYPTION_KEY, &ECIES_NISTP256_WITH_AES_128_CCM));
        attributes.extend(encryption_point().encode(form));
    }
    attributes.extend([ASSURANCE_LEVEL, 0]);
    attributes.extend(services(spec));
    attributes
}

fn services(spec: &CertificateBuilder) -> Vec<u8> {
    const ITS_AID_LIST: u8 = 32;
    const ITS_AID_SSP_LIST: u8 = 33;

    // The format has no word for all services, so those of a ticket stand in.
    let issued = spec.issue.iter().flat_map(|grant| match &grant.services {
        Some(services) => services.iter().map(|(psid, _)| *psid).collect(),
        None => Role::TICKET_PSIDS.to_vec(),
    });
    let has_ssps = spec.app.iter().any(|(_, ssp)| *ssp != Ssp::Absent);
    let own = spec.app.iter().map(|(psid, ssp)| match ssp {
        Ssp::Opaque(ssp) | Ssp::Bitmap(ssp) => [int_x(*psid), vector(ssp)].concat(),
        Ssp::Absent if has_ssps => [int_x(*psid), vector(&[])].concat(),
        Ssp::Absent => int_x(*psid),
    });
    let list: Vec<u8> = own.chain(issued.map(int_x)).flatten().collect();
    typed(
        if has_ssps {
            ITS_AID_SSP_LIST
        } else {
            ITS_AID_LIST
        },
        &vector(&list),
    )
}

fn restrictions(spec: &CertificateBuilder) -> Vec<u8> {
    const START_AND_END: u8 = 1;
    const REGION: u8 = 3;

    let (start, duration) = spec.validity.clone();
    let end = start
        + match duration {
            Duration::Seconds(seconds) => u32::from(seconds),
            Duration::Hours(hours) => 3_600 * u32::from(hours),
            _ => panic!("a legacy validity is given in seconds or hours"),
        };
    let mut all = typed(START_AND_END, &[start, end].map(u32::to_be_bytes).concat());
    all.extend(spec.region.iter().flat_map(|it| typed(REGION, &region(it))));
    all
}

fn region(region: &Region) -> Vec<u8> {
    match region {
        Region::Circle(centre, radius) => typed(
            1,
            &[positions(&[*centre]), radius.to_be_bytes().into()].concat(),
        ),
        Region::Rectangles(all) => typed(2, &vector(&positions(all.as_flattened()))),
        Region::Polygon(corners) => typed(3, &vector(&positions(corners))),
        Region::Identified(areas) => match areas[..] {
            // The dictionary of ISO 3166-1, the country, and no part of it.
            [Area::Country(country)] => {
                typed(4, &[&[0][..], &country.to_be_bytes(), &[0]].concat())
            }
            _ => panic!("a legacy certificate names one whole country"),
        },
    }
}

fn positions(all: &[Position]) -> Vec<u8> {
    let coordinates = all.iter().flat_map(|&(north, east)| [north, east]);
    coordinates.flat_map(i32::to_be_bytes).collect()
}

fn signer_info(spec: &MessageBuilder) -> Vec<u8> {
    match spec.signer {
        Signer::SelfSigned => vec![0],
        Signer::Digest => typed(1, &spec.sender.hashed_id8()),
        Signer::Certificate => typed(2, spec.sender.certificate()),
        Signer::Chain => {
            let root_first = spec.sender.chain.iter().take(spec.links).rev();
            let chain: Vec<u8> = root_first.flat_map(|link| link.sent.clone()).collect();
            typed(3, &vector(&chain))
        }
    }
}

fn signature(signed: &Signature, r_form: Form) -> Vec<u8> {
    let pair = [signed.r.encode(r_form), signed.s.clone()].concat();
    typed(ECDSA_NISTP256_WITH_SHA256, &pair)
}

fn typed(kind: u8, body: &[u8]) -> Vec<u8> {
    [&[kind], body].concat()
}

fn vector(content: &[u8]) -> Vec<u8> {
    [&int_x(content.len() as u64), content].concat()
}

/// Seven bits of the value fit in each byte; leading ones count the extra bytes.
fn int_x(value: u64) -> Vec<u8> {
    let width = (1..=8).find(|width| value >> (7 * width) == 0);
    let width = width.expect("an IntX has at most 56 bits");
    let mut bytes = value.to_be_bytes()[8 - width..].to_vec();
    bytes[0] |= !(0xff >> (width - 1));
    bytes
}
