//! Where frames come from.

use std::fmt;
use std::io::Read;
use std::path::PathBuf;

/// A capture, hex text or raw message, gzipped or not. The format is found from the content.
pub struct Source(pub(super) Kind);

pub(super) enum Kind {
    Path(PathBuf),
    Stream(Box<dyn Read + Send>),
}

impl Source {
    /// How far past a message a stream is searched for its certificate, unless
    /// [`Self::LOOK_AHEAD_BYTES`] comes first. The message's record waits meanwhile.
    pub const LOOK_AHEAD_FRAMES: usize = 65_536;
    /// The same bound, in bytes of frames.
    pub const LOOK_AHEAD_BYTES: usize = 16 << 20;

    /// A file, which is opened when its turn comes. A pipe or a device is read as a stream.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self(Kind::Path(path.into()))
    }

    /// A stream, such as standard input. A thread of its own reads it, so records keep coming
    /// while it is still being written.
    pub fn stream(stream: impl Read + Send + 'static) -> Self {
        Self(Kind::Stream(Box::new(stream)))
    }

    /// The path, if the source can be read more than once.
    pub(super) fn rereadable(&self) -> Option<PathBuf> {
        match &self.0 {
            Kind::Path(path)
                if path
                    .metadata()
                    .map_or(true, |file| file.is_file() || file.is_dir()) =>
            {
                Some(path.clone())
            }
            _ => None,
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Path(path) => f.debug_tuple("Source").field(path).finish(),
            Kind::Stream(_) => f.write_str("Source(stream)"),
        }
    }
}
