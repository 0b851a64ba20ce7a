//! `EncryptedData`, which is walked only to find damage and its end.

use super::keys::point;
use crate::error::Result;
use crate::reader::Reader;

pub(super) fn encrypted_data(r: &mut Reader) -> Result<()> {
    r.list("recipients", recipient_info)?;
    symmetric_ciphertext(r)
}

fn recipient_info(r: &mut Reader) -> Result<()> {
    let kind = r.closed_choice(5, "recipients")?;
    r.skip(8, "recipientId")?;
    match kind {
        0 => Ok(()),
        1 => symmetric_ciphertext(r),
        _ => match r.choice("encKey")? {
            0 | 1 => wrapped_key(r, 16),
            2 => r.open("encKey", |r| wrapped_key(r, 32)),
            _ => r.octets("encKey").map(drop),
        },
    }
}

fn wrapped_key(r: &mut Reader, tag_size: usize) -> Result<()> {
    point(r, 32, "v")?;
    r.skip(16, "c")?;
    r.skip(tag_size, "t")
}

fn symmetric_ciphertext(r: &mut Reader) -> Result<()> {
    match r.choice("ciphertext")? {
        0 => ccm_ciphertext(r),
        1 => r.open("ciphertext", ccm_ciphertext),
        _ => r.octets("ciphertext").map(drop),
    }
}

fn ccm_ciphertext(r: &mut Reader) -> Result<()> {
    r.skip(12, "nonce")?;
    r.octets("ccmCiphertext").map(drop)
}
