//! Signing with a key in a PKCS#11 token.

use std::path::PathBuf;

use roadseal::sign::Pkcs11Key;
use zeroize::Zeroizing;

use crate::pki::output::Result;

/// Not an option, since other users can see a command line.
const PIN: &str = "ROADSEAL_PIN";

#[derive(clap::Args)]
#[group(id = "pkcs11_options")]
#[command(next_help_heading = "A key in a token")]
pub struct Arguments {
    /// The PKCS#11 library that holds the key of --ticket; the PIN is taken from ROADSEAL_PIN
    #[arg(long, value_name = "LIBRARY", requires_all = ["ticket", "token", "key_label"])]
    pkcs11: Option<PathBuf>,

    /// The token's label
    #[arg(long, value_name = "LABEL", requires = "pkcs11")]
    token: Option<String>,

    /// The private key's label
    #[arg(long, value_name = "LABEL", requires = "pkcs11")]
    key_label: Option<String>,
}

impl Arguments {
    pub fn key(&self) -> Result<Option<Pkcs11Key>> {
        let (Some(library), Some(token), Some(label)) =
            (&self.pkcs11, &self.token, &self.key_label)
        else {
            return Ok(None);
        };
        let pin = std::env::var(PIN).map_err(|_| format!("put the token's PIN in {PIN}"))?;
        Ok(Some(Pkcs11Key::open(
            library,
            token,
            label,
            &Zeroizing::new(pin),
        )?))
    }
}
