//! A certificate and its key.

use std::ffi::{c_char, c_int, c_void};

use roadseal::sign::{self, Credential, KeyError, SigningKey, SoftwareKey};

use crate::arguments::{byte_strings, roadseal_bytes, sized, text};
use crate::status::{Failure, Result};

/// Signs with a key that is kept elsewhere, such as in a hardware module. It returns 0 on success.
///
/// `digest` is a finished hash of `size` bytes, 32 or 48, which must not be hashed again.
/// `signature` is to get r and then s, each big-endian and of that size.
pub type roadseal_sign_fn = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        digest: *const u8,
        size: usize,
        signature: *mut u8,
    ) -> c_int,
>;

/// A version 3 certificate and its key. Exactly one of `key_pem` and `sign` is set.
#[repr(C)]
pub struct roadseal_credential {
    pub struct_size: usize,
    /// The certificate in COER, and then its issuers in order. Only an implicit one must have them.
    pub chain: *const roadseal_bytes,
    pub chain_count: usize,
    /// The private key as PKCS#8 or SEC 1 PEM. The library wipes its copy when the signer ends.
    pub key_pem: *const c_char,
    /// It is called from roadseal_sign, with `context`, which must last as long as the signer.
    pub sign: roadseal_sign_fn,
    pub context: *mut c_void,
}

/// # Safety
///
/// The pointer, and those in the struct, are as the crate's contract says.
pub unsafe fn read(credential: *const roadseal_credential) -> Result<Credential> {
    // SAFETY: the caller vouches for all three.
    let (given, chain, pem) = unsafe {
        let given = sized("credential", credential)?;
        let chain = byte_strings("credential->chain", given.chain, given.chain_count)?;
        let pem = (!given.key_pem.is_null()).then(|| text("credential->key_pem", given.key_pem));
        (given, chain, pem.transpose()?)
    };
    let context = given.context;
    Ok(match (pem, given.sign) {
        _ if chain.is_empty() => return Err(Failure::argument("credential->chain is empty")),
        (Some(pem), None) => {
            let key = SoftwareKey::from_pem(pem).map_err(sign::Error::from)?;
            Credential::new(&chain, key)?
        }
        (None, Some(sign)) => Credential::new(&chain, ForeignKey { sign, context })?,
        _ => {
            let problem = "a credential needs exactly one of key_pem and sign";
            return Err(Failure::argument(problem));
        }
    })
}

struct ForeignKey {
    sign: unsafe extern "C" fn(*mut c_void, *const u8, usize, *mut u8) -> c_int,
    context: *mut c_void,
}

// SAFETY: the context is only passed back to the callback, on the thread that calls `roadseal_sign`.
// Which thread that is, is the caller's choice.
unsafe impl Send for ForeignKey {}
// SAFETY: as above, and the signer's lock admits one call at a time.
unsafe impl Sync for ForeignKey {}

impl SigningKey for ForeignKey {
    fn sign(&self, digest: &[u8]) -> std::result::Result<Vec<u8>, KeyError> {
        let (size, mut signature) = (digest.len(), vec![0; 2 * digest.len()]);
        // SAFETY: the buffers have the sizes that `roadseal_sign_fn` states, and the header makes
        // the context outlast the signer.
        match unsafe { (self.sign)(self.context, digest.as_ptr(), size, signature.as_mut_ptr()) } {
            0 => Ok(signature),
            code => Err(KeyError::new(format!("the key's callback returned {code}"))),
        }
    }
}
