//! Reading what is to be signed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::pki::output::{Result, is_dash, name};

/// Leaves room for a header and certificates in the 256 KiB that `verify` reads of a message.
const MOST_PAYLOAD_BYTES: usize = 192 << 10;
const MOST_TEXT_BYTES: usize = 256 << 20;

/// The file as one payload, or each line of it in hex.
pub fn read(path: &Path, hex: bool) -> Result<Vec<Vec<u8>>> {
    let payloads = if hex {
        let text = read_input(path, MOST_TEXT_BYTES)?;
        lines(&text).map_err(|problem| format!("{}: {problem}", name(path, "standard input")))?
    } else {
        vec![read_input(path, MOST_PAYLOAD_BYTES)?]
    };
    if payloads.iter().all(Vec::is_empty) {
        return Err(format!("{} holds nothing to sign", name(path, "standard input")).into());
    }
    Ok(payloads)
}

/// A file, or standard input, of at most `most` bytes.
pub fn read_input(path: &Path, most: usize) -> Result<Vec<u8>> {
    let (name, mut bytes) = (name(path, "standard input"), Vec::new());
    let mut read = |source: &mut dyn Read| source.take(most as u64 + 1).read_to_end(&mut bytes);
    let size = if is_dash(path) {
        read(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| read(&mut file))
    };
    if size.map_err(|error| format!("cannot read {name}: {error}"))? > most {
        return Err(format!("{name} is over the limit of {} KiB", most >> 10).into());
    }
    Ok(bytes)
}

/// Blank lines and comments are skipped. Bytes may be set apart, and may start with `0x`.
fn lines(text: &[u8]) -> std::result::Result<Vec<Vec<u8>>, String> {
    if text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff") {
        return Err("it is UTF-16: save it as UTF-8".into());
    }
    let text = String::from_utf8_lossy(text).replace("\r\n", "\n");
    let mut payloads = Vec::new();
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').split(['\n', '\r'])) {
        let line = line.split('#').next().unwrap_or_default();
        let words = line.split(|c: char| c.is_whitespace() || ":,".contains(c));
        let words = words.map(|word| {
            hex::decode(
                word.strip_prefix("0x")
                    .or(word.strip_prefix("0X"))
                    .unwrap_or(word),
            )
        });
        let words: std::result::Result<Vec<_>, _> = words.collect();
        let payload = words
            .map_err(|_| format!("line {number} is not whole bytes in hex"))?
            .concat();
        if payload.len() > MOST_PAYLOAD_BYTES {
            return Err(format!(
                "line {number} is over the limit of {} KiB",
                MOST_PAYLOAD_BYTES >> 10
            ));
        }
        payloads.extend((!payload.is_empty()).then_some(payload));
    }
    Ok(payloads)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_is_read_as_people_write_it() {
        let text = "\u{feff}# two\r\nCAfe\r\n\r\n0xca, 0xfe # again\rca:fe\n";
        assert_eq!(lines(text.as_bytes()).unwrap(), [[0xca, 0xfe]; 3]);
    }

    #[test]
    fn half_a_byte_is_not_joined_to_its_neighbour() {
        assert_eq!(
            lines(b"00\r\n1 2\n").unwrap_err(),
            "line 2 is not whole bytes in hex"
        );
    }
}
