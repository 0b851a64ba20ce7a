//! What can go wrong with a PKI.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use crate::sign;

/// A PKI could not be made, read or changed, or cannot give what was asked. It displays as one line.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("cannot {verb} {}: {source}", path.display())]
    Io {
        verb: &'static str,
        path: PathBuf,
        source: io::Error,
    },
    #[error(transparent)]
    Sign(sign::Error),
    #[error("{0}")]
    Other(String),
}

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self(Cause::Other(message.to_string()))
    }

    /// For `map_err`: the failure to do `verb` to `path`.
    pub(crate) fn io(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| {
            Self(Cause::Io {
                verb,
                path: path.into(),
                source,
            })
        }
    }

    /// For `map_err`: the failure to do `verb` to the file or folder that the error names.
    pub(super) fn durable(verb: &'static str) -> impl FnOnce(roadseal_durable::Error) -> Self {
        move |error| Self::io(verb, &error.path)(error.source)
    }

    /// What is wrong with the contents of `path`.
    pub(crate) fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::new(format_args!("{}: {problem}", path.display()))
    }
}

impl From<sign::Error> for Error {
    fn from(error: sign::Error) -> Self {
        Self(Cause::Sign(error))
    }
}

/// Returns an [`Error`] with this message.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::pki::Error::new(format_args!($($message)*)))
    };
}
pub(crate) use fail;
