//! Certificates.

use roadseal::inspect::Tree;
use roadseal_testkit::{Area, Curve, Duration, Form, Grant, Pki, Region, Ssp, SspRange};
use serde_json::json;

use crate::{ROOT, assert_has, id, json};

#[test]
fn a_ticket_shows_its_id_period_permissions_and_key() {
    let car = (Pki::new(3).ticket(&ROOT, Curve::NistP384))
        .linkage(600, [1; 9])
        .group_linkage(2, [3; 9])
        .craca(&ROOT, 4)
        .validity(60, Duration::Years(1))
        .app([
            (32, Ssp::Absent),
            (36, Ssp::Bitmap(vec![1, 0])),
            (999, Ssp::Opaque(vec![])),
        ])
        .key_form(Form::Uncompressed)
        .build();
    let key = car.public_key();
    assert_has(
        &json(car.certificate())["certificate"],
        json!({
            "hashed_id8": id(&car), "encoding": hex::encode(car.certificate()), "canonical_as_sent": false,
            "linkage": { "i_cert": 600, "value": "01".repeat(9), "group_j": "00000002", "group_value": "03".repeat(9) },
            "issuer": { "kind": "digest", "hashed_id8": id(&ROOT), "hash": "sha256" },
            "craca_id": id(&ROOT)[10..], "crl_series": 4,
            "valid_from": { "utc": "2004-01-01T00:01:00Z", "time64": 60_000_000 },
            "valid_until": { "utc": "2004-12-31T05:50:12Z", "time64": 31_557_012_000_000_u64 },
            "app_permissions": [
                { "psid": 32, "service": "BSM" },
                { "psid": 36, "service": "CAM", "ssp": "0100", "ssp_kind": "bitmap" },
                { "psid": 999, "ssp": "", "ssp_kind": "opaque" },
            ],
            "key": {
                "kind": "explicit", "curve": "nistP384", "form": "uncompressed",
                "x": hex::encode(&key.x), "y": hex::encode(&key.y),
            },
        }),
    );
}

#[test]
fn implicit_and_legacy_certificates_show_what_is_their_own() {
    let mut pki = Pki::new(4);
    let implicit = pki.ticket(&ROOT, Curve::NistP256).implicit().build();
    let shown = &json(implicit.certificate())["certificate"];
    assert_has(
        shown,
        json!({ "hashed_id8": id(&implicit), "signature": null }),
    );
    assert_has(&shown["key"], json!({ "kind": "implicit", "curve": null }));

    let legacy = pki.root(Curve::NistP256).legacy().build();
    assert_has(
        &json(legacy.certificate())["certificate"],
        json!({
            "version": 2, "hashed_id8": id(&legacy), "subject_type": "root", "craca_id": null,
            "issuer": { "kind": "self", "hash": "sha256" }, "assurance": { "level": 0, "confidence": 0 },
        }),
    );
}

#[test]
fn an_authority_shows_what_it_may_issue() {
    let services = [
        (997, SspRange::Absent),
        (998, SspRange::Opaque(vec![vec![1], vec![]])),
        (999, SspRange::Bitmap(vec![2], vec![3])),
    ];
    let grants = [
        Grant::of(services).ee_type(Grant::ENROL),
        Grant::all().lengths(2, -1),
    ];
    let root = Pki::new(5).root(Curve::NistP256).issue(grants).build();
    assert_eq!(
        json(root.certificate())["certificate"]["issue_permissions"],
        json!([
            {
                "min_chain_length": 1, "chain_length_range": 0, "ee_type": { "app": false, "enrol": true },
                "subjects": "explicit",
                "services": [
                    { "psid": 997, "ssp_range": "all" },
                    { "psid": 998, "ssp_range": "opaque", "ssps": ["01", ""] },
                    { "psid": 999, "ssp_range": "bitmap", "value": "02", "mask": "03" },
                ],
            },
            {
                "min_chain_length": 2, "chain_length_range": -1, "note": "no upper limit",
                "ee_type": { "app": true, "enrol": false }, "subjects": "all",
            },
        ])
    );
    let text = Tree::new(root.certificate()).to_string();
    assert!(
        text.contains("\n        - psid 998, ssp_range opaque, ssps [01, empty]\n"),
        "{text}"
    );
}

#[test]
fn regions_of_every_kind_are_shown_in_degrees() {
    let (a, b) = ((485_000_000, -1_250_000), (-900_000_000, 1_800_000_000));
    let (shown_a, shown_b) = (
        json!({ "latitude": 48.5, "longitude": -0.125 }),
        json!({ "latitude": -90.0, "longitude": 180.0 }),
    );
    let areas = vec![
        Area::Country(276),
        Area::Regions(840, vec![6, 8]),
        Area::Subregions(840, vec![(26, vec![161])]),
    ];
    for (region, expected) in [
        (
            Region::Circle(a, 500),
            json!({ "kind": "circle", "centre": shown_a, "radius_m": 500 }),
        ),
        (
            Region::Rectangles(vec![[a, b]]),
            json!({ "kind": "rectangles", "rectangles": [{ "north_west": shown_a, "south_east": shown_b }] }),
        ),
        (
            Region::Polygon(vec![a, b, a]),
            json!({ "kind": "polygon", "corners": [shown_a, shown_b, shown_a] }),
        ),
        (
            Region::Identified(areas),
            json!({ "kind": "identified", "areas": [
            { "country": 276 },
            { "country": 840, "regions": [6, 8] },
            { "country": 840, "parts": [{ "region": 26, "subregions": [161] }] },
        ] }),
        ),
    ] {
        let root = Pki::new(6).root(Curve::NistP256).region(region).build();
        assert_eq!(json(root.certificate())["certificate"]["region"], expected);
    }
}

#[test]
fn a_name_cannot_act_on_a_terminal_or_pass_for_a_field() {
    let name = "Straße 🚗\u{1b}[2J\u{7f}\u{9b}\u{202e}\u{2028}\"\\\n  issuer: self?";
    let mut bytes = Pki::new(7)
        .root(Curve::NistP256)
        .name(name)
        .build()
        .certificate()
        .to_vec();
    assert_eq!(json(&bytes)["certificate"]["name"], name);

    let mark = bytes.windows(5).position(|it| it == b"self?").unwrap();
    bytes[mark + 4] = 0x9b;
    assert_eq!(
        json(&bytes)["certificate"]["name"],
        name.replace('?', "\u{fffd}")
    );
    let line = r#"name: "Straße 🚗\u{1b}[2J\u{7f}\u{9b}\u{202e}\u{2028}\"\\\n  issuer: self\x9b""#;
    let text = Tree::new(&bytes).to_string();
    assert!(text.contains(line), "{text}");
}

#[test]
fn a_chain_on_one_line_is_shown_whole() {
    let car = Pki::new(8).ticket(&ROOT, Curve::NistP256).build();
    let tree = json(
        &[
            car.certificate(),
            ROOT.certificate(),
            &car.message().sign(),
            &[0],
        ]
        .concat(),
    );
    let rest = tree["trailing"]["holds"].as_array().unwrap();
    assert_eq!(tree["certificate"]["hashed_id8"], id(&car));
    assert_eq!(rest[0]["certificate"]["hashed_id8"], id(&ROOT));
    assert_eq!((rest.len(), &rest[1]["message"]["psid"]), (2, &json!(36)));
}
