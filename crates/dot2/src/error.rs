//! Why some bytes are not a message or a certificate.

use std::fmt;

/// A damaged encoding: which field, where, and what is wrong with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    field: &'static str,
    offset: u32,
    problem: Problem,
}

impl Error {
    /// Where the fault lies, in bytes from the start of the input. It equals the
    /// input's length when the field is missing altogether.
    pub fn offset(&self) -> usize {
        self.offset as usize
    }

    /// The standard's name for the field.
    pub fn field(&self) -> &'static str {
        self.field
    }

    /// The same error for an input that starts `by` bytes into a frame.
    #[must_use]
    pub fn shifted(self, by: usize) -> Self {
        let offset = self.offset.saturating_add(saturate(by));
        Self { offset, ..self }
    }

    #[cold]
    pub(crate) fn new(field: &'static str, offset: usize, problem: Problem) -> Self {
        Self {
            field,
            offset: saturate(offset),
            problem,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at byte {}: ", self.field, self.offset)?;
        match self.problem {
            Problem::Short { needs, left } => {
                let plural = if needs == 1 { "" } else { "s" };
                let bound = if needs == u32::MAX { "at least " } else { "" };
                let verb = if left == 1 { "is" } else { "are" };
                write!(f, "needs {bound}{needs} byte{plural}, {left} {verb} left")
            }
            Problem::Surplus(1) => f.write_str("leaves 1 byte of its length unused"),
            Problem::Surplus(bytes) => write!(f, "leaves {bytes} bytes of its length unused"),
            Problem::TooMany { limit } => write!(f, "has more than {limit} entries"),
            Problem::TooWide { limit } => write!(f, "is a number of more than {limit} bytes"),
            Problem::TooDeep { limit } => write!(f, "nests more than {limit} deep"),
            Problem::Version(version) => write!(f, "cannot be {version} here"),
            Problem::Tag(byte) => write!(f, "has no alternative {byte:#04x}"),
            Problem::NotShortest => f.write_str("is not in its shortest encoding"),
            Problem::Padding => f.write_str("has padding bits that are not zero"),
            Problem::Empty => f.write_str("is empty"),
            Problem::Missing => f.write_str("is missing"),
            Problem::Repeated => f.write_str("appears twice"),
            Problem::Fill => f.write_str("is a filler and not a value"),
            Problem::WrongType => f.write_str("does not fit the certificate's key and signature"),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Problem {
    Short { needs: u32, left: u32 },
    Surplus(u32),
    TooMany { limit: u32 },
    TooWide { limit: u32 },
    TooDeep { limit: u32 },
    Version(u8),
    Tag(u8),
    NotShortest,
    Padding,
    Empty,
    Missing,
    Repeated,
    Fill,
    WrongType,
}

/// Narrow numbers keep `Error`, and so every `Result` on the hot path, small.
pub(crate) fn saturate(value: usize) -> u32 {
    u32::try_from(value).unwrap_or(u32::MAX)
}
