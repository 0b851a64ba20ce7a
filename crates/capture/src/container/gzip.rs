//! Gzip streams of one or more members (RFC 1952).
//!
//! This drives the decompressor directly. The `Read` adapters of flate2 drop
//! the output of a call that meets damage, and with it whole frames; they also
//! wait for input while they still hold output, which stalls a live pipe.

use std::io::Read;

use flate2::{Decompress, FlushDecompress, Status};

use super::input::Input;
use crate::ReadError;

pub(super) const MAGIC: [u8; 2] = [0x1f, 0x8b];

pub(super) struct Gzip<R> {
    input: Input<R>,
    state: State,
}

enum State {
    BetweenMembers,
    InMember { start: u64, inflater: Decompress },
    Corrupt,
}

impl<R: Read> Gzip<R> {
    pub fn new(input: Input<R>) -> Self {
        Self {
            input,
            state: State::BetweenMembers,
        }
    }

    /// Waits for at least one byte. Zero means the end.
    pub fn read(&mut self, out: &mut [u8]) -> Result<usize, ReadError> {
        loop {
            match &mut self.state {
                State::BetweenMembers => {
                    if !self.start_member()? {
                        return Ok(0);
                    }
                }
                State::InMember { start, inflater } => {
                    let (was_in, was_out) = (inflater.total_in(), inflater.total_out());
                    let status =
                        inflater.decompress(self.input.window(), out, FlushDecompress::None);
                    let consumed = (inflater.total_in() - was_in) as usize;
                    let produced = (inflater.total_out() - was_out) as usize;
                    self.input.take(consumed);
                    match status {
                        Err(_) => self.state = State::Corrupt,
                        Ok(Status::StreamEnd) => self.state = State::BetweenMembers,
                        Ok(_) if consumed + produced > 0 => {}
                        Ok(_) if !self.input.window().is_empty() => self.state = State::Corrupt,
                        Ok(_) if self.input.fill(1)? => {}
                        Ok(_) => {
                            return Err(ReadError::CutShort {
                                part: "gzip stream",
                                offset: *start,
                            });
                        }
                    }
                    if produced > 0 {
                        return Ok(produced);
                    }
                }
                State::Corrupt => return Err(self.damaged("the gzip stream is corrupt")),
            }
        }
    }

    fn start_member(&mut self) -> Result<bool, ReadError> {
        // Tapes and some loggers pad a file with zeros, and gzip itself accepts that.
        while self.input.peek(1)? == [0] {
            let zeros = self
                .input
                .window()
                .iter()
                .take_while(|&&byte| byte == 0)
                .count();
            self.input.take(zeros);
        }
        match self.input.peek(MAGIC.len())? {
            [] => Ok(false),
            head if MAGIC.starts_with(head) => {
                let inflater = Decompress::new_gzip(15);
                self.state = State::InMember {
                    start: self.input.offset(),
                    inflater,
                };
                Ok(true)
            }
            _ => Err(self.damaged("other data follows the gzip stream")),
        }
    }

    fn damaged(&self, cause: &'static str) -> ReadError {
        ReadError::Damaged {
            cause,
            offset: self.input.offset(),
        }
    }
}
