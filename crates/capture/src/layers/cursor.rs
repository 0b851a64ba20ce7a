//! A position in a frame.

use std::ops::Range;

use crate::Damage;
use crate::damage::Problem;

/// The bytes that a layer may read, and where they lie in the frame.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub rest: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn new(frame: &'a [u8]) -> Self {
        Self { rest: frame, at: 0 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.at..self.at + self.rest.len()
    }

    /// The cursor `len` bytes on, if the frame is that long.
    #[inline]
    pub fn after(self, len: usize) -> Option<Self> {
        Some(Self {
            rest: self.rest.get(len..)?,
            at: self.at + len,
        })
    }

    /// The cursor with at most `len` bytes left.
    #[inline]
    pub fn up_to(self, len: usize) -> Self {
        Self {
            rest: &self.rest[..len.min(self.rest.len())],
            ..self
        }
    }

    /// The cursor over `part`, which must be a slice of `rest`.
    pub fn narrowed_to(self, part: &'a [u8]) -> Self {
        Self {
            rest: part,
            at: self.at + (part.as_ptr().addr() - self.rest.as_ptr().addr()),
        }
    }

    #[inline]
    pub fn take<const N: usize>(&mut self, field: &'static str) -> Result<&'a [u8; N], Damage> {
        let (taken, rest) = self
            .rest
            .split_first_chunk()
            .ok_or_else(|| self.damage(field, Problem::CutShort))?;
        *self = Self {
            rest,
            at: self.at + N,
        };
        Ok(taken)
    }

    #[inline]
    pub fn skip(&mut self, len: usize, field: &'static str) -> Result<(), Damage> {
        *self = self
            .after(len)
            .ok_or_else(|| self.damage(field, Problem::CutShort))?;
        Ok(())
    }

    #[inline]
    pub fn u8(&mut self, field: &'static str) -> Result<u8, Damage> {
        Ok(self.take::<1>(field)?[0])
    }

    /// Big-endian.
    #[inline]
    pub fn u16(&mut self, field: &'static str) -> Result<u16, Damage> {
        Ok(u16::from_be_bytes(*self.take(field)?))
    }

    /// Damage in a field that starts here.
    #[inline]
    pub fn damage(self, field: &'static str, problem: Problem) -> Damage {
        Damage::new(field, self.at as u64, problem)
    }
}
