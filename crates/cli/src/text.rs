//! Keeping text from outside as text: in a terminal, in a spreadsheet and in JSON.

use std::fmt::Write;

/// Spells out the characters that a terminal would obey or hide.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| push_printable(&mut out, c));
    out
}

/// Appends a CSV field (RFC 4180). One that a spreadsheet would take for a formula gets an
/// apostrophe in front.
pub fn push_csv(out: &mut String, text: &str) {
    let formula = text != "-" && text.trim_start().starts_with(['=', '+', '-', '@']);
    // In many countries a spreadsheet splits at semicolons.
    if !formula && is_plain(text, b"\",;") {
        return out.push_str(text);
    }
    out.push_str(if formula { "\"'" } else { "\"" });
    for c in text.chars() {
        match c {
            '"' => out.push_str("\"\""),
            _ => push_printable(out, c),
        }
    }
    out.push('"');
}

/// Appends a JSON string that decodes to exactly `text`, and is harmless in a terminal.
pub fn push_json(out: &mut String, text: &str) {
    out.push('"');
    if is_plain(text, b"\"\\") {
        out.push_str(text);
    } else {
        for c in text.chars() {
            match c {
                '"' | '\\' => out.extend(['\\', c]),
                _ if is_active(c) => _ = write!(out, "\\u{:04x}", u32::from(c)),
                _ => out.push(c),
            }
        }
    }
    out.push('"');
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

fn push_printable(out: &mut String, c: char) {
    if is_active(c) {
        out.extend(c.escape_default());
    } else {
        out.push(c);
    }
}

/// Control characters, line separators, and the marks that reorder text.
fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether all of `text` is printable ASCII other than `special`.
fn is_plain<const N: usize>(text: &str, special: &[u8; N]) -> bool {
    // With no early exit, this is vectorised.
    let plain = |byte: u8| {
        special
            .iter()
            .fold((b' '..=b'~').contains(&byte), |plain, &other| {
                plain & (byte != other)
            })
    };
    text.bytes().fold(true, |all, byte| all & plain(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(push: fn(&mut String, &str), text: &str) -> String {
        let mut out = String::new();
        push(&mut out, text);
        out
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(
            printable("a\x1b[2J\n\u{9b}\u{202e}é"),
            r"a\u{1b}[2J\n\u{9b}\u{202e}é"
        );
    }

    #[test]
    fn formulas_become_text_and_separators_are_quoted() {
        for (text, field) in [
            ("drive.pcap", "drive.pcap"),
            ("-", "-"),
            ("=1+1", "\"'=1+1\""),
            (" @SUM(A1)", "\"' @SUM(A1)\""),
            ("-2+3", "\"'-2+3\""),
            ("\t+1", "\"'\\t+1\""),
            ("a;=1", "\"a;=1\""),
            ("a,\"b\"\r\n", "\"a,\"\"b\"\"\\r\\n\""),
        ] {
            assert_eq!(with(push_csv, text), field);
        }
    }

    #[test]
    fn json_strings_decode_to_the_text_and_hold_no_control_character() {
        for text in ["plain", "q\"b\\", "\x1b\x7f\u{9b}\u{202e}\n", "Straße 🚗"] {
            let json = with(push_json, text);
            assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
            assert!(!json.chars().any(is_active));
        }
    }
}
