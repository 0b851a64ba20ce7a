//! ECDSA* batches, SCRA, and file signing with the Weil pairing.

use super::{Paper, optional, or_dash, percent};
use crate::batch::model;
use crate::measure::sweeps::FileCost;
use crate::report::table::Table;
use crate::results::Results;
use crate::{estimate, figure};

/// When a message expires in the paper on batches.
pub const BATCH_EXPIRY_S: f64 = 0.3;

/// The size of batch for which that paper gives its break-even rates, and those at best, on average and at worst.
pub const BATCH_BREAK_EVEN: (usize, [f64; 3]) = (199, [91.0, 62.0, 42.0]);

/// The size of SCRA's table, by the name of our nearest instance.
pub const SCRA_TABLES_MB: [(&str, f64); 3] = [
    ("scra-rsa:2048", 2.0),
    ("scra-bgls", 0.16),
    ("scra-ntru", 12.33),
];

/// Megabytes, then milliseconds to sign by BLS and by ECDSA, and to verify by each.
pub const FILE_TIMES: [(f64, [f64; 4]); 7] = [
    (1.02, [108.0, 350.0, 166.0, 347.0]),
    (1.56, [131.0, 523.0, 201.0, 523.0]),
    (2.00, [186.0, 720.0, 241.0, 713.0]),
    (3.68, [298.0, 1227.0, 335.0, 1230.0]),
    (4.07, [313.0, 1353.0, 350.0, 1337.0]),
    (5.03, [376.0, 1637.0, 418.0, 1664.0]),
    (6.01, [450.0, 1928.0, 473.0, 1955.0]),
];

pub fn batches(results: &Results) -> Paper {
    let mut rows = vec![
        ["Published", "nearly 10", "42%", "62%", "91%"]
            .map(String::from)
            .to_vec(),
    ];
    for model in model::predictions() {
        let mut row = vec![format!("Reproduced: {}", model.model), figure(model.gain)];
        row.extend(
            [
                model.break_even_worst,
                model.break_even_mean,
                model.break_even_best,
            ]
            .map(percent),
        );
        rows.push(row);
    }
    for cost in results.batches.iter().filter(|cost| cost.fault_rate == 0.0) {
        let signers = if cost.signers == 1 {
            "one signer"
        } else {
            "many signers"
        };
        rows.push(vec![
            format!("Measured: {signers}, 128-bit coefficients"),
            figure(cost.single_us / cost.batch_us),
            optional(None),
            or_dash(cost.break_even.map(percent)),
            optional(None),
        ]);
    }
    let headings = [
        "Source",
        "Gain with no faults",
        "Break-even, worst",
        "Mean",
        "Best",
    ];
    Paper {
        topic: "ECDSA* batches",
        authors: "Naskar, Brunetta, Hancke, Zhang and Gidlund",
        title: "Influence of Faulty Signatures in Batch Verification in VANET",
        tables: vec![Table::new(
            "batch-break-even",
            "How many times as fast a batch is, and the share of forgeries at which it stops paying, by where they fall. The \
             reproduction counts operations at the paper's unit costs.",
            &headings,
            rows,
        )],
        plots: &[
            "batch-phases-model",
            "batch-phases",
            "batch-break-even",
            "batch-share-model",
            "batch-share",
            "batch-cost",
        ],
        differences: &[
            "The published gain needs every signature under one key, and a receiver hears many.",
            "It also needs short, fixed coefficients, with which two forgeries can be made to cancel. We draw 128 fresh bits.",
            "The paper does not give its coefficients' length. The 11 and 15 bits are inferred: they are those of the first primes, for the two sizes of batch.",
            "The count ignores the doublings that a batch shares, and that single verification can use a table for the generator and vector lanes. The measurement has all three.",
        ],
    }
}

pub fn scra(results: &Results) -> Paper {
    let published = [
        ("C-RSA", "scra-rsa", ["256", "8.65", "24"]),
        ("BGLS", "scra-bgls", ["20", "2.45", "18"]),
        ("NTRU", "scra-ntru", ["1,578", "12.83", "516"]),
    ];
    let row = |(name, ours, [bytes, table, gain]): (&str, &str, [&str; 3])| {
        let measured = results.scheme(ours);
        vec![
            name.into(),
            bytes.into(),
            or_dash(measured.map(|m| crate::number::whole(m.signature_bytes as f64))),
            table.into(),
            or_dash(measured.and_then(|m| Some(estimate!(m.table_ms?)? * 1e-3))),
            gain.into(),
            optional(measured.and_then(|m| Some(m.base_sign_us? / m.sign_us))),
            optional(measured.and_then(|m| Some(m.base_sign_us? / m.total_sign_us?))),
        ]
    };
    let headings = [
        "Instance",
        "Bytes, published",
        "Measured",
        "Table, s, published",
        "Measured",
        "Speed-up, published",
        "Measured",
        "Measured with the table",
    ];
    Paper {
        topic: "SCRA",
        authors: "Yavuz, Mudgerikar, Singla, Papapanagiotou and Bertino (2017)",
        title: "Real-Time Digital Signatures for Time-Critical Networks",
        tables: vec![
            Table::new(
                "scra-instances",
                "With (L, b) = (32, 8). The speed-up is of signing, over the base scheme. The paper's times are of a Core \
             i7-6700K, and it has no model to reproduce.",
                &headings,
                published.map(row).into(),
            ),
            end_to_end(results),
        ],
        plots: &["scra", "scra-storage", "scra-delay", "scra-shapes"],
        differences: &[
            "We do not reproduce its claim that SCRA on RSA is 7 times as fast as ECDSA from end to end. Its verifier must hash 32 labels to the size of the modulus and multiply them, and on a road few are in the cache. Present ECDSA libraries take less time than that.",
            "The paper keeps one table for ever, and anyone who has heard 8,161 of its signatures can then forge. We retire a table after 4,000, so each message costs two base signatures in all.",
            "Its RSA has 2048 bits and ours 3072. Its 20 bytes of BGLS imply a 160-bit curve, and ours is BLS12-381. Our sizes also count 20 bytes of epoch and randomness.",
            "In the authors' public code, the timed step of NTRU signing only hashes stored digests. Ours adds 32 Falcon signatures, so the two speed-ups are not of the same thing.",
        ],
    }
}

fn end_to_end(results: &Results) -> Table {
    let ecdsa = (results.scheme("ecdsa:p256")).map(|m| m.sign_us + m.verify_us);
    let row = |(size, name, published): (&str, &str, Option<&str>)| {
        let both = ecdsa.zip(results.scheme(name));
        vec![
            size.into(),
            or_dash(published),
            optional(both.map(|(ecdsa, m)| ecdsa / (m.sign_us + m.verify_us))),
            optional(both.and_then(|(ecdsa, m)| Some(ecdsa / (m.sign_us + m.road_single_us?)))),
        ]
    };
    let sizes = [
        ("RSA-2048", "scra-rsa:2048", Some("7")),
        ("RSA-3072", "scra-rsa", None),
    ];
    let headings = [
        "Instance",
        "Published",
        "Measured, labels cached",
        "Measured on the road",
    ];
    let lead = "How many times as fast SCRA on RSA is as ECDSA from end to end: to sign and then to verify. Our ECDSA is \
        aws-lc's on P-256.";
    Table::new("scra-against-ecdsa", lead, &headings, sizes.map(row).into())
}

pub fn files(results: &Results) -> Paper {
    let mut rows = Vec::new();
    for (megabytes, times) in [FILE_TIMES[0], FILE_TIMES[6]] {
        for (column, (name, ours)) in [("BLS", "bls-weil"), ("ECDSA", "ecdsa:p256")]
            .into_iter()
            .enumerate()
        {
            let is_alike = |cost: &&FileCost| {
                cost.scheme == ours && cost.bytes as f64 == (megabytes * 1e6).round()
            };
            let measured = results.files.iter().find(is_alike);
            rows.push(vec![
                format!("{name}, {megabytes} MB"),
                figure(times[column]),
                or_dash(measured.map(|cost| estimate!(cost.sign_ms))),
                figure(times[2 + column]),
                or_dash(measured.map(|cost| estimate!(cost.verify_ms))),
                or_dash(measured.map(|cost| estimate!(cost.hash_ms))),
            ]);
        }
    }
    let headings = [
        "Case",
        "Sign, published",
        "Measured",
        "Verify, published",
        "Measured",
        "Hashing alone, measured",
    ];
    Paper {
        topic: "File signing with the Weil pairing",
        authors: "Luc, Do and Le (2022)",
        title: "Implementation of Boneh - Lynn - Shacham short digital signature scheme using Weil bilinear pairing based on supersingular elliptic curves",
        tables: vec![Table::new(
            "file-times",
            "Milliseconds. The paper's are of a Core i5-4200U, and it has no model to reproduce. Its ECDSA has 160 bits, and ours is on P-256.",
            &headings,
            rows,
        )],
        plots: &["file-signing", "file-verifying"],
        differences: &[
            "The paper finds BLS faster than ECDSA, but its times grow by about 65 ms a megabyte for one and 320 for the other. Only reading and hashing depend on the size, so it compared two ways of reading a file. Ours share one.",
            "Its curve has at most 79 bits of security. It is not supersingular, and its embedding degree is 6, not 12.",
        ],
    }
}
