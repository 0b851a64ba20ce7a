//! The `roadseal` command, with one more scheme: Schnorr signatures on secp256k1, as in BIP 340.

use std::process::ExitCode;

use roadseal_schemes::{Claims, Error, Proposal, Secures};
use secp256k1::{Keypair, XOnlyPublicKey, schnorr};

struct Schnorr;

impl Proposal for Schnorr {
    type SigningKey = Keypair;
    type VerifyingKey = XOnlyPublicKey;

    fn claims(&self) -> Claims {
        let mut claims = Claims::new("schnorr", Secures::Signature);
        (claims.bits, claims.constant_time) = (Some(128), true);
        claims
    }

    fn generate(&self) -> Result<(Vec<u8>, Vec<u8>), Error> {
        loop {
            let secret = random()?;
            if let Some(pair) = self.signing_key(&secret) {
                let (public, _parity) = pair.x_only_public_key();
                return Ok((secret.into(), public.to_byte_array().into()));
            }
        }
    }

    fn signing_key(&self, secret: &[u8]) -> Option<Keypair> {
        Keypair::from_secret_bytes(secret.try_into().ok()?).ok()
    }

    fn verifying_key(&self, public: &[u8]) -> Option<XOnlyPublicKey> {
        XOnlyPublicKey::from_byte_array(public.try_into().ok()?).ok()
    }

    fn sign(&self, key: &mut Keypair, message: &[u8]) -> Result<Vec<u8>, Error> {
        let signature = schnorr::sign_with_aux_rand(message, key, &random()?);
        Ok(signature.to_byte_array().into())
    }

    fn verify(&self, key: &XOnlyPublicKey, message: &[u8], signature: &[u8]) -> bool {
        let signature = signature
            .try_into()
            .map(schnorr::Signature::from_byte_array);
        signature.is_ok_and(|signature| schnorr::verify(&signature, message, key).is_ok())
    }
}

fn random() -> Result<[u8; 32], Error> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)?;
    Ok(bytes)
}

fn main() -> ExitCode {
    roadseal_schemes::register(Schnorr).expect("no other scheme has the name");
    roadseal_cli::run(std::env::args_os()).into()
}
