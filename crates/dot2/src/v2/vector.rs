//! The legacy format's integers and vectors.

use crate::error::{Problem, Result, saturate};
use crate::list::ReadEntry;
use crate::reader::{Field, Reader, to_length};
use crate::{List, limits};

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

    /// The same for the body of a structure of type `kind`, which is reported.
    pub(super) fn opaque_vector(&mut self, field: Field, kind: u8) -> Result<()> {
        let bytes = self.vector(field)?;
        self.report_opaque(field, kind.into(), bytes);
        Ok(())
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

    /// A vector whose entries are read again when they are wanted.
    pub(super) fn vector_of<T>(
        &mut self,
        field: Field,
        entry: ReadEntry<'a, T>,
    ) -> Result<List<'a, T>> {
        let mut count = 0;
        let bytes = self.entries(limits::MAX_LIST, field, |r| {
            count += 1;
            entry(r).map(drop)
        })?;
        Ok(List::new(bytes, count, entry))
    }

    /// A vector of entries of `size` bytes each, any value of which `entry` accepts.
    pub(super) fn fixed_entries<T>(
        &mut self,
        size: usize,
        field: Field,
        entry: ReadEntry<'a, T>,
    ) -> Result<List<'a, T>> {
        let bytes = self.entries(limits::MAX_LIST, field, |r| r.skip(size, field))?;
        Ok(List::new(bytes, bytes.len() / size, entry))
    }
}
