//! One record for each frame, as CSV or JSON Lines.

use std::fmt::{Display, Write};

use roadseal::{Frame, Frames};

use crate::text::{push_csv, push_json};

const COLUMNS: [&str; 13] = [
    "file",
    "frame",
    "time",
    "security",
    "psid",
    "generation_time",
    "signer_kind",
    "signer_id",
    "curve",
    "signature",
    "verdict",
    "reason",
    "detail",
];

enum Value<'a> {
    Absent,
    Number(u64),
    /// One of our own names, which needs no escaping.
    Name(&'static str),
    Text(&'a dyn Display),
    /// Text that is already escaped.
    Ready(&'a str),
}

pub fn csv_header() -> String {
    COLUMNS.join(",") + "\n"
}

/// Appends the rows of `frames`: JSON objects if `json`, or else CSV.
pub fn push(out: &mut String, json: bool, file: &str, frames: &Frames) {
    let push_text = if json { push_json } else { push_csv };
    let (mut text, mut escaped_file) = (String::new(), String::new());
    push_text(&mut escaped_file, file);
    for frame in frames.iter() {
        with_values(&escaped_file, &frame, |values| {
            for (i, (column, value)) in COLUMNS.iter().zip(values).enumerate() {
                match (json, i) {
                    (true, 0) => out.extend(["{\"", column, "\":"]),
                    (true, _) => out.extend([",\"", column, "\":"]),
                    (false, 0) => {}
                    (false, _) => out.push(','),
                }
                match value {
                    Value::Absent => out.push_str(if json { "null" } else { "" }),
                    Value::Number(number) => out.push_str(itoa::Buffer::new().format(number)),
                    Value::Name(name) if json => out.extend(["\"", name, "\""]),
                    Value::Name(text) | Value::Ready(text) => out.push_str(text),
                    Value::Text(value) => {
                        text.clear();
                        _ = write!(text, "{value}");
                        push_text(out, &text);
                    }
                }
            }
        });
        out.push_str(if json { "}\n" } else { "\n" });
    }
}

/// Hands `write` the frame's value for each of the [`COLUMNS`].
fn with_values(escaped_file: &str, frame: &Frame, write: impl FnOnce([Value; COLUMNS.len()])) {
    use Value::{Absent, Name, Number, Ready, Text};
    let record = frame.record;
    write([
        Ready(escaped_file),
        Number(frame.number),
        frame.time.as_ref().map_or(Absent, |time| Text(time)),
        Name(record.security().name()),
        record.psid().map_or(Absent, |psid| Number(psid.0)),
        record
            .generation_time()
            .map_or(Absent, |time| Number(time.0)),
        record
            .signer_kind()
            .map_or(Absent, |kind| Name(kind.name())),
        record.signer_id().as_ref().map_or(Absent, |id| Text(id)),
        record.curve().map_or(Absent, |curve| Name(curve.name())),
        Name(record.signature().name()),
        Name(record.verdict().name()),
        record.reason().map_or(Absent, |reason| Name(reason.name())),
        Text(&record.detail()),
    ]);
}
