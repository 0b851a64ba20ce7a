//! The folder that a report is written to.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use roadseal_durable::{Change, Mode};

use super::Report;
use super::page::GENERATOR;
use crate::Error;
use crate::results::{Results, check_room};

/// A report names its generator in the head of its page.
const HEAD_BYTES: u64 = 64 << 10;
const FOREIGN: &str =
    "it is not part of an earlier report, so it is left as it is; choose another folder";

/// A folder that is new, holds an earlier report, or has no page.
pub struct Folder {
    path: PathBuf,
    was_report: bool,
}

impl Folder {
    /// Fails before any time is spent if the folder will not do.
    pub fn prepare(path: &Path) -> Result<Self, Error> {
        Change::default().folder(path, false)?;
        check_room(&path.join("measurements.json"))?;
        let (page, mut html) = (path.join("index.html"), Vec::new());
        let was_report =
            match File::open(&page).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut html)) {
                Ok(_) if String::from_utf8_lossy(&html).contains(GENERATOR) => true,
                Ok(_) => return Err(Error::in_file(&page, FOREIGN)),
                Err(error) if error.kind() == ErrorKind::NotFound => false,
                Err(error) => return Err(Error::io(&page)(error)),
            };
        Ok(Self {
            path: path.into(),
            was_report,
        })
    }

    /// For when no report could be made: saves minutes of measuring, unless that would replace
    /// earlier measurements.
    pub fn rescue(&self, results: &Results) -> Result<(), Error> {
        let (path, mut change) = (self.path.join("measurements.json"), Change::default());
        if !path.exists() {
            change.folder(&self.path, false)?;
            change.write(&path, results.to_json().as_bytes(), Mode::Replace)?;
        }
        Ok(change.commit()?)
    }

    /// Writes all the files or none, and gives the path of the page.
    pub fn write(&self, report: &Report) -> Result<PathBuf, Error> {
        let paths = Vec::from_iter(report.files.iter().map(|(name, _)| self.path.join(name)));
        let is_foreign =
            |path: &&PathBuf| !self.was_report && path.exists() && Results::open(path).is_err();
        if let Some(path) = paths.iter().find(is_foreign) {
            return Err(Error::in_file(path, FOREIGN));
        }
        let mut change = Change::default();
        change.folder(&self.path, false)?;
        for (path, (_, text)) in paths.iter().zip(&report.files) {
            change.write(path, text.as_bytes(), Mode::Replace)?;
        }
        change.commit()?;
        Ok(self.path.join("index.html"))
    }
}
