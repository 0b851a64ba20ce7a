//! The arguments of `roadseal verify`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use roadseal::{Backend, Builder, Verifier};

/// Check the signature of every message in captures
///
/// Trust is not checked: a good signature only shows that a message matches its certificate.
#[derive(Args)]
#[command(after_help = "\
Exit status:
  0  all is well
  1  a signature is wrong, a frame is malformed, or no signature could be checked
  2  wrong usage, or a file that cannot be read or holds no whole frame")]
pub struct Arguments {
    /// pcap, pcapng, hex text or a raw message, gzipped or not; - is standard input
    ///
    /// The files share the certificates that they carry. On a pipe, a certificate is looked for up
    /// to 65,536 frames or 16 MiB after the message that needs it.
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,

    /// Threads that verify [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// The instructions that do the arithmetic; all give the same verdicts
    #[arg(long, value_enum, default_value_t = Choice::Auto)]
    backend: Choice,

    /// Memory for per-sender tables, in MiB; 0 turns them off
    #[arg(long, value_name = "MIB", default_value_t = Builder::DEFAULT_TABLE_MEMORY >> 20)]
    table_memory: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// A summary
    Text,
    /// One row for each frame, after a header
    Csv,
    /// One JSON object for each frame
    Jsonl,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    /// The fastest that this processor has
    Auto,
    /// AVX-512 IFMA
    Ifma,
    /// AVX2
    Avx2,
    /// Any processor
    Portable,
}

impl Arguments {
    pub fn verifier(&self) -> Result<Verifier, roadseal::Error> {
        let mut builder =
            Verifier::builder().table_memory(self.table_memory.saturating_mul(1 << 20));
        if let Some(threads) = self
            .threads
            .and_then(|threads| NonZero::new(threads.into()))
        {
            builder = builder.threads(threads);
        }
        match self.backend {
            Choice::Auto => builder,
            Choice::Ifma => builder.backend(Backend::Ifma),
            Choice::Avx2 => builder.backend(Backend::Avx2),
            Choice::Portable => builder.backend(Backend::Portable),
        }
        .build()
    }
}
