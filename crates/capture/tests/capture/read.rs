//! Reads a whole stream into values that a test can compare.

use std::io::{self, Read};

use roadseal_capture::{Link, OpenError, ReadError, Reader, UnixTime};

#[derive(Clone, Debug, PartialEq)]
pub struct Owned {
    pub time: Option<UnixTime>,
    pub link: Link,
    pub bytes: Vec<u8>,
    pub cut: bool,
    pub damage: Option<String>,
}

/// The frames, which must be numbered from 1, and the error that ended them.
pub fn try_read(source: impl Read) -> Result<(Vec<Owned>, Option<ReadError>), OpenError> {
    let mut reader = Reader::new(source)?;
    let mut frames = Vec::new();
    let error = loop {
        match reader.next_frame() {
            Ok(Some(frame)) => {
                assert_eq!(frame.number, frames.len() as u64 + 1);
                frames.push(Owned {
                    time: frame.time,
                    link: frame.link,
                    bytes: frame.bytes.to_vec(),
                    cut: frame.cut,
                    damage: frame.damage.map(|damage| damage.to_string()),
                });
            }
            end => break end.err(),
        }
    };
    assert!(matches!(reader.next_frame(), Ok(None)), "the end is final");
    Ok((frames, error))
}

/// The frames of a file that must read to its end.
#[track_caller]
pub fn frames(file: impl AsRef<[u8]>) -> Vec<Owned> {
    let (frames, error) = try_read(file.as_ref()).unwrap();
    assert!(error.is_none(), "{error:?}");
    frames
}

#[track_caller]
pub fn contents(file: impl AsRef<[u8]>) -> Vec<Vec<u8>> {
    frames(file)
        .into_iter()
        .inspect(|frame| assert_eq!(frame.damage, None))
        .map(|frame| frame.bytes)
        .collect()
}

/// How many frames come before the fault in a file, and the message about it.
#[track_caller]
pub fn fault(file: impl AsRef<[u8]>) -> (usize, String) {
    let (frames, error) = try_read(file.as_ref()).unwrap();
    let error = error.expect("a fault");
    assert!(!error.is_io());
    (frames.len(), error.to_string())
}

#[track_caller]
pub fn refusal(file: impl AsRef<[u8]>) -> OpenError {
    Reader::new(file.as_ref()).unwrap_err()
}

/// Gives one byte a call, and is interrupted before each.
pub struct Trickle<'a> {
    rest: &'a [u8],
    interrupted: bool,
}

impl<'a> Trickle<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            rest: bytes,
            interrupted: false,
        }
    }
}

impl Read for Trickle<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.interrupted = !self.interrupted;
        if self.interrupted {
            Err(io::ErrorKind::Interrupted.into())
        } else {
            self.rest.read(&mut out[..1])
        }
    }
}

/// Fails where a pipe with a silent writer would block.
pub struct Stalled;

impl Read for Stalled {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::TimedOut.into())
    }
}
