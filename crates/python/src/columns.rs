//! Records as the buffers of Arrow arrays, which pyarrow wraps as they are.
//!
//! The layouts are those of the Arrow columnar format: a validity bitmap, for text 32-bit offsets, and
//! the values. `roadseal.schema` gives each column its type.

use std::io::Write;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use roadseal::{Frame, Frames};

/// One batch. Its memory serves the next.
#[derive(Default)]
pub struct Columns {
    numbers: [Column; NUMBERS.len()],
    texts: [Column; TEXTS.len()],
    /// How many frames have a time that 64 bits of nanoseconds cannot hold.
    pub times_lost: usize,
}

const NUMBERS: [&str; 4] = ["frame", "time", "psid", "generation_time"];
const TEXTS: [&str; 9] = [
    "file",
    "security",
    "signer_kind",
    "signer_id",
    "curve",
    "signature",
    "verdict",
    "reason",
    "detail",
];

#[derive(Default)]
struct Column {
    rows: usize,
    nulls: usize,
    validity: Vec<u8>,
    /// Empty for numbers.
    offsets: Vec<u8>,
    values: Vec<u8>,
}

impl Columns {
    pub fn fill(&mut self, file: &str, frames: &Frames) {
        let rows = frames.iter().len();
        self.times_lost = 0;
        for column in self.numbers.iter_mut().chain(&mut self.texts) {
            column.reset(rows);
        }
        for column in &mut self.texts {
            column.offsets.extend(0_i32.to_ne_bytes());
        }
        frames.iter().for_each(|frame| self.push(file, frame));
    }

    /// The count of rows, and by name each column's buffers.
    pub fn export<'py>(&self, py: Python<'py>) -> PyResult<(usize, Bound<'py, PyDict>)> {
        let columns = PyDict::new(py);
        let numbers = NUMBERS.iter().zip(&self.numbers);
        for (name, column) in numbers.chain(TEXTS.iter().zip(&self.texts)) {
            let mut buffers = vec![(column.nulls > 0).then(|| PyBytes::new(py, &column.validity))];
            if !column.offsets.is_empty() {
                buffers.push(Some(PyBytes::new(py, &column.offsets)));
            }
            buffers.push(Some(PyBytes::new(py, &column.values)));
            columns.set_item(name, buffers)?;
        }
        Ok((self.numbers[0].rows, columns))
    }

    fn push(
        &mut self,
        name: &str,
        Frame {
            number,
            time: captured,
            record,
            ..
        }: Frame,
    ) {
        let [frame, time, psid, generation_time] = &mut self.numbers;
        // The least value is NumPy's "not a time".
        let nanos = captured.and_then(|time| i64::try_from(time.as_nanos()).ok());
        let nanos = nanos.filter(|&nanos| nanos != i64::MIN);
        self.times_lost += usize::from(captured.is_some() && nanos.is_none());
        frame.push_number(Some(number));
        time.push_number(nanos.map(i64::cast_unsigned));
        psid.push_number(record.psid().map(|psid| psid.0));
        generation_time.push_number(record.generation_time().map(|time| time.0));

        let [
            file,
            security,
            signer_kind,
            signer_id,
            curve,
            signature,
            verdict,
            reason,
            detail,
        ] = &mut self.texts;
        file.push_text(name);
        security.push_text(record.security().name());
        signer_kind.push_text(record.signer_kind().map_or("", |kind| kind.name()));
        curve.push_text(record.curve().map_or("", |curve| curve.name()));
        signature.push_text(record.signature().name());
        verdict.push_text(record.verdict().name());
        reason.push_text(record.reason().map_or("", |reason| reason.name()));
        detail.write_text(|out| _ = write!(out, "{}", record.detail()));
        signer_id.write_text(|out| {
            if let Some(id) = record.signer_id() {
                let mut digits = [0; 16];
                hex::encode_to_slice(id.0, &mut digits).expect("two digits a byte");
                out.extend(digits);
            }
        });
    }
}

impl Column {
    fn reset(&mut self, rows: usize) {
        (self.rows, self.nulls) = (0, 0);
        self.validity.clear();
        self.validity.resize(rows.div_ceil(8), u8::MAX);
        self.offsets.clear();
        self.values.clear();
    }

    fn push_number(&mut self, number: Option<u64>) {
        self.values.extend(number.unwrap_or(0).to_ne_bytes());
        self.end_row(number.is_some());
    }

    fn push_text(&mut self, text: &str) {
        self.write_text(|out| out.extend_from_slice(text.as_bytes()));
    }

    /// `write` must add UTF-8. If it adds nothing the value is null, as it is in JSON Lines.
    fn write_text(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.values.len();
        write(&mut self.values);
        let end = i32::try_from(self.values.len()).expect("a batch has a few thousand lines");
        self.offsets.extend(end.to_ne_bytes());
        self.end_row(self.values.len() > start);
    }

    fn end_row(&mut self, is_valid: bool) {
        if !is_valid {
            self.validity[self.rows / 8] &= !(1 << (self.rows % 8));
            self.nulls += 1;
        }
        self.rows += 1;
    }
}
