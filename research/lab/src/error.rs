//! Why the lab cannot do what was asked.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use crate::{OutOfRange, measure};

/// It displays as one line, unless it lists choices.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A parameter is absurd.
    #[error(transparent)]
    Range(#[from] OutOfRange),
    /// The options do not go together.
    #[error("{0}")]
    Usage(String),
    /// A file cannot be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A file does not hold what it should. The text names the file.
    #[error("{0}")]
    Content(String),
    /// Something failed as it was measured.
    #[error("{name}: {source}")]
    Measuring {
        /// The scheme or the sweep.
        name: String,
        /// How it failed.
        source: measure::Error,
    },
}

impl Error {
    /// What is wrong with a file's content.
    pub fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::Content(format!("{}: {problem}", path.display()))
    }

    /// For `map_err`.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        |source| Self::Io {
            path: path.into(),
            source,
        }
    }
}

impl From<roadseal_durable::Error> for Error {
    fn from(error: roadseal_durable::Error) -> Self {
        Self::io(&error.path)(error.source)
    }
}

/// A copy of an I/O error, which cannot be cloned.
pub(crate) fn copy(error: &io::Error) -> io::Error {
    (error.raw_os_error()).map_or_else(
        || io::Error::new(error.kind(), error.to_string()),
        io::Error::from_raw_os_error,
    )
}
