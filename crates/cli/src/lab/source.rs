//! Where a model's times come from: the command line, a cost file, a measurement, or a saved one.

use std::path::PathBuf;

use roadseal_lab::measure::{Depth, Session, Step, Subject};
use roadseal_lab::results::Results;
use roadseal_lab::supplied::CostFile;
use roadseal_lab::{Cost, Error};

use super::choice::{find, offered, progress_bar, scale, warn};

#[derive(clap::Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("time").required(true).args(["verify_ms", "scheme", "cost"]))]
pub struct Source {
    /// The time to verify one message, in milliseconds
    #[arg(long, value_name = "T", conflicts_with = "singly")]
    verify_ms: Option<f64>,

    /// Measure this scheme, and use its times; `lab measure --help` lists the names
    #[arg(long, value_name = "NAME")]
    scheme: Option<String>,

    /// Use the scheme that this cost file states
    #[arg(long, value_name = "FILE")]
    cost: Option<PathBuf>,

    /// Take the scheme's times, or the cost file's prices, from saved measurements
    #[arg(long, value_name = "FILE", conflicts_with = "verify_ms")]
    load: Option<PathBuf>,

    /// Multiply every time by this, for a slower or a faster processor
    #[arg(long, value_name = "F", default_value_t = 1.0, value_parser = scale)]
    scale: f64,
}

impl Source {
    /// The scheme's name, unless only a time is given, and its cost.
    pub fn cost(&self) -> Result<(Option<String>, Cost), Error> {
        if let Some(verify_ms) = self.verify_ms {
            return Ok((None, Cost::given(verify_ms * self.scale)));
        }
        let file = self.cost.as_deref().map(CostFile::open).transpose()?;
        let name = (file.as_ref().map(CostFile::name).or(self.scheme.as_deref()))
            .expect("one of the group is required");
        let mut results = match (&self.load, &file) {
            (Some(path), _) => Results::open(path)?,
            (None, Some(file)) => measure(file.steps())?,
            (None, None) => measure([Step::Scheme(Subject::Named(offered(name)?))])?,
        };
        file.iter().try_for_each(|file| file.add_to(&mut results))?;
        let results = results.scaled(self.scale)?;
        let measured = find(&results, name, &self.load.clone().unwrap_or_default())?;
        // A file of stated times alone owes nothing to the machine.
        if file
            .as_ref()
            .is_none_or(|file| file.steps().next().is_some())
        {
            warn(results.warnings());
        }
        Ok((Some(measured.scheme.clone()), measured.into()))
    }
}

/// A model can do nothing without its one scheme, so the first step that fails ends the run.
fn measure(steps: impl IntoIterator<Item = Step>) -> Result<Results, Error> {
    let (steps, mut session) = (Vec::from_iter(steps), Session::new(Depth::Full));
    let progress = progress_bar(steps.len());
    for step in progress.wrap_iter(steps.iter()) {
        progress.set_message(step.name());
        session.run(step)?;
    }
    Ok(session.finish())
}

/// For a scheme from a cost file, a line that says that its figures are supplied.
pub fn supplied_note(scheme: Option<&str>, cost: &Cost) -> String {
    let note = |name| format!("The figures of {name} are supplied, and nothing ran it.\n");
    scheme
        .filter(|_| cost.is_supplied)
        .map(note)
        .unwrap_or_default()
}
