//! Saved measurements, and the files that the lab writes.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use roadseal_lab::results::Results;

use super::Failure;
use crate::text::printable;

pub fn load(path: &Path) -> Result<Results, Failure> {
    let results = if path.as_os_str() == "-" {
        Results::load(io::stdin().lock())
    } else {
        Results::load(File::open(path).map_err(|error| at(path, error))?)
    };
    results.map_err(|error| at(path, error))
}

/// Fails now, before any time is spent, if results could not be saved there without a loss.
pub fn check_room(path: &Path) -> Result<(), Failure> {
    let is_taken = match fs::metadata(path) {
        Ok(metadata) => !metadata.is_file() || metadata.len() > 0 && load(path).is_err(),
        Err(error) if error.kind() == ErrorKind::NotFound => false,
        Err(error) => return Err(at(path, error)),
    };
    if path.as_os_str() == "-" {
        return Err(at(
            path,
            "measurements are saved to a file; --format json prints them",
        ));
    } else if is_taken {
        return Err(at(
            path,
            "it holds something other than measurements, so it is left as it is",
        ));
    }
    draft(path)
        .map(drop)
        .map_err(|error| at(path, error.kind()))
}

/// Replaces a file whole, or not at all.
pub fn write(path: &Path, text: &str) -> Result<(), Failure> {
    let replace = || {
        let mut file = draft(path)?;
        file.write_all(text.as_bytes())?;
        file.persist(path)?;
        Ok(())
    };
    replace().map_err(|error: io::Error| at(path, error))
}

pub fn at(path: &Path, error: impl std::fmt::Display) -> Failure {
    Failure::unusable(printable(&format!("{}: {error}", path.display())))
}

/// A temporary file beside `path`, with the permissions of any new file.
fn draft(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    tempfile::Builder::new().make_in(folder.unwrap_or(Path::new(".")), |name| {
        File::create_new(name)
    })
}
