/// Why a key could not be made or used. A signature that does not verify is a verdict, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No scheme has this name.
    #[error("no signature scheme is named {0:?}")]
    UnknownScheme(String),
    /// The bytes are not a key of this scheme.
    #[error("not a valid key: {0}")]
    Key(String),
    /// The signer will not sign, as when its budget is spent.
    #[error("the signer refuses: {0}")]
    Refused(String),
    /// What a signer keeps beside its key is missing, damaged or cannot be written. The text names
    /// the file.
    #[error("{0}")]
    Storage(String),
    /// The system gave no random bytes, or a library failed.
    #[error("{0}")]
    System(String),
    /// A scheme of your own cannot have this name.
    #[error("{0}")]
    Name(String),
}

impl From<getrandom::Error> for Error {
    fn from(error: getrandom::Error) -> Self {
        Self::System(format!("the system gave no random bytes: {error}"))
    }
}
