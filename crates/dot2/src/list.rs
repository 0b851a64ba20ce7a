//! A list that is decoded as it is walked.

use std::fmt;

use crate::error::Result;
use crate::reader::Reader;

pub(crate) type ReadEntry<'a, T> = fn(&mut Reader<'a, '_>) -> Result<T>;

/// The entries of a list that has been found well-formed. Copy it to walk it again.
pub struct List<'a, T> {
    rest: &'a [u8],
    left: usize,
    read: ReadEntry<'a, T>,
}

impl<'a, T> List<'a, T> {
    /// `read` must have read `count` entries from `bytes` before.
    #[inline(always)]
    pub(crate) fn new(bytes: &'a [u8], count: usize, read: ReadEntry<'a, T>) -> Self {
        Self {
            rest: bytes,
            left: count,
            read,
        }
    }

    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.rest
    }

    /// Whether no entry is left.
    pub fn is_empty(&self) -> bool {
        self.left == 0
    }
}

impl<T> Iterator for List<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.left = self.left.checked_sub(1)?;
        let mut reader = Reader::new(self.rest);
        let entry = (self.read)(&mut reader).expect("these bytes have been read before");
        self.rest = reader.rest();
        Some(entry)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl<T> ExactSizeIterator for List<'_, T> {}

impl<T> Default for List<'_, T> {
    fn default() -> Self {
        Self::new(&[], 0, |_| unreachable!("the list is empty"))
    }
}

impl<T> Clone for List<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<'_, T> {}

impl<T: PartialEq> PartialEq for List<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        Iterator::eq(*self, *other)
    }
}

impl<T: Eq> Eq for List<'_, T> {}

impl<T: fmt::Debug> fmt::Debug for List<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(*self).finish()
    }
}
