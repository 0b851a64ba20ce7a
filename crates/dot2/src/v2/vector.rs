//! The legacy format's integers and vectors.

use crate::error::{Problem, Result, saturate};
use crate::limits;
use crate::reader::{Field, Reader, to_length};

impl<'a> Reader<'a, '_> {
    /// An `IntX`: each leading one-bit announces one more byte.
    #[inline]
    pub(super) fn int_x(&mut self, field: Field) -> Result<u64> {
        let width = self.peek(field)?.leading_ones() as usize + 1;
        let number = self.number(width, field)?;
        Ok(number & ((1 << (7 * width)) - 1))
    }

    /// A vector whose content is not read.
    #[inline]
    pub(super) fn vector(&mut self, field: Field) -> Result<&'a [u8]> {
        let length = to_length(self.int_x(field)?);
        self.take(length, field)
    }

    /// A vector of at most `limit` entries, which must fill it exactly. Returns
    /// their bytes.
    #[inline]
    pub(super) fn entries(
        &mut self,
        limit: usize,
        field: Field,
        mut entry: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<&'a [u8]> {
        let length = to_length(self.int_x(field)?);
        self.within(length, field, |r| {
            let bytes = r.rest();
            let mut count = 0;
            while !r.rest().is_empty() {
                if count == limit {
                    let limit = saturate(limit);
                    return Err(r.error(r.rest(), field, Problem::TooMany { limit }));
                }
                entry(r)?;
                count += 1;
            }
            Ok(bytes)
        })
    }

    /// A vector of entries of `size` bytes each.
    pub(super) fn fixed_entries(&mut self, size: usize, field: Field) -> Result<()> {
        (self.entries(limits::MAX_LIST, field, |r| r.skip(size, field))).map(drop)
    }
}
