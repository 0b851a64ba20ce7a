//! A file that is a bare message or certificate, or several joined by `cat`.

use std::io::Read;

use super::input::Input;
use super::{Record, sniff};
use crate::damage::Problem;
use crate::layers;
use crate::{Damage, OpenError, ReadError};

pub(super) struct Raw {
    /// The largest frame, in bytes.
    limit: usize,
    /// Nothing can be found after an oversized frame, since its end is unknown.
    ended: bool,
    /// A fault in the stream, held back until the whole messages before it are out.
    fault: Option<ReadError>,
}

impl Raw {
    pub fn open<R: Read>(input: &mut Input<R>, limit: usize) -> Result<Self, OpenError> {
        let mut raw = Self {
            limit,
            ended: false,
            fault: None,
        };
        let start = raw.look_ahead(input);
        if layers::is_v2x(start) {
            Ok(raw)
        } else {
            Err(raw
                .fault
                .map_or_else(|| sniff::refusal(start), OpenError::Read))
        }
    }

    pub fn next<'a, R: Read>(
        &mut self,
        input: &'a mut Input<R>,
    ) -> Result<Option<Record<'a>>, ReadError> {
        if self.ended {
            return Ok(None);
        }
        let offset = input.offset();
        let rest = self.look_ahead(input);
        let extent = layers::bare_extent(rest);
        if rest.is_empty() || (extent.is_none() && self.fault.is_some()) {
            return self.fault.take().map_or(Ok(None), Err);
        }
        // Bytes after a message stay with it, unless they start another.
        let len = extent
            .and_then(|len| Some(len + layers::next_bare(&rest[len..])?))
            .unwrap_or(rest.len());
        if len > self.limit {
            self.ended = true;
            let damage = Damage::new("raw message", offset, Problem::TooLarge(self.limit));
            return Ok(Some(Record::damaged(damage)));
        }
        Ok(Some(Record::bare(input.take(len))))
    }

    /// The rest of the stream, up to a byte more than the largest frame.
    fn look_ahead<'a, R: Read>(&mut self, input: &'a mut Input<R>) -> &'a [u8] {
        if self.fault.is_none() {
            self.fault = input.fill(self.limit + 1).err();
        }
        let window = input.window();
        &window[..window.len().min(self.limit + 1)]
    }
}
