//! Measuring IEEE 1609.2 messages on P-256, under a test PKI, from bytes to acceptance.

use std::num::NonZero;

use roadseal::pki::{Options, Pki};
use roadseal::sign::{self, Header, Signer};
use roadseal::{Psid, Time64, Trust, Verdict, Verifier};
use tempfile::TempDir;

use super::library::Library;
use super::timing::{Samples, Timing};
use super::{
    BEACONS, Error, Measurement, PAYLOAD_BYTES, PacketSize, Protocol, SENDERS, payload, require,
};
use crate::estimate::keep;

pub const ALL: [Protocol; 4] = [
    ("1609.2", || known(false)),
    ("1609.2-implicit", || known(true)),
    ("1609.2-unknown", unknown),
    ("1609.2-library", library),
];

const REFUSED: &str = "a good message was refused";
/// A second of beacons, which has the certificate as often as a road does.
const ROUNDS: usize = 10;
/// How many first messages are timed one at a time.
const FIRSTS: usize = 60;

/// Vehicles that each have a ticket.
struct Fleet {
    pki: Pki,
    /// Plays each vehicle in turn.
    signer: Signer,
    header: Header,
    keygen: Timing,
    signing: Samples,
    _folder: TempDir,
}

/// Senders that the verifier has heard for a second, and so has tables for.
fn known(implicit: bool) -> Result<Measurement, Error> {
    let mut fleet = Fleet::new(implicit, SENDERS)?;
    let messages = fleet.send(SENDERS, ROUNDS)?;
    let mut verifier = fleet.verifier()?;
    let mut accepts = |messages: &[Vec<u8>]| accepted(&mut verifier, messages);
    let first = time(&mut accepts, &messages[..FIRSTS], 1, Samples::default())?;
    require(accepts(&messages), REFUSED)?;
    let [single, batch] = [1, BEACONS].map(|size| time_again(&mut accepts, &messages, size));
    let note = if implicit {
        "Through roadseal: BSMs under implicit certificates, from senders that have tables."
    } else {
        "Through roadseal: CAMs under explicit certificates, from senders that have tables."
    };
    let mut measurement = fleet.measurement(single?, &messages[SENDERS], note)?;
    keep!(measurement.first_verify_us = first.timing());
    measurement.set_batch(batch?, SENDERS);
    Ok(measurement)
}

/// Each message is its sender's first, so its certificate is verified too.
fn unknown() -> Result<Measurement, Error> {
    const REGULARS: usize = 4;
    let mut fleet = Fleet::new(false, BEACONS + REGULARS)?;
    let strangers = fleet.send(BEACONS, 1)?;
    // A ticket's first signature is slow, and a sender makes few of those.
    fleet.signing = Samples::default();
    // These earn the tables that any busy receiver has: the generator's and the authority's.
    let regulars = fleet.send(REGULARS, 100)?;
    let [mut single, mut road, mut batch] = std::array::from_fn(|_| Samples::default());
    for size in [&[1][..], &[SENDERS; 3], &[BEACONS; 5]].concat() {
        let mut verifier = fleet.verifier()?;
        let mut accepts = |messages: &[Vec<u8>]| accepted(&mut verifier, messages);
        require((0..12).all(|_| accepts(&regulars)), REFUSED)?;
        let (samples, messages) = match size {
            1 => (&mut single, &strangers[..FIRSTS]),
            SENDERS => (&mut road, &strangers[..]),
            _ => (&mut batch, &strangers[..]),
        };
        *samples = time(&mut accepts, messages, size, std::mem::take(samples))?;
    }
    fleet.header.critical = true;
    let note =
        "Through roadseal: every CAM is from a new sender, and brings a certificate to check.";
    let single = single.timing();
    let mut measurement = fleet.measurement(single, &strangers[0], note)?;
    measurement.set_road(road.timing(), single);
    keep!(measurement.first_verify_us = single);
    measurement.set_batch(batch.timing(), BEACONS);
    Ok(measurement)
}

fn library() -> Result<Measurement, Error> {
    let mut fleet = Fleet::new(false, SENDERS)?;
    let messages = fleet.send(SENDERS, ROUNDS)?;
    let authority = fleet
        .pki
        .trust_folder()
        .join(Pki::AUTHORITY)
        .with_extension("oer");
    let library = Library::under(&std::fs::read(authority)?);
    let mut library = library.ok_or(Error::WrongVerdict("the authority was refused"))?;
    let mut accepts =
        |messages: &[Vec<u8>]| messages.iter().all(|message| library.accepts(message));
    let first = time(&mut accepts, &messages[..FIRSTS], 1, Samples::default())?;
    require(accepts(&messages[..SENDERS]), REFUSED)?;
    let single = time_again(&mut accepts, &messages, 1)?;
    let note = "The CAMs of 1609.2, through aws-lc-rs with its keys prepared. It checks signatures, and no other rule.";
    let mut measurement = fleet.measurement(single, &messages[SENDERS], note)?;
    keep!(measurement.first_verify_us = first.timing());
    measurement.set_road(single, single);
    Ok(measurement)
}

fn accepted(verifier: &mut Verifier, messages: &[Vec<u8>]) -> bool {
    let records = verifier.verify(messages);
    records
        .iter()
        .all(|record| record.verdict() == Verdict::Accepted)
}

type Accepts<'a> = &'a mut dyn FnMut(&[Vec<u8>]) -> bool;

/// Adds a sample for each `size` messages. Then a changed one must be refused.
fn time(
    accepts: Accepts,
    messages: &[Vec<u8>],
    size: usize,
    mut samples: Samples,
) -> Result<Samples, Error> {
    for together in messages.chunks_exact(size) {
        require(samples.time_many(size, || accepts(together)), REFUSED)?;
    }
    let mut changed = messages[0].clone();
    changed[PAYLOAD_BYTES / 2] ^= 1;
    require(!accepts(&[changed]), "a changed message was accepted")?;
    Ok(samples)
}

/// No verifier here remembers a verdict from one call to the next, so the messages can be reused.
fn time_again(accepts: Accepts, messages: &[Vec<u8>], size: usize) -> Result<Timing, Error> {
    let mut samples = Samples::default();
    while samples.wants_more(20) {
        samples = time(accepts, messages, size, samples)?;
    }
    Ok(samples.timing())
}

impl Fleet {
    fn new(implicit: bool, vehicles: usize) -> Result<Self, Error> {
        let (folder, mut options) = (tempfile::tempdir()?, Options::default());
        (options.implicit, options.tickets) = (implicit, vehicles);
        let pki = Pki::init(folder.path(), &options).map_err(Error::standard)?;
        let header = Header::new(Psid(if implicit { 32 } else { 36 }), sign::now());
        let mut keygen = Samples::default();
        for _ in 0..100 {
            let key = keygen.time(|| sign::SoftwareKey::generate(options.curve));
            key.map_err(Error::standard)?;
        }
        Ok(Self {
            signer: pki.signer().map_err(Error::standard)?,
            pki,
            header,
            keygen: keygen.timing(),
            signing: Samples::default(),
            _folder: folder,
        })
    }

    /// The next vehicles each send a beacon in each round. The messages are in order of time.
    fn send(&mut self, vehicles: usize, rounds: usize) -> Result<Vec<Vec<u8>>, Error> {
        let (mut messages, start) = (vec![Vec::new(); vehicles * rounds], self.header.time);
        for vehicle in 0..vehicles {
            self.header.time = start;
            self.signer
                .change_pseudonym(&self.header)
                .map_err(Error::standard)?;
            for place in (vehicle..messages.len()).step_by(vehicles) {
                messages[place] = self.beacon(&payload(place))?;
            }
        }
        Ok(messages)
    }

    /// The last vehicle's next.
    fn beacon(&mut self, payload: &[u8]) -> Result<Vec<u8>, Error> {
        self.header.time = Time64(self.header.time.0 + 100_000);
        let signed = self
            .signing
            .time(|| self.signer.sign(&self.header, payload));
        signed.map_err(Error::standard)
    }

    fn verifier(&self) -> Result<Verifier, Error> {
        let builder = Verifier::builder().threads(NonZero::<usize>::MIN);
        let (mut verifier, mut trust) = (builder.build().map_err(Error::standard)?, Trust::new());
        trust
            .add_path(self.pki.trust_folder())
            .map_err(Error::standard)?;
        require(
            verifier.set_trust(&trust).is_empty(),
            "the test PKI was refused",
        )?;
        Ok(verifier)
    }

    fn measurement(
        mut self,
        verify: Timing,
        usual: &[u8],
        note: &str,
    ) -> Result<Measurement, Error> {
        let sign = std::mem::take(&mut self.signing).timing();
        let packet_bytes = PacketSize::count(|payload| Ok(self.beacon(payload)?.len()))?;
        self.header.critical = true;
        let certified = self.beacon(&payload(0))?;
        let signing = "Signing includes the signer's check of its own signature.";
        Ok(Measurement {
            signature_bytes: usual.len() - PAYLOAD_BYTES,
            certified_bytes: Some(certified.len() - PAYLOAD_BYTES),
            packet_bytes,
            public_key_bytes: 33,
            security_bits: Some(128),
            constant_time: true,
            notes: vec![note.into(), signing.into()],
            ..Measurement::of(self.keygen, sign, verify)
        })
    }
}
