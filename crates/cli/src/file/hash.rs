//! Hashing the input, with a progress bar.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use roadseal_schemes::file::{self, FileError};

/// The file to sign or verify.
pub struct Input<'a> {
    path: &'a Path,
    /// `None` is standard input.
    file: Option<File>,
}

impl<'a> Input<'a> {
    pub fn open(path: &'a Path) -> Result<Self, FileError> {
        let file = match path {
            _ if is_stdin(path) => Ok(None),
            _ if path.is_dir() => Err(io::Error::from(ErrorKind::IsADirectory)),
            _ => File::open(path).map(Some),
        };
        let file = file.map_err(FileError::at(path))?;
        Ok(Self { path, file })
    }

    pub fn path(&self) -> Option<&'a Path> {
        self.file.as_ref().map(|_| self.path)
    }

    pub fn sha256(self) -> Result<[u8; 32], FileError> {
        let sha256 = match self.file {
            Some(file) => {
                let metadata = file.metadata().ok().filter(|metadata| metadata.is_file());
                file::sha256(progress_bar(metadata.map(|metadata| metadata.len())).wrap_read(file))
            }
            // A bar would draw over what someone types.
            None if io::stdin().is_terminal() => file::sha256(io::stdin().lock()),
            None => file::sha256(progress_bar(None).wrap_read(io::stdin().lock())),
        };
        sha256.map_err(FileError::at(name(self.path)))
    }
}

/// What to call a path in a message.
pub fn name(path: &Path) -> &Path {
    if is_stdin(path) {
        Path::new("standard input")
    } else {
        path
    }
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn progress_bar(total_bytes: Option<u64>) -> ProgressBar {
    let (bar, template) = match total_bytes {
        Some(total) => (
            ProgressBar::new(total),
            "{wide_bar} {percent:>3}%  {bytes_per_sec}  {eta} left",
        ),
        None => (
            ProgressBar::no_length(),
            "{spinner} {bytes}  {bytes_per_sec}",
        ),
    };
    let style = ProgressStyle::with_template(template).expect("a valid template");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
