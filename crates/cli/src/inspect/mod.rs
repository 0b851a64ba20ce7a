//! `roadseal inspect`.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use roadseal::inspect::{Tree, Trees};

use crate::text::printable;
use crate::{Status, complain};

/// Show what messages, certificates, trust lists and revocation lists say
///
/// Nothing is verified: not a signature, nor a chain, nor a date.
#[derive(Args)]
#[command(after_help = "\
Exit status:
  0  all is well
  1  a frame that is shown is malformed
  2  wrong usage, no such frame, or a file that cannot be read or holds no whole frame")]
pub struct Arguments {
    /// pcap, pcapng, hex text or a raw file, gzipped or not; - is standard input
    file: PathBuf,

    /// Show only this frame, by Wireshark's number; in hex text it counts messages
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    frame: Option<u64>,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A tree for each frame
    Text,
    /// An array with one object for each frame
    Json,
}

pub fn run(arguments: &Arguments) -> Status {
    let mut report = Report {
        arguments,
        status: Status::Success,
    };
    match report.show() {
        // A reader such as `head` has seen enough. The status is that of the frames so far.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            complain("error", format_args!("cannot write the output: {error}"));
            Status::Unusable
        }
        _ => report.status,
    }
}

struct Report<'a> {
    arguments: &'a Arguments,
    status: Status,
}

impl Report<'_> {
    /// An error is one of the output. Those of the input go into the status.
    fn show(&mut self) -> io::Result<()> {
        let Some(trees) = self.open() else {
            return Ok(());
        };
        // Frames from a pipe may be far apart, so each is shown as it comes.
        let is_live = self.is_stdin() || !self.arguments.file.is_file();
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let (mut is_first, mut ending) = (true, None);
        for tree in trees {
            match tree {
                Ok(tree) => self.write(&mut out, &tree, std::mem::take(&mut is_first))?,
                Err(error) => ending = Some(error),
            }
            if is_live {
                out.flush()?;
            }
        }
        if self.arguments.format == Format::Json && !is_first {
            out.write_all(b"]\n")?;
        }
        out.flush()?;
        match ending {
            Some(error) if error.is_cut_short() => self.complain("warning", error),
            Some(error) => self.fail(error),
            None => {}
        }
        Ok(())
    }

    fn open(&mut self) -> Option<Trees<Box<dyn Read>>> {
        let source: Box<dyn Read> = if self.is_stdin() {
            Box::new(io::stdin())
        } else {
            let file = File::open(&self.arguments.file);
            Box::new(file.map_err(|error| self.fail(error)).ok()?)
        };
        let trees = Trees::new(source).map_err(|error| self.fail(error)).ok()?;
        Some(match self.arguments.frame {
            Some(number) => trees.only(number),
            None => trees,
        })
    }

    /// A comma goes in front of its frame, so that no line waits for the next frame to end it.
    fn write(&mut self, out: &mut impl Write, tree: &Tree, is_first: bool) -> io::Result<()> {
        if tree.is_damaged() {
            self.status = Status::CheckFailed;
        }
        match (self.arguments.format, is_first) {
            (Format::Text, true) => writeln!(out, "{tree}"),
            (Format::Text, false) => writeln!(out, "\n{tree}"),
            (Format::Json, true) => writeln!(out, "[{}", tree.json()),
            (Format::Json, false) => writeln!(out, ",{}", tree.json()),
        }
    }

    fn fail(&mut self, error: impl Display) {
        self.status = Status::Unusable;
        self.complain("error", error);
    }

    fn complain(&self, level: &str, error: impl Display) {
        let name = if self.is_stdin() {
            "standard input".into()
        } else {
            printable(&self.arguments.file.to_string_lossy())
        };
        complain(level, format_args!("{name}: {error}"));
    }

    fn is_stdin(&self) -> bool {
        self.arguments.file.as_os_str() == "-"
    }
}
