//! Linkage values, by which all the pseudonyms of one device are revoked at once (IEEE 1609.2
//! §5.1.3.4).

use aes::Aes128;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use roadseal_dot2::LinkageSeed;
use sha2::{Digest, Sha256};

/// The seed of the following period.
pub fn next(LinkageSeed { authority, seed }: LinkageSeed) -> LinkageSeed {
    let mut block = [0; 32];
    block[..2].copy_from_slice(&authority);
    block[2..18].copy_from_slice(&seed);
    let seed = *Sha256::digest(block).first_chunk().expect("32 bytes");
    LinkageSeed { authority, seed }
}

/// The linkage value of each certificate j in the period of these seeds.
pub fn values(seeds: [LinkageSeed; 2]) -> impl Fn(u32) -> [u8; 9] {
    let halves = seeds.map(|half| (half.authority, Aes128::new(&half.seed.into())));
    move |j| {
        let mut value = [0; 9];
        for (authority, cipher) in &halves {
            let mut input = [0; 16];
            input[..2].copy_from_slice(authority);
            input[2..6].copy_from_slice(&j.to_be_bytes());
            let mut output = input.into();
            cipher.encrypt_block(&mut output);
            for (i, byte) in value.iter_mut().enumerate() {
                *byte ^= output[i] ^ input[i];
            }
        }
        value
    }
}
