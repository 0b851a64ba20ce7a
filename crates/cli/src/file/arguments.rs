//! The arguments of `roadseal file`.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Subcommand};

use super::names::{self, signature_schemes};
use crate::output::Format;

const PRIVATE: &str = "bls_private.key";
const PUBLIC: &str = "bls_public.key";
const SIGNATURE: &str = "bls_signature.sig";

/// Sign and verify any file, with ECDSA or a research scheme
#[derive(Args)]
#[command(after_help = "\
Exit status:
  0  all is well
  1  the signature is not valid for this file and key
  2  wrong usage, a key that is damaged or refuses to sign, or a file that cannot be read or written")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// What to print
    #[arg(long, global = true, value_enum, default_value_t = Format::Text, display_order = 100)]
    pub format: Format,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a private key and its public key; neither file may exist
    #[command(after_help = format!("Schemes:\n{}", names::listed(signature_schemes())))]
    Keygen {
        /// One of the schemes below
        #[arg(long, value_name = "NAME", default_value = "bls:bls12-381", value_parser = scheme)]
        scheme: String,
        /// Where to write the private key
        #[arg(long, value_name = "K", default_value = PRIVATE, value_parser = named_file())]
        key: PathBuf,
        /// Where to write the public key
        #[arg(long, value_name = "P", default_value = PUBLIC, value_parser = named_file())]
        public: PathBuf,
    },
    /// Sign a file of any size
    Sign {
        /// The file to sign; - is standard input
        file: PathBuf,
        /// The private key, which names its scheme
        #[arg(long, value_name = "K", default_value = PRIVATE, value_parser = named_file())]
        key: PathBuf,
        /// Where to write the signature; it replaces an older one
        #[arg(long, value_name = "S", default_value = SIGNATURE, value_parser = named_file())]
        signature: PathBuf,
    },
    /// Check a file against its signature
    Verify {
        /// The file that was signed; - is standard input
        file: PathBuf,
        /// The signer's public key
        #[arg(long, value_name = "P", default_value = PUBLIC, value_parser = named_file())]
        public: PathBuf,
        /// The signature
        #[arg(long, value_name = "S", default_value = SIGNATURE, value_parser = named_file())]
        signature: PathBuf,
    },
}

fn scheme(name: &str) -> Result<String, String> {
    let refusal = if roadseal_lab::measure::canonical_name(name).is_some() {
        "it authenticates packets, and cannot sign a file"
    } else {
        "there is no such scheme"
    };
    let scheme = roadseal_schemes::find(name).map(|scheme| scheme.name());
    scheme.map_err(|_| {
        format!(
            "{refusal}. Choose from:\n{}",
            names::listed(signature_schemes())
        )
    })
}

fn named_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.to_str() {
        Some("-") => Err("only the file to sign or verify can be standard input"),
        _ => Ok(path),
    })
}
