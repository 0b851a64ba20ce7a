//! Reading one source, a batch at a time.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use roadseal_capture::{OpenError, ReadError, Reader};

use super::source::{Kind, Source};
use crate::batch::Batch;

/// How long a slow stream is given to fill a batch.
const PATIENCE: Duration = Duration::from_millis(50);

/// How a source ended.
pub type Ending = Result<(), OpenError>;

pub enum Feed {
    /// Reading never has to wait, so it is done by whoever needs frames.
    File(Box<Reader<Counted<File>>>),
    /// A thread waits for frames, so that those that have come can be verified meanwhile.
    Stream(Arc<Mailbox>),
}

/// Counts the bytes that it reads, for progress.
pub struct Counted<R>(R, Arc<AtomicU64>);

#[derive(Default)]
pub struct Mailbox {
    state: Mutex<Mail>,
    changed: Condvar,
}

#[derive(Default)]
struct Mail {
    batch: Batch,
    ending: Option<Ending>,
    abandoned: bool,
}

impl Feed {
    pub fn file(path: &Path, counter: Arc<AtomicU64>) -> Result<Self, OpenError> {
        let file = File::open(path).map_err(ReadError::Io)?;
        Ok(Self::File(Box::new(Reader::new(Counted(file, counter))?)))
    }

    pub fn stream(source: Source, counter: Arc<AtomicU64>) -> Result<Self, OpenError> {
        let mailbox = Arc::new(Mailbox::default());
        let shared = Arc::clone(&mailbox);
        let deliver = move || {
            // A reader that panics must still end the wait of the other side.
            let ending = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                shared.deliver(source, counter)
            }));
            let panicked = |_| Err(ReadError::Io(io::Error::other("the reader panicked")).into());
            shared.lock().ending = Some(ending.unwrap_or_else(panicked));
            shared.changed.notify_all();
        };
        let builder = std::thread::Builder::new().name("roadseal-reader".into());
        builder.spawn(deliver).map_err(ReadError::Io)?;
        Ok(Self::Stream(mailbox))
    }

    /// Fills an empty batch. Returns how the source ended, if it did.
    pub fn fill(&mut self, batch: &mut Batch) -> Option<Ending> {
        match self {
            Self::File(reader) => {
                while !batch.is_full() {
                    match reader.next_frame() {
                        Ok(Some(frame)) => batch.push(&frame),
                        Ok(None) => return Some(Ok(())),
                        Err(error) => return Some(Err(error.into())),
                    }
                }
                None
            }
            Self::Stream(mailbox) => mailbox.collect(batch),
        }
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        if let Self::Stream(mailbox) = self {
            mailbox.lock().abandoned = true;
            mailbox.changed.notify_all();
        }
    }
}

impl Mailbox {
    fn deliver(&self, source: Source, counter: Arc<AtomicU64>) -> Ending {
        let stream = match source.0 {
            Kind::Path(path) => Box::new(File::open(path).map_err(ReadError::Io)?),
            Kind::Stream(stream) => stream,
        };
        let mut reader = Reader::new(Counted(stream, counter))?;
        while let Some(frame) = reader.next_frame()? {
            let no_room = |mail: &mut Mail| mail.batch.is_full() && !mail.abandoned;
            let mut mail = self
                .changed
                .wait_while(self.lock(), no_room)
                .expect(UNPOISONED);
            if mail.abandoned {
                break;
            }
            mail.batch.push(&frame);
            if mail.batch.len() == 1 || mail.batch.is_full() {
                self.changed.notify_all();
            }
        }
        Ok(())
    }

    fn collect(&self, batch: &mut Batch) -> Option<Ending> {
        let empty = |mail: &mut Mail| mail.batch.len() == 0 && mail.ending.is_none();
        let filling = |mail: &mut Mail| !mail.batch.is_full() && mail.ending.is_none();
        let mail = self
            .changed
            .wait_while(self.lock(), empty)
            .expect(UNPOISONED);
        let (mut mail, _) = self
            .changed
            .wait_timeout_while(mail, PATIENCE, filling)
            .expect(UNPOISONED);
        std::mem::swap(batch, &mut mail.batch);
        self.changed.notify_all();
        mail.ending.take()
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, Mail> {
        self.state.lock().expect(UNPOISONED)
    }
}

const UNPOISONED: &str = "nothing panics while it holds the mailbox";

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
