//! The summary that fits on one screen.

use std::fmt::{self, Display};
use std::time::Duration;

use roadseal::{Backend, Psid, SignatureStatus};

use super::tally::{Counts, EXAMPLES, Examples, Tally};
use crate::text::grouped;

/// The most services or curves that are named.
const NAMED: usize = 5;

pub struct Summary<'a> {
    pub tally: &'a Tally,
    /// Of the sources, ready to print.
    pub names: &'a [String],
    pub elapsed: Duration,
    pub backend: Backend,
    pub threads: usize,
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tally = self.tally;
        match self.names {
            [name] => write!(f, "{name}")?,
            names => write!(f, "{} files", names.len())?,
        }
        writeln!(f, ": {}", counted(tally.frames, "frame"))?;

        let results = [
            (SignatureStatus::Valid, "valid"),
            (SignatureStatus::Invalid, "invalid"),
            (SignatureStatus::Malformed, "malformed"),
            (SignatureStatus::UnknownSigner, "unknown signer"),
            (SignatureStatus::Unsupported, "unsupported"),
            (SignatureStatus::None, "unsigned"),
        ];
        let results = results.map(|(status, label)| (tally.signatures.of(status), label));
        let width = grouped(tally.frames).len() + 2;
        for (count, label) in results
            .into_iter()
            .chain([(tally.not_v2x, "not a V2X message")])
        {
            if count > 0 || label == "valid" {
                writeln!(f, "{:>width$} {label}", grouped(count))?;
            }
        }
        list(f, "Curves:  ", &tally.curves, |curve| curve.to_string())?;
        list(f, "Services:", &tally.services, service)?;

        // Failures matter more, and the screen has room for only so many lines.
        self.examples(f, "Failed", &tally.failed, EXAMPLES)?;
        self.examples(
            f,
            "Not checked",
            &tally.unchecked,
            (EXAMPLES - tally.failed.first.len()).max(1),
        )?;

        writeln!(
            f,
            "\nTrust was not checked: a valid signature does not show who issued its certificate."
        )?;
        if tally.checked() == 0 {
            return writeln!(
                f,
                "No signature could be checked (back end {}).",
                self.backend
            );
        }
        let seconds = self.elapsed.as_secs_f64();
        writeln!(
            f,
            "Checked {} in {seconds:.3} s: {} per second (back end {}, {}).",
            counted(tally.checked(), "signature"),
            grouped((tally.checked() as f64 / seconds) as u64),
            self.backend,
            counted(self.threads as u64, "thread"),
        )
    }
}

impl Summary<'_> {
    fn examples(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        examples: &Examples,
        most: usize,
    ) -> fmt::Result {
        let shown = &examples.first[..most.min(examples.first.len())];
        match examples.count {
            0 => return Ok(()),
            count if count == shown.len() as u64 => writeln!(f, "{title}:")?,
            count => writeln!(
                f,
                "{title}, {} of {} (--format csv lists all):",
                shown.len(),
                grouped(count)
            )?,
        }
        for (source, frame, record) in shown {
            f.write_str("  ")?;
            if self.names.len() > 1 {
                write!(f, "{} ", self.names[*source])?;
            }
            let reason = record.reason().map_or("", |reason| reason.name());
            writeln!(f, "frame {frame}: {reason}: {}", record.detail())?;
        }
        Ok(())
    }
}

fn list<T: Copy + Ord>(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    counts: &Counts<T>,
    name: fn(T) -> String,
) -> fmt::Result {
    let ranked = counts.ranked();
    let (named, rest) = ranked.split_at(ranked.len().min(NAMED));
    let mut items: Vec<_> = named
        .iter()
        .map(|&(value, count)| format!("{} {}", grouped(count), name(value)))
        .collect();
    let others = counts.others + rest.iter().map(|(_, count)| count).sum::<u64>();
    if others > 0 {
        items.push(format!("{} others", grouped(others)));
    }
    if items.is_empty() {
        Ok(())
    } else {
        writeln!(f, "{title} {}", items.join(", "))
    }
}

fn service(psid: Psid) -> String {
    match psid.name() {
        Some(name) => format!("{name} ({psid})"),
        None => format!("PSID {psid}"),
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}
