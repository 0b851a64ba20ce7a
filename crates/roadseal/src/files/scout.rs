//! A second reader that runs ahead through the files to find a missing certificate.
//!
//! It moves only when one is missing, only as far as it must, and never back. So a file is read
//! at most twice, and once if every certificate comes in time.

use std::collections::VecDeque;
use std::fs::File;
use std::path::PathBuf;

use roadseal_capture::Reader;
use roadseal_core::{Input, Search};

/// A source's number and a frame's.
pub type Position = (usize, u64);

pub struct Scout {
    /// Each source's path, if it is a file.
    files: Vec<Option<PathBuf>>,
    source: usize,
    reader: Option<Reader<File>>,
    /// Where each certificate that it has learned, and that the run has not reached, was found.
    lead: VecDeque<Position>,
}

impl Scout {
    pub fn new(files: Vec<Option<PathBuf>>) -> Self {
        Self {
            files,
            source: 0,
            reader: None,
            lead: VecDeque::new(),
        }
    }

    /// Searches the files past `reached`. Faults are passed over: the run will meet and report them.
    pub fn search(&mut self, reached: Position, search: &mut Search) {
        self.lead
            .drain(..self.lead.partition_point(|found| *found <= reached));
        if self.source < reached.0 {
            (self.source, self.reader) = (reached.0, None);
        }
        while !search.is_done() && self.lead.len() < Search::LEAD && self.source < self.files.len()
        {
            if self.reader.is_none() {
                let file = self.files[self.source]
                    .as_ref()
                    .and_then(|path| File::open(path).ok());
                self.reader = file.and_then(|file| Reader::new(file).ok());
            }
            match self.reader.as_mut().map(Reader::next_frame) {
                Some(Ok(Some(frame))) => {
                    let position = (self.source, frame.number);
                    if position > reached {
                        self.lead.extend(std::iter::repeat_n(
                            position,
                            search.learn(Input::Frame(frame)),
                        ));
                    }
                }
                _ => (self.source, self.reader) = (self.source + 1, None),
            }
        }
    }
}
