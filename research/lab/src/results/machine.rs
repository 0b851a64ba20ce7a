//! What did the measuring, and when.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What did the measuring.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Machine {
    /// The processor's name, or its architecture where the system gives none.
    pub cpu: String,
    /// The fastest of our back ends that it runs.
    pub backend: String,
    /// The operating system and architecture.
    pub system: String,
    /// The version of roadseal.
    pub roadseal: String,
    /// Whether that was a release build. No other's times mean much.
    pub release_build: bool,
    /// When it measured, and how steadily. The first release did not note that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Run>,
    /// What every time has since been multiplied by, to stand for another processor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
}

/// When a machine measured, and how steadily.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// When it began, in UTC.
    pub date: String,
    /// How far the time of one fixed task strayed from its median during the run, as a share.
    pub drift: f64,
    /// How many cores other programs used on average, where the system tells.
    pub other_cores: Option<f64>,
    /// Whether either was enough to distrust the times.
    pub was_busy: bool,
}

impl Machine {
    /// The one that this runs on.
    pub fn this() -> Self {
        use std::env::consts::{ARCH, OS};
        let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let fields = || info.lines().filter_map(|line| line.split_once(':'));
        let field = |name| {
            fields()
                .find(|(own, _)| own.trim() == name)
                .map(|(_, value)| value.trim())
        };
        // A virtual machine's name for its processor can leave the generation out.
        let cpu = match ["model name", "cpu family", "model"].map(field) {
            [Some(name), Some(family), Some(model)] => {
                format!("{name}, family {family}, model {model}")
            }
            [name, ..] => name.unwrap_or(ARCH).into(),
        };
        let engine = roadseal_ecdsa::Engine::new(None, 0);
        Self {
            cpu,
            backend: engine
                .map_or("none", |engine| engine.backend().name())
                .into(),
            system: format!("{OS} {ARCH}"),
            roadseal: env!("CARGO_PKG_VERSION").into(),
            release_build: !cfg!(debug_assertions),
            run: None,
            scale: None,
        }
    }

    /// Whether its times can stand in one table with another's.
    pub fn is_like(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }

    /// What to tell whoever reads its times, if it was busy.
    pub fn busy_warning(&self) -> Option<String> {
        let run = self.run.as_ref().filter(|run| run.was_busy)?;
        let others = (run.other_cores.filter(|&cores| cores >= 0.1))
            .map(|cores| format!("other programs used {cores:.1} cores, and "));
        Some(format!(
            "The machine was busy: {}its speed drifted by {:.0}%. Measure again on a quiet machine before you publish.",
            others.unwrap_or_default(),
            100.0 * run.drift
        ))
    }

    /// Its description, and the day on which it measured.
    pub fn dated(&self) -> String {
        match self.run.as_ref().and_then(|run| run.date.split('T').next()) {
            Some(day) => format!("{self}, on {day}"),
            None => format!("{self}, on a date that was not saved"),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            cpu,
            backend,
            system,
            roadseal,
            ..
        } = self;
        write!(
            f,
            "{cpu} ({system}), with the {backend} back end of roadseal {roadseal}"
        )?;
        if !self.release_build {
            f.write_str(", in a debug build whose times are too long")?;
        }
        (self.scale).map_or(Ok(()), |scale| {
            write!(f, ", with every time multiplied by {scale}")
        })
    }
}
