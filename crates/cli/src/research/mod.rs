//! The research schemes' options in the ordinary commands, and their own commands.

pub mod aggregate;
pub mod group;

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::error::ErrorKind;
use roadseal::Builder;
use roadseal::generate::{Scenario, Traffic};
use roadseal::pki::{Options, Pki};
use roadseal::research::SchemeNames;
use roadseal_air::group::Group;
use roadseal_air::{Admission, Name, signatures};

pub use roadseal_air::open;

use crate::complain;
use crate::file::names::listed;
use crate::generate::Oversized;
use crate::pki::output::Result;
use crate::text::counted;

/// Of a receiver.
#[derive(Args)]
pub struct Receiving {
    /// Trust a test PKI: it stands for --trust DIR/trust, the PKI's --scheme, and a member's keys
    #[arg(long, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(pki))]
    pki: Option<(PathBuf, Admission)>,

    /// Accept a research scheme, such as bls:bls12-381 or ml-dsa-44; may be repeated
    ///
    /// Without its name, a research scheme is unsupported.
    #[arg(long = "scheme", value_name = "NAME", value_parser = name)]
    schemes: Vec<Name>,
}

/// Of `pki init`.
#[derive(Args)]
pub struct Issuing {
    /// The scheme of the tickets, or a MAC protocol: bls:bls12-381, scra-rsa, ml-dsa-44, hash-chain, tesla, ...
    #[arg(long, value_name = "NAME", value_parser = name)]
    #[cfg_attr(feature = "http", arg(conflicts_with = "url"))]
    scheme: Option<Name>,

    /// The scheme of the root and the authorities, such as ml-dsa-65 [default: ECDSA on --curve]
    #[arg(long, value_name = "NAME", value_parser = name)]
    #[cfg_attr(feature = "http", arg(conflicts_with = "url"))]
    issuer_scheme: Option<Name>,
}

/// Of `generate`.
#[derive(Args)]
pub struct Sending {
    /// Of hash-chain or 2flip, send as this vehicle, even if it is revoked; may be repeated
    #[arg(long = "member", value_name = "N", conflicts_with_all = ["vehicles", "trace"])]
    members: Vec<u32>,

    /// Build each SCRA ticket's table, and sign from it; the signatures are the same without
    #[arg(long)]
    tables: bool,
}

/// Opens a PKI for its keys, and warns if they are weak.
pub fn open_to_sign(folder: &Path) -> Result<Pki> {
    let pki = open(folder)?;
    if let Some(names) = SchemeNames::read(folder)? {
        warn([names.scheme.parse()?, names.issuer_scheme.parse()?]);
    }
    Ok(pki)
}

impl Receiving {
    pub fn trust_folder(&self) -> Option<PathBuf> {
        self.pki.as_ref().map(|(folder, _)| folder.join("trust"))
    }

    /// Exits on wrong usage, as the parser does.
    pub fn apply(&self, builder: Builder) -> Builder {
        let mut admission = self.pki.clone().map(|it| it.1).unwrap_or_default();
        if let Err(error) = self.schemes.iter().try_for_each(|&it| admission.admit(it)) {
            clap::Error::raw(
                ErrorKind::MissingRequiredArgument,
                format!("{error} with --pki\n"),
            )
            .exit();
        }
        warn(admission.names().iter().copied());
        admission.apply(builder)
    }
}

impl Issuing {
    /// Also says what was made, unless that is an ordinary PKI on the curve of the options.
    pub fn init(&self, folder: &Path, options: &Options) -> Result<(Pki, Option<String>)> {
        let Self {
            scheme,
            issuer_scheme,
        } = *self;
        let pki = roadseal_air::init(folder, options.clone(), scheme, issuer_scheme)?;
        if scheme.or(issuer_scheme).is_none() {
            return Ok((pki, None));
        }
        warn(scheme.into_iter().chain(issuer_scheme));
        warn_of_size(&pki);
        let curve = options.curve.to_string();
        let count = options.tickets as u64;
        let made = match (scheme, issuer_scheme) {
            (Some(name @ Name::Protocol(_)), _) if name.as_str().starts_with("tesla") => {
                format!("an authority of {name}")
            }
            (Some(name @ Name::Protocol(_)), _) => {
                format!("an authority of {name} and {}", counted(count, "vehicle"))
            }
            (Some(name @ Name::Standard(_)), None) => {
                format!(
                    "a root, an authority and {} on {name}",
                    counted(count, "ticket")
                )
            }
            _ => {
                let [tickets, issuers] =
                    [scheme, issuer_scheme].map(|it| it.map_or(&*curve, |it| it.as_str()));
                format!(
                    "a root and an authority on {issuers}, and {} on {tickets},",
                    counted(count, "ticket")
                )
            }
        };
        Ok((pki, Some(made)))
    }
}

impl Sending {
    pub fn traffic(&self, pki: &Pki, scenario: &Scenario) -> Result<Traffic> {
        let mut pki = pki.clone();
        if self.tables {
            pki.set_catalogue(signatures::with_tables);
        }
        let traffic = roadseal_air::traffic(&pki, scenario, &self.members)?;
        let group = Group::find(pki.folder())?.filter(|_| self.members.is_empty());
        // TESLA has no register.
        if let Some(Ok(vehicles)) = group.map(|it| it.vehicles()) {
            let good = vehicles
                .iter()
                .filter(|it| it.listed_until.or(it.shut_out).is_none());
            if let guests @ 1.. = u64::from(scenario.vehicles).saturating_sub(good.count() as u64) {
                let guests = counted(guests, "vehicle");
                complain(
                    "warning",
                    format_args!(
                        "{guests} will send unregistered, and cannot be traced: see `roadseal pki add-member`"
                    ),
                );
            }
        }
        Ok(traffic)
    }
}

/// Warns of those that are weak.
pub fn warn(names: impl IntoIterator<Item = Name>) {
    let mut warnings = Vec::from_iter(names.into_iter().filter_map(Name::warning));
    warnings.dedup();
    warnings.iter().for_each(|words| complain("warning", words));
}

/// Tries a second of one vehicle's beacons. A PKI that cannot make those still has its uses.
fn warn_of_size(pki: &Pki) {
    let mut scenario = Scenario::default();
    (scenario.vehicles, scenario.seconds) = (1, 1);
    let mut oversized = Oversized::default();
    let frames = roadseal_air::traffic(pki, &scenario, &[])
        .into_iter()
        .flatten();
    frames
        .flatten()
        .for_each(|frame| oversized.add_frame(&frame.bytes));
    oversized.warn("trial beacon");
}

fn pki(folder: PathBuf) -> std::result::Result<(PathBuf, Admission), roadseal_air::Error> {
    Admission::of_pki(&folder).map(|admission| (folder, admission))
}

fn name(text: &str) -> std::result::Result<Name, String> {
    text.parse().map_err(with_choices)
}

/// An error in a scheme's name, followed by the names that there are.
pub fn with_choices(error: roadseal_air::Error) -> String {
    format!(
        "{error}. Choose from:\n{}\nSCRA also takes a size and a shape, as in scra-rsa:2048:64x4",
        listed(usual_names())
    )
}

/// Every scheme's, and SCRA's with its default parameters only.
pub fn usual_names() -> Vec<String> {
    let is_usual = |name: &String| !(name.starts_with("scra") && name.contains(':'));
    Name::all()
        .map(|it| it.to_string())
        .filter(is_usual)
        .collect()
}
