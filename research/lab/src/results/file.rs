//! The file that holds saved measurements.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use roadseal_durable::{Change, Mode};

use super::{LoadError, Results};
use crate::Error;

impl Results {
    /// Loads a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let results = match path.as_os_str() == "-" {
            true => Self::load(io::stdin().lock()),
            false => Self::load(File::open(path).map_err(Error::io(path))?),
        };
        results.map_err(|error| match error {
            LoadError::Io(error) => Error::io(path)(error),
            _ => Error::in_file(path, error),
        })
    }

    /// Replaces earlier measurements whole or not at all, and replaces no file of another kind.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        check_room(path)?;
        Ok(roadseal_durable::write(
            path,
            self.to_json().as_bytes(),
            Mode::Output,
        )?)
    }
}

/// Fails if results could not be saved there without a loss.
pub fn check_room(path: &Path) -> Result<(), Error> {
    if path.as_os_str() == "-" {
        return Err(Error::in_file(
            path,
            "measurements are saved to a file; --format json prints them",
        ));
    }
    match fs::metadata(path) {
        Ok(metadata)
            if !metadata.is_file() || metadata.len() > 0 && Results::open(path).is_err() =>
        {
            Err(Error::in_file(
                path,
                "it holds something other than measurements, so it is left as it is",
            ))
        }
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::io(path)(error)),
        _ => Ok(()),
    }
}

/// Fails now, before any time is spent, if [`Results::save`] would.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    check_room(path)?;
    Change::default().create(path, Mode::Output)?;
    Ok(())
}
