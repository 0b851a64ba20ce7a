//! Faults that end a whole file. The messages leave the file's name to the caller.

use std::io;

use crate::limits::MAX_GZIP_DEPTH;

/// Why a stream gives no frames at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The stream has no bytes.
    #[error("it is empty")]
    Empty,
    /// The stream is text with nothing in it but blank lines and comments.
    #[error("it is empty but for blank lines and comments")]
    Blank,
    /// The content is in no format that is known here.
    #[error(
        "not a capture: expected pcap, pcapng, a raw message, or hex text with one message a line"
    )]
    NotACapture,
    /// The content is in a format that another program must unpack or convert.
    #[error("it is {format}; {advice}")]
    OtherFormat {
        /// The format, with its article: "a zip archive".
        format: &'static str,
        /// What to do about it.
        advice: &'static str,
    },
    /// The text spreads each frame over rows that start with an offset.
    #[error(
        "line {line} is a row of a hex dump with offsets; put each message on one line, or \
         convert the dump with text2pcap (add `-l 147` if it has no Ethernet headers)"
    )]
    OffsetDump {
        /// The first such line, from 1.
        line: u64,
    },
    /// The stream has more than [`MAX_GZIP_DEPTH`] layers of gzip.
    #[error("it is gzipped more than {MAX_GZIP_DEPTH} times over; unpack it first")]
    GzipTooDeep,
    /// The start of the stream is unreadable, cut short or damaged.
    #[error(transparent)]
    Read(#[from] ReadError),
}

/// Why a stream gives no more frames. Every whole frame before the fault has been given.
///
/// Offsets count uncompressed bytes, except those of the gzip stream itself.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The source failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The stream ends in the middle of something.
    #[error("cut short in the {part} that starts at byte {offset}")]
    CutShort {
        /// What was being read.
        part: &'static str,
        /// Where that starts.
        offset: u64,
    },
    /// The container is damaged, so that the next frame cannot be found.
    #[error("damaged at byte {offset}: {cause}")]
    Damaged {
        /// What is wrong.
        cause: &'static str,
        /// Where it was noticed.
        offset: u64,
    },
    /// The container exceeds one of the [`limits`](crate::limits).
    #[error("more than the limit of {limit} {what}, at byte {offset}")]
    OverLimit {
        /// What there is too much of.
        what: &'static str,
        /// How much is allowed.
        limit: usize,
        /// Where the limit was passed.
        offset: u64,
    },
}

impl ReadError {
    /// Whether the source failed, as opposed to holding bad bytes.
    pub fn is_io(&self) -> bool {
        matches!(self, Self::Io(_))
    }
}
