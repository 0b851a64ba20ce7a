//! `EncryptedData`. Nothing is decrypted.

use super::keys::point;
use crate::error::Result;
use crate::reader::Reader;
use crate::{Cipher, Ciphertext, Detail, HashedId8, KeyWrap, Recipient, WrappedKey};

pub(super) fn encrypted_data(r: &mut Reader) -> Result<()> {
    r.list("recipients", recipient_info)?;
    symmetric_ciphertext(r).map(|data| r.report(Detail::Ciphertext(data)))
}

fn recipient_info(r: &mut Reader) -> Result<()> {
    const KINDS: [&str; 5] = [
        "pskRecipInfo",
        "symmRecipInfo",
        "certRecipInfo",
        "signedDataRecipInfo",
        "rekRecipInfo",
    ];

    let index = r.closed_choice(5, "recipients")?;
    let id = HashedId8(r.array("recipientId")?);
    let key = match index {
        0 => WrappedKey::PreShared,
        1 => WrappedKey::Symmetric(symmetric_ciphertext(r)?),
        _ => wrapped_key(r)?,
    };
    let kind = KINDS[usize::from(index)];
    r.report(Detail::Recipient(Recipient { kind, id, key }));
    Ok(())
}

fn wrapped_key<'a>(r: &mut Reader<'a, '_>) -> Result<WrappedKey<'a>> {
    let field = "encKey";
    let scheme = KeyWrap::from_index(r.choice(field)?);
    let known = |r: &mut Reader<'a, '_>, tag_size| {
        let v = Some(point(r, 32, "v")?);
        Ok((v, r.take(16, "c")?, r.take(tag_size, "t")?))
    };
    let (v, c, t) = match scheme {
        KeyWrap::EciesNistP256 | KeyWrap::EciesBrainpoolP256r1 => known(r, 16)?,
        KeyWrap::Sm2 => r.open(field, |r| known(r, 32))?,
        KeyWrap::Other(_) => (None, r.octets(field)?, &[][..]),
    };
    Ok(WrappedKey::Public { scheme, v, c, t })
}

fn symmetric_ciphertext<'a>(r: &mut Reader<'a, '_>) -> Result<Ciphertext<'a>> {
    let field = "ciphertext";
    let cipher = Cipher::from_index(r.choice(field)?);
    let ccm = |r: &mut Reader<'a, '_>| Ok((r.take(12, "nonce")?, r.octets("ccmCiphertext")?));
    let (nonce, bytes) = match cipher {
        Cipher::Aes128Ccm => ccm(r)?,
        Cipher::Sm4Ccm => r.open(field, ccm)?,
        Cipher::Other(_) => (&[][..], r.octets(field)?),
    };
    Ok(Ciphertext {
        cipher,
        nonce,
        bytes,
    })
}
