//! One record for each frame, as CSV or JSON Lines.

use std::fmt::{Display, Write};

use roadseal::{Record, UnixTime};

use crate::settings::Format;
use crate::text::{push_csv, push_json};

/// The last is for a live receiver only.
const COLUMNS: [&str; 14] = [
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
    "delay_us",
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

/// Rows that are ready to be written.
pub struct Rows {
    pub text: String,
    json: bool,
    columns: &'static [&'static str],
    escaped_file: String,
    scratch: String,
}

impl Rows {
    /// `None` if the format has no rows. In CSV the text starts as the header.
    pub fn new(format: Format, with_delay: bool) -> Option<Self> {
        let columns = &COLUMNS[..COLUMNS.len() - usize::from(!with_delay)];
        let text = match format {
            Format::Text => return None,
            Format::Csv => columns.join(",") + "\n",
            Format::Jsonl => String::new(),
        };
        Some(Self {
            text,
            json: format == Format::Jsonl,
            columns,
            escaped_file: String::new(),
            scratch: String::new(),
        })
    }

    /// Names the source of the frames that follow.
    pub fn set_file(&mut self, file: &str) {
        self.escaped_file.clear();
        (if self.json { push_json } else { push_csv })(&mut self.escaped_file, file);
    }

    pub fn push(
        &mut self,
        number: u64,
        time: Option<UnixTime>,
        record: &Record,
        delay_us: Option<u64>,
    ) {
        let Self {
            text: out,
            json,
            columns,
            escaped_file,
            scratch,
        } = self;
        let json = *json;
        let push_text = if json { push_json } else { push_csv };
        with_values(escaped_file, (number, time), record, delay_us, |values| {
            for (i, (column, value)) in columns.iter().zip(values).enumerate() {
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
                        scratch.clear();
                        _ = write!(scratch, "{value}");
                        push_text(out, scratch);
                    }
                }
            }
        });
        out.push_str(if json { "}\n" } else { "\n" });
    }
}

/// Hands `write` the frame's value for each of the [`COLUMNS`].
fn with_values(
    escaped_file: &str,
    (number, time): (u64, Option<UnixTime>),
    record: &Record,
    delay_us: Option<u64>,
    write: impl FnOnce([Value; COLUMNS.len()]),
) {
    use Value::{Absent, Name, Number, Ready, Text};
    write([
        Ready(escaped_file),
        Number(number),
        time.as_ref().map_or(Absent, |time| Text(time)),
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
        delay_us.map_or(Absent, Number),
    ]);
}
