//! A table file: `SCRA-TABLE`, a version byte, the epoch, the entries, and an HMAC-SHA256 of it all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use hmac::Mac;

use super::private;
use crate::table::{Memory, Table};
use crate::{Error, SecretKey};

const VERSION: u8 = 1;

/// `None` if the file is missing, or is not exactly what [`write()`] made for this key and epoch.
pub(super) fn read(key: &SecretKey, epoch: u32, path: &Path) -> Result<Option<Table>, Error> {
    let expected = header(epoch);
    let mut entries = Memory::new(key.parameters().table_bytes())?;
    let (mut header, mut tag) = (vec![0; expected.len()], Vec::new());
    let read = File::open(path).and_then(|mut file| {
        file.read_exact(&mut header)?;
        file.read_exact(&mut entries.0)?;
        // One byte more than a tag, so that an overlong file fails too.
        file.take(33).read_to_end(&mut tag)
    });
    match read {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::UnexpectedEof) => {
            return Ok(None);
        }
        read => read.map_err(Error::file(path))?,
    };
    let mac = key.mac(&[&expected, &entries.0]);
    let authentic = header == expected && mac.verify_slice(&tag).is_ok();
    Ok(authentic.then(|| Table::new(key, epoch, entries)))
}

/// It need not flush: a file cut short by a power failure fails its HMAC, and is replaced.
pub(super) fn write(key: &SecretKey, table: &Table, path: &Path) -> Result<(), Error> {
    let header = header(table.epoch());
    let tag = key.mac(&[&header, table.as_bytes()]).finalize();
    let write = || -> io::Result<()> {
        // A file that is already there might be a link, or open to others.
        fs::remove_file(path).ok();
        let mut file = private().create_new(true).open(path)?;
        file.write_all(&header)?;
        file.write_all(table.as_bytes())?;
        file.write_all(&tag.into_bytes())
    };
    write().map_err(Error::file(path))
}

fn header(epoch: u32) -> Vec<u8> {
    [&b"SCRA-TABLE"[..], &[VERSION], &epoch.to_be_bytes()].concat()
}
