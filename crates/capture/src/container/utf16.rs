//! UTF-16 to UTF-8, for text that Notepad or PowerShell saved.

use std::io::Read;

use super::input::Input;
use super::order::Order;
use crate::ReadError;

pub(super) struct Utf16<R> {
    input: Input<R>,
    order: Order,
}

impl<R: Read> Utf16<R> {
    pub fn new(input: Input<R>, order: Order) -> Self {
        Self { input, order }
    }

    /// Waits for at least one character. Zero means the end.
    pub fn read(&mut self, out: &mut [u8]) -> Result<usize, ReadError> {
        if !self.input.fill(2)? {
            // A tool that appends a one-byte line end leaves half a unit behind.
            return match self.input.window() {
                [] | [b'\n' | b'\r' | 0] => Ok(0),
                _ => Err(ReadError::CutShort {
                    part: "UTF-16 character",
                    offset: self.input.offset(),
                }),
            };
        }
        let units = (self.input.window().len() / 2).min(out.len() / 3);
        let mut written = 0;
        for unit in self.input.take(2 * units).chunks_exact(2) {
            // No surrogate pair is hex syntax, so which character it was does not matter.
            let character = char::from_u32(self.order.u16(unit, 0).into())
                .unwrap_or(char::REPLACEMENT_CHARACTER);
            written += character.encode_utf8(&mut out[written..]).len();
        }
        Ok(written)
    }
}
