//! The summary that fits on one screen.

use std::fmt::{self, Display};
use std::time::Duration;

use roadseal::{Backend, Psid, Reason, SignatureStatus};

use super::groups::{Group, Groups};
use super::tally::{Cause, Counts, Tally};
use crate::text::grouped;

/// The most services or curves that are named.
const NAMED: usize = 5;
/// The most groups of failures that are shown, and the most lines of any lesser kind.
const FAILURES: usize = 5;
const OTHERS: usize = 2;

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
            (SignatureStatus::Unchecked, "shed"),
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
        list(f, "Verdicts:", &tally.verdicts, usize::MAX, |verdict| {
            verdict.to_string()
        })?;
        list(f, "Reasons: ", &tally.reasons, usize::MAX, reason)?;
        list(f, "Curves:  ", &tally.curves, NAMED, |curve| {
            curve.to_string()
        })?;
        list(f, "Services:", &tally.services, NAMED, Psid::label)?;

        self.causes(f, "Failed", &tally.failed, FAILURES)?;
        self.causes(f, "Not checked", &tally.unchecked, OTHERS)?;
        self.causes(f, "Not trusted", &tally.untrusted, OTHERS)?;
        self.departures(f)?;
        for pattern in tally.clocks.patterns().iter().take(OTHERS) {
            writeln!(f, "Clock: {pattern}")?;
        }

        writeln!(f)?;
        if !tally.has_trust {
            writeln!(
                f,
                "Nothing is accepted without --trust: anyone can sign under a certificate of their own."
            )?;
        }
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
    fn causes(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        groups: &Groups<Cause>,
        most: usize,
    ) -> fmt::Result {
        // Each reason gets a line before any gets a second.
        let mut ranked = groups.ranked();
        let mut seen = Vec::new();
        ranked.sort_by_cached_key(|((_, reason), _)| {
            let is_repeat = seen.contains(reason);
            seen.extend((!is_repeat).then_some(*reason));
            is_repeat
        });
        ranked.truncate(most);
        ranked.sort_by_key(|(_, group)| (group.source, group.number));
        heading(
            f,
            title,
            ranked.iter().map(|(_, group)| group.count).sum(),
            groups.frames,
            " (--format csv lists all)",
        )?;
        for ((signer, reason), group) in ranked {
            f.write_str("  ")?;
            if let Some(signer) = signer {
                write!(f, "signer {signer}, ")?;
            }
            let reason = reason.map_or("", Reason::name);
            writeln!(
                f,
                "{}: {reason}: {}",
                self.frames(group),
                group.record.detail()
            )?;
        }
        Ok(())
    }

    fn departures(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let departures = &self.tally.departures;
        let mut ranked = departures.ranked();
        ranked.truncate(FAILURES);
        let shown = ranked.iter().map(|(_, group)| group.count).sum();
        heading(
            f,
            "Departures from the sender profiles",
            shown,
            departures.frames,
            "",
        )?;
        for ((signer, departure), group) in ranked {
            let signer = signer.map_or("with no id".into(), |id| id.to_string());
            let service = group.record.psid().map(Psid::label).unwrap_or_default();
            writeln!(
                f,
                "  signer {signer}, {}: {service} with {departure}",
                self.frames(group)
            )?;
        }
        Ok(())
    }

    fn frames(&self, group: &Group) -> impl Display {
        fmt::from_fn(move |f| {
            if group.count > 1 {
                write!(f, "{} frames from ", grouped(group.count))?;
            }
            if self.names.len() > 1 {
                write!(f, "{} ", self.names[group.source])?;
            }
            write!(f, "frame {}", group.number)
        })
    }
}

fn heading(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    shown: u64,
    all: u64,
    advice: &str,
) -> fmt::Result {
    match all {
        0 => Ok(()),
        _ if shown == all => writeln!(f, "{title}:"),
        _ => writeln!(
            f,
            "{title}, {} of {}{advice}:",
            grouped(shown),
            grouped(all)
        ),
    }
}

fn list<T: Copy + Ord>(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    counts: &Counts<T>,
    most: usize,
    name: fn(T) -> String,
) -> fmt::Result {
    let ranked = counts.ranked();
    let (named, rest) = ranked.split_at(ranked.len().min(most));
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

fn reason(reason: Reason) -> String {
    match reason {
        Reason::Replay => format!("{reason} (duplicates)"),
        _ => reason.to_string(),
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}
