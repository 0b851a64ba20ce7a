//! Encodings written out by hand, and a corpus that has every form.

use std::sync::LazyLock;

use roadseal_dot2::{Certificate, Content, Error, Message, Signed};
use roadseal_testkit::{Curve, Form, Pki, Signer};

/// Reads hex in which `ab*3` stands for `ababab`.
pub fn bytes(text: &str) -> Vec<u8> {
    let word = |word: &str| {
        let (digits, times) = word.split_once('*').unwrap_or((word, "1"));
        hex::decode(digits).unwrap().repeat(times.parse().unwrap())
    };
    text.split_whitespace().flat_map(word).collect()
}

pub fn signed(input: &[u8]) -> Signed<'_> {
    match Message::parse(input).unwrap().content {
        Content::Signed(signed) => signed,
        other => panic!("not signed data: {other:?}"),
    }
}

pub fn carried<'a>(signed: &Signed<'a>) -> Vec<Certificate<'a>> {
    let mut all = Vec::new();
    signed.for_each_certificate(|certificate| all.push(certificate));
    all
}

pub fn message_error(text: &str) -> Error {
    Message::parse(&bytes(text)).unwrap_err()
}

pub fn certificate_error(text: &str) -> Error {
    Certificate::parse(&bytes(text)).unwrap_err()
}

/// The fields of signed data, each in hex.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub hash: &'a str,
    pub payload: &'a str,
    pub header: &'a str,
    pub signer: &'a str,
    pub signature: &'a str,
}

pub const DATA: Data = Data {
    hash: "00",
    payload: "40 0380 02 6869",
    header: "40 0124 0000000000000007",
    signer: "80 0102030405060708",
    signature: "80 80 11*32 22*32",
};

impl Data<'_> {
    pub fn text(self) -> String {
        [
            "0381",
            self.hash,
            self.payload,
            self.header,
            self.signer,
            self.signature,
        ]
        .join(" ")
    }

    pub fn bytes(self) -> Vec<u8> {
        bytes(&self.text())
    }
}

/// The fields of a certificate, each in hex.
#[derive(Clone, Copy)]
pub struct Cert<'a> {
    /// The preamble, version and type.
    pub start: &'a str,
    pub issuer: &'a str,
    /// The preamble of `toBeSigned`.
    pub present: &'a str,
    pub id: &'a str,
    pub validity: &'a str,
    /// Everything between the validity and the key.
    pub optional: &'a str,
    pub key: &'a str,
    pub signature: &'a str,
}

pub const CERT: Cert = Cert {
    start: "80 03 00",
    issuer: "80 aa*8",
    present: "00",
    id: "83",
    validity: "00000064 84 0002",
    optional: "",
    key: "80 80 82 33*32",
    signature: "80 80 44*32 55*32",
};

impl Cert<'_> {
    pub fn text(self) -> String {
        let head = [
            self.start,
            self.issuer,
            self.present,
            self.id,
            "000000 0000",
        ];
        let tail = [self.validity, self.optional, self.key, self.signature];
        format!("{} {}", head.join(" "), tail.join(" "))
    }

    pub fn bytes(self) -> Vec<u8> {
        bytes(&self.text())
    }
}

/// Pairs of `Cert::present` and `Cert::optional` that reach every known alternative.
pub const OPTIONAL_FIELDS: [(&str, &str); 10] = [
    ("50", "80 01*8 0064  0101 00 0124"),
    ("50", "81 0102 01*32  0101 00 0124"),
    ("50", "82 0103 01*24  0101 00 0124"),
    (
        "50",
        "83 0103 800114 810114 0102 0506 820348 0101 07 0102 00080009  0101 00 0124",
    ),
    (
        "30",
        "e0  0103 00 0120  80 0124 80 02 0102  80 03204097 81 04 03010203",
    ),
    ("08", "0102 00 81  e0 80 0101 00 0124 0102 01ff c0"),
    (
        "04",
        "0101 00 80 0103 80 0124 80 0102 00 0107  80 0125 81  80 0126 82 04 0101 01ff",
    ),
    ("13", "0101 00 0124  00 80 83 66*32"),
    ("11", "0101 00 0124  00 81 84 66*64"),
    ("11", "0101 00 0124  01 82 41 84 67*64"),
];

/// Encrypted data with every kind of recipient.
pub const ENCRYPTED: &str = "0382 0105  80 01*8  81 02*8 80 0a*12 02 0b0b \
    82 03*8 80 82 0c*32 0d*32  83 04*8 81 84 0c*64 0d*32  84 05*8 82 51 83 0c*32 0d*48 \
    81 10 0a*12 03 0e0e0e";

/// A header with every field that comes before the extension marker.
pub const FULL_HEADER: &str = "7e 03204097 0000000000000007 0000000000000009 \
    ffffffff 00000002 0003  010203  00 040506 0007  81 80 08*16";

pub static MESSAGES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let extended = "c0 0124 0000000000000007 020480 05 0101 010203";
    let mut all = vec![
        bytes("0380 8180 00*128"),
        bytes(ENCRYPTED),
        Data {
            header: FULL_HEADER,
            ..DATA
        }
        .bytes(),
        Data {
            header: extended,
            ..DATA
        }
        .bytes(),
        Data {
            payload: "20 81 30 09*48",
            ..DATA
        }
        .bytes(),
    ];
    for certificate in CERTIFICATES.iter().filter(|bytes| bytes[0] != 2) {
        let signer = &format!("81 0101 {}", hex::encode(certificate));
        all.push(Data { signer, ..DATA }.bytes());
    }
    let mut pki = Pki::new(1);
    // On a 384-bit curve, `rasn` 0.30 would garble it when it encodes it again.
    let requested = pki.root(Curve::NistP256).r_form(Form::Compressed).build();
    for (curve, signer) in Curve::ALL.into_iter().zip(Signer::ALL) {
        let root = pki.root(curve).r_form(Form::Uncompressed).build();
        let car = pki
            .ticket(&root, curve)
            .key_form(Form::Uncompressed)
            .build();
        let inner = car.message().signer(signer).r_form(Form::Uncompressed);
        let outer = car
            .message()
            .nested(&inner)
            .requested_certificate(&requested);
        all.push(inner.sign());
        all.push(outer.encryption_key(Form::Uncompressed).sign());
    }
    let root = pki.root(Curve::NistP256).legacy().build();
    let car = pki
        .ticket(&root, Curve::NistP256)
        .r_form(Form::Uncompressed)
        .build();
    all.extend(Signer::ALL.map(|signer| car.message().signer(signer).sign()));
    all
});

pub static CERTIFICATES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let by_hand = |(present, optional)| {
        Cert {
            present,
            optional,
            ..CERT
        }
        .bytes()
    };
    let mut all = OPTIONAL_FIELDS.map(by_hand).to_vec();
    let mut pki = Pki::new(2);
    for curve in Curve::ALL {
        let root = pki
            .root(curve)
            .key_form(Form::Uncompressed)
            .r_form(Form::Uncompressed)
            .build();
        let car = pki.ticket(&root, curve).r_form(Form::Compressed).build();
        all.extend([root.certificate().to_vec(), car.certificate().to_vec()]);
    }
    let root = pki.root(Curve::NistP256).build();
    let implicit = pki.ticket(&root, Curve::NistP256).implicit().build();
    let legacy = pki
        .root(Curve::NistP256)
        .legacy()
        .r_form(Form::Uncompressed)
        .build();
    all.extend([
        implicit.certificate().to_vec(),
        legacy.certificate().to_vec(),
    ]);
    all
});
