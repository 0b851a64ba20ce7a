//! Which schemes a command is about, and measuring or loading them.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use roadseal_lab::Error;
use roadseal_lab::measure::{self, Depth, Measurement, Session, Step, Subject};
use roadseal_lab::results::Results;
use roadseal_lab::supplied::CostFile;

use super::Failure;
use crate::file::names::listed;
use crate::{Status, complain};

/// Which schemes a command is about.
#[derive(clap::Args)]
pub struct Choice {
    /// A scheme to measure; may be repeated [default: all]
    #[arg(long = "scheme", value_name = "NAME")]
    schemes: Vec<String>,

    /// Add the scheme that this cost file states; may be repeated
    #[arg(long = "cost", value_name = "FILE")]
    costs: Vec<PathBuf>,

    /// Measure nothing, and use these saved measurements; may be repeated
    ///
    /// Files from one machine that share no scheme are joined. In a report, other files are other machines.
    #[arg(long = "load", value_name = "FILE")]
    loads: Vec<PathBuf>,
}

/// A choice whose names and files are sound.
pub enum Checked {
    /// A set of results for each machine.
    Loaded(Vec<Results>),
    ToMeasure(Vec<Subject>, Vec<CostFile>),
}

impl Choice {
    /// Reads every file, so that no time is spent before a fault in one is found. `usual` is what to
    /// measure if no scheme is named.
    pub fn check(&self, usual: Vec<String>) -> Result<Checked, Error> {
        let costs = CostFile::open_all(&self.costs)?;
        if self.loads.is_empty() {
            let names = Some(self.names()?).filter(|names| !names.is_empty());
            return Ok(Checked::ToMeasure(
                names
                    .unwrap_or(usual)
                    .into_iter()
                    .map(Subject::Named)
                    .collect(),
                costs,
            ));
        }
        let files = self.loads.iter().map(|path| Results::open(path));
        let mut machines = Results::by_machine(files.collect::<Result<Vec<_>, _>>()?);
        for results in &mut machines {
            costs.iter().try_for_each(|file| file.add_to(results))?;
        }
        if !self.schemes.is_empty() {
            let mut names = Vec::new();
            for name in self
                .schemes
                .iter()
                .map(String::as_str)
                .chain(costs.iter().map(CostFile::name))
            {
                names.push(find(&machines[0], name, &self.loads[0])?.scheme.clone());
            }
            machines
                .iter_mut()
                .for_each(|results| results.keep_only(&names));
        }
        Ok(Checked::Loaded(machines))
    }

    /// The schemes that are named, each once and in order.
    pub fn names(&self) -> Result<Vec<String>, Error> {
        let mut names = Vec::new();
        for name in &self.schemes {
            let name = offered(name)?;
            if !names.contains(&name) {
                names.push(name);
            }
        }
        Ok(names)
    }
}

impl Checked {
    /// How many machines there will be.
    pub fn machines(&self) -> usize {
        match self {
            Self::Loaded(machines) => machines.len(),
            Self::ToMeasure(..) => 1,
        }
    }

    /// Fails if there are several machines.
    pub fn alone(self) -> Result<Self, Error> {
        let words = "the files are of different machines, or share a scheme; `lab report` sets machines side by side";
        (self.machines() == 1)
            .then_some(self)
            .ok_or(Error::Usage(words.into()))
    }

    /// For each machine. `plan` gives the steps for the schemes that are to be measured.
    pub fn results(
        self,
        plan: impl FnOnce(&[Subject]) -> Vec<Step>,
        depth: Depth,
        status: &mut Status,
    ) -> Vec<Results> {
        let (subjects, costs) = match self {
            Self::Loaded(machines) => return machines,
            Self::ToMeasure(subjects, costs) => (subjects, costs),
        };
        let mut steps = plan(&subjects);
        steps.extend(costs.iter().flat_map(CostFile::steps));
        let mut results = measure(&steps, depth, status);
        // A cost file that cannot be priced is reported and left out, so that the measurements are kept.
        for error in costs
            .iter()
            .filter_map(|file| file.add_to(&mut results).err())
        {
            *status = Failure::from(error).report();
        }
        vec![results]
    }
}

/// A step that fails is reported and left out.
fn measure(steps: &[Step], depth: Depth, status: &mut Status) -> Results {
    let (progress, mut session) = (progress_bar(steps.len()), Session::new(depth));
    for step in steps {
        progress.set_message(step.name());
        if let Err(error) = session.run(step) {
            *status = progress.suspend(|| Failure::from(error).report());
        }
        progress.inc(1);
    }
    session.finish()
}

/// The usual spelling of a scheme that can be measured.
pub fn offered(name: &str) -> Result<String, Error> {
    let choices = || {
        format!(
            "there is no scheme named {name:?}. Choose from:\n{}",
            listed(measure::names())
        )
    };
    measure::canonical_name(name).ok_or_else(|| Error::Usage(choices()))
}

/// A scheme's measurement, among those that were loaded from `path`.
pub fn find<'a>(results: &'a Results, name: &str, path: &Path) -> Result<&'a Measurement, Error> {
    (results.scheme(name))
        .ok_or_else(|| Error::in_file(path, format_args!("it has no measurement of {name}")))
}

pub fn scale(text: &str) -> Result<f64, String> {
    let factor = text
        .trim()
        .parse()
        .map_err(|_| "expected a number, such as 8")?;
    Results::check_scale(factor).map_err(|error| error.to_string())?;
    Ok(factor)
}

pub fn warn(warnings: impl IntoIterator<Item = impl std::fmt::Display>) {
    warnings
        .into_iter()
        .for_each(|words| complain("warning", words));
}

/// It is drawn between steps only, so that it disturbs no measurement.
pub fn progress_bar(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}  {msg:24} {elapsed}");
    let bar = ProgressBar::new(steps as u64).with_style(style.expect("a valid template"));
    bar.with_finish(ProgressFinish::AndClear)
}
