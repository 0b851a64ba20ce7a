//! A key in a PKCS#11 token.

use std::fmt;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use cryptoki::context::{CInitializeArgs, CInitializeFlags, Pkcs11};
use cryptoki::error::{Error, RvError};
use cryptoki::mechanism::Mechanism;
use cryptoki::object::{Attribute, KeyType, ObjectClass, ObjectHandle};
use cryptoki::session::{Session, UserType};
use cryptoki::slot::Slot;
use cryptoki::types::AuthPin;

use super::SigningKey;
use crate::KeyError;

/// A private key that stays in a PKCS#11 token, such as a hardware security module.
pub struct Pkcs11Key {
    /// A session takes one operation at a time.
    session: Mutex<Session>,
    key: ObjectHandle,
}

impl Pkcs11Key {
    /// Loads the library `module`, logs in to the token labelled `token`, and finds the private key
    /// labelled `label` in it.
    ///
    /// # Errors
    ///
    /// One of those steps fails, or a label names more than one thing.
    pub fn open(module: &Path, token: &str, label: &str, pin: &str) -> Result<Self, KeyError> {
        let library = Pkcs11::new(module)
            .map_err(|error| KeyError::new(format!("cannot load {}: {error}", module.display())))?;
        // The library and its login are shared by the whole process, and so by other keys.
        match library.initialize(CInitializeArgs::new(CInitializeFlags::OS_LOCKING_OK)) {
            Ok(()) | Err(Error::Pkcs11(RvError::CryptokiAlreadyInitialized, _)) => {}
            Err(error) => return Err(failed(error)),
        }
        let session = library
            .open_ro_session(slot(&library, token)?)
            .map_err(failed)?;
        match session.login(UserType::User, Some(&AuthPin::from(pin))) {
            Ok(()) | Err(Error::Pkcs11(RvError::UserAlreadyLoggedIn, _)) => {}
            Err(Error::Pkcs11(RvError::PinIncorrect, _)) => {
                return Err(KeyError::new(format!(
                    "the PIN of token {token:?} is wrong"
                )));
            }
            Err(error) => return Err(failed(error)),
        }
        let keys = session.find_objects(&[
            Attribute::Class(ObjectClass::PRIVATE_KEY),
            Attribute::KeyType(KeyType::EC),
            Attribute::Label(label.into()),
        ]);
        let key = only(&keys.map_err(failed)?, "elliptic-curve key", label)?;
        let session = Mutex::new(session);
        Ok(Self { session, key })
    }
}

impl SigningKey for Pkcs11Key {
    fn sign(&self, digest: &[u8]) -> Result<Vec<u8>, KeyError> {
        let session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        session
            .sign(&Mechanism::Ecdsa, self.key, digest)
            .map_err(failed)
    }
}

impl fmt::Debug for Pkcs11Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pkcs11Key").finish_non_exhaustive()
    }
}

fn slot(library: &Pkcs11, token: &str) -> Result<Slot, KeyError> {
    let mut slots = library.get_slots_with_initialized_token().map_err(failed)?;
    slots.retain(|&slot| {
        library
            .get_token_info(slot)
            .is_ok_and(|info| info.label() == token)
    });
    only(&slots, "token", token)
}

fn only<T: Copy>(found: &[T], kind: &str, label: &str) -> Result<T, KeyError> {
    let count = match found {
        [one] => return Ok(*one),
        [] => "no",
        _ => "more than one",
    };
    Err(KeyError::new(format!(
        "{count} {kind} is labelled {label:?}"
    )))
}

fn failed(error: Error) -> KeyError {
    KeyError::new(format!("the token failed: {error}"))
}
