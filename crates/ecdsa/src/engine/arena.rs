//! The memory that all tables live in.

use memmap2::{MmapMut, MmapOptions};

use crate::Error;
use crate::kernel::{Kernels, Table};
use crate::lanes::Entry;

/// The window of a sender's table: 37 rows, 148 KiB. A wider one repays its building only after
/// more messages than most pseudonyms send.
pub const SENDER_WINDOW: u32 = 7;
/// The window of a busy curve's table for its generator: 20 rows, 5 MiB.
pub const GENERATOR_WINDOW: u32 = 13;

const SLOT: usize = Table::entries(SENDER_WINDOW);
const GENERATOR: usize = Table::entries(GENERATOR_WINDOW);
const GENERATORS: usize = Kernels::CURVES.len() * GENERATOR;
const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;
/// The most that is [claimed](Arena::claim) ahead, so that a generous limit stays only a limit.
const CLAIMED: usize = 64 << 20;

/// Room for each curve's generator, then slots for senders. Pages cost nothing until written.
pub struct Arena {
    memory: MmapMut,
    slots: usize,
}

impl Arena {
    pub fn new(sender_bytes: usize) -> Result<Self, Error> {
        let slots = (sender_bytes / size_of::<Entry>()).min(Table::REACH - GENERATORS) / SLOT;
        let bytes = ((GENERATORS + slots * SLOT) * size_of::<Entry>()).next_multiple_of(HUGE_PAGE);
        let memory = MmapOptions::new().len(bytes).no_reserve_swap().map_anon();
        let memory = memory.map_err(|cause| Error::Memory { bytes, cause })?;
        // Look-ups are random, so with small pages nearly each one misses the TLB. A refusal
        // costs only speed.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self { memory, slots })
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Has the system hand over the pages of the slots from `first` on, which must be unused. The
    /// first write to a huge page can stall for milliseconds, above all in a virtual machine.
    pub fn claim(&mut self, first: usize) {
        let offset = |slot| (GENERATORS + slot * SLOT) * size_of::<Entry>();
        let unused = &mut self.memory[offset(first)..offset(self.slots)];
        for page in unused.chunks_mut(PAGE).take(CLAIMED / PAGE) {
            page[0] = 0;
        }
    }

    pub fn entries(&self) -> &[Entry] {
        bytemuck::cast_slice(&self.memory)
    }

    pub fn generator(curve: usize, window: u32) -> Table {
        Table {
            start: (curve * GENERATOR) as u32,
            window,
        }
    }

    #[inline]
    pub fn slot(slot: u32) -> Table {
        Table {
            start: GENERATORS as u32 + slot * SLOT as u32,
            window: SENDER_WINDOW,
        }
    }

    /// The entries of each table. The tables are distinct and in ascending order.
    pub fn tables_mut(&mut self, tables: impl IntoIterator<Item = Table>) -> Vec<&mut [Entry]> {
        let mut rest: &mut [Entry] = bytemuck::cast_slice_mut(&mut self.memory);
        let mut position = 0;
        let cut = |Table { start, window }| {
            let (skip, length) = (start as usize - position, Table::entries(window));
            position += skip + length;
            &mut rest
                .split_off_mut(..skip + length)
                .expect("a table of this arena")[skip..]
        };
        tables.into_iter().map(cut).collect()
    }
}
