//! Choosing a back end.

use std::fmt;
use std::sync::OnceLock;

use crate::kernel::Kernels;
use crate::lanes::Isa;

/// The instructions that do the curve arithmetic. All give the same verdicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// AVX-512 IFMA, on x86-64.
    Ifma,
    /// AVX2, on x86-64.
    Avx2,
    /// Plain 64-bit arithmetic, on any processor.
    Portable,
}

/// Why an engine could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The processor lacks the back end's instructions.
    #[error("this processor cannot run the {0} back end")]
    Unavailable(Backend),
    /// The back end gave a wrong answer to a question whose answer is known.
    #[error("the {0} back end failed its known-answer check")]
    KnownAnswer(Backend),
    /// The address space for the tables was refused.
    #[error("cannot reserve {} MiB for tables: {cause}", bytes >> 20)]
    Memory {
        /// How much was asked for.
        bytes: usize,
        /// The system's answer.
        cause: std::io::Error,
    },
}

impl Backend {
    /// Every back end, the fastest first.
    pub const ALL: &[Self] = &[Self::Ifma, Self::Avx2, Self::Portable];

    /// Whether this processor has the back end's instructions.
    pub fn is_available(self) -> bool {
        Isa::detect(self).is_some()
    }

    /// `ifma`, `avx2` or `portable`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ifma => "ifma",
            Self::Avx2 => "avx2",
            Self::Portable => "portable",
        }
    }

    /// The fastest back end that runs here and passes its check.
    pub(crate) fn best() -> Self {
        let working = Self::ALL.iter().find(|backend| backend.kernels().is_ok());
        working.copied().unwrap_or(Self::Portable)
    }

    /// The back end's kernels, checked against known answers once in the life of the process.
    pub(crate) fn kernels(self) -> Result<Kernels, Error> {
        static PASSED: [OnceLock<bool>; Backend::ALL.len()] = [const { OnceLock::new() }; _];
        let kernels = Kernels::of(Isa::detect(self).ok_or(Error::Unavailable(self))?);
        let passed = PASSED[self as usize].get_or_init(|| kernels.give_known_answers());
        passed.then_some(kernels).ok_or(Error::KnownAnswer(self))
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
