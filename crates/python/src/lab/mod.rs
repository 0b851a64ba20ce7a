//! The native half of `roadseal.lab`. Measurements cross as their saved JSON, options as the command's
//! words, and results as the command's JSON.

mod proposal;

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyString;
use roadseal_lab::channel::Traffic;
use roadseal_lab::measure::{self, Depth, Session, Step, Subject};
use roadseal_lab::report::{Folder, Report, ReportOptions};
use roadseal_lab::results::Results;
use roadseal_lab::studies::{BrakingOptions, ChannelOptions};
use roadseal_lab::supplied::CostFile;
use roadseal_lab::{Error, options};
use serde_json::json;

use self::proposal::Raised;
use crate::errors::{bad_input, failed, invalid, os_error};
use crate::threads::interruptibly;

/// What one machine measured.
#[pyclass(module = "roadseal._native", frozen)]
pub struct Measured(Results);

/// A result as JSON, and the warnings that go with it.
type Told = (String, Vec<String>);

#[pymethods]
impl Measured {
    #[new]
    fn new(saved: &str) -> PyResult<Self> {
        Results::load(saved.as_bytes()).map(Self).map_err(bad_input)
    }

    #[staticmethod]
    fn open(path: PathBuf) -> PyResult<Self> {
        Results::open(&path).map(Self).map_err(raise)
    }

    /// Each scheme is a name or a Proposal.
    #[staticmethod]
    fn measure(
        py: Python<'_>,
        schemes: Vec<Bound<'_, PyAny>>,
        costs: Vec<PathBuf>,
        sweeps: bool,
    ) -> PyResult<Self> {
        let (raised, costs) = (
            Raised::default(),
            CostFile::open_all(&costs).map_err(raise)?,
        );
        let subjects = schemes.iter().map(|scheme| subject(scheme, &raised));
        let subjects = subjects.collect::<PyResult<Vec<_>>>()?;
        let names = Vec::from_iter(
            subjects
                .iter()
                .map(Subject::name)
                .chain(costs.iter().map(|it| it.name().into())),
        );
        if let Some(place) = (0..names.len()).find(|&i| names[..i].contains(&names[i])) {
            return Err(invalid(format!("{} is given twice", names[place])));
        }

        let mut session = Session::new(if sweeps { Depth::Brief } else { Depth::Full });
        for step in Step::plan(&subjects, sweeps)
            .into_iter()
            .chain(costs.iter().flat_map(CostFile::steps))
        {
            let is_python = matches!(
                step,
                Step::Scheme(Subject::Python(_)) | Step::Files(Subject::Python(_))
            );
            let run = move || (session.run(&step), session);
            // A class is called on this thread, where Ctrl-C reaches it.
            let (done, after) = if is_python {
                run()
            } else {
                interruptibly(py, run)?
            };
            raised.check()?;
            done.map_err(raise)?;
            session = after;
        }
        with_costs(session.finish(), &costs)
    }

    #[staticmethod]
    fn names() -> Vec<String> {
        measure::names()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.save(&path).map_err(raise)
    }

    fn saved(&self) -> String {
        self.0.to_json()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().collect()
    }

    /// For each scheme: its label, its class, and that in words.
    fn kinds(&self) -> String {
        json!(Vec::from_iter(self.0.schemes.iter().map(|it| (
            it.label(),
            it.class(),
            it.security()
        ))))
        .to_string()
    }

    fn scaled(&self, factor: f64) -> PyResult<Self> {
        self.0.scaled(factor).map(Self).map_err(invalid)
    }

    fn with_costs(&self, paths: Vec<PathBuf>) -> PyResult<Self> {
        with_costs(self.0.clone(), &CostFile::open_all(&paths).map_err(raise)?)
    }

    fn joined(&self, other: &Self) -> PyResult<Self> {
        let machines = Results::by_machine([self.0.clone(), other.0.clone()]);
        let apart =
            |_| invalid("only measurements of one machine that share no scheme can be joined");
        <[_; 1]>::try_from(machines)
            .map(|[whole]| Self(whole))
            .map_err(apart)
    }

    fn braking(&self, words: Vec<String>) -> PyResult<Told> {
        let options: BrakingOptions = options::parse(&words).map_err(raise)?;
        let rows = self
            .0
            .schemes
            .iter()
            .map(|it| options.run(Some(it.scheme.clone()), it.into()));
        let rows = rows.collect::<Result<Vec<_>, _>>().map_err(raise)?;
        Ok((json!(rows).to_string(), self.warnings()))
    }

    fn channel(&self, py: Python<'_>, words: Vec<String>) -> PyResult<Told> {
        let (options, results) = (
            options::parse::<ChannelOptions>(&words).map_err(raise)?,
            self.0.clone(),
        );
        let run = move || {
            let simulator = options.open()?;
            let rows = results
                .schemes
                .iter()
                .map(|it| simulator.run(Some(it.scheme.clone()), it.into()));
            let rows = rows.collect::<Result<Vec<_>, _>>()?.concat();
            Ok((
                json!(rows).to_string(),
                warnings(&[results], &simulator.traffic),
            ))
        };
        interruptibly(py, run)?.map_err(raise)
    }

    /// Gives the answers.
    #[staticmethod]
    fn report(
        py: Python<'_>,
        out: PathBuf,
        machines: Vec<PyRef<'_, Self>>,
        words: Vec<String>,
    ) -> PyResult<Told> {
        let options: ReportOptions = options::parse(&words).map_err(raise)?;
        let machines = Results::by_machine(machines.iter().map(|it| it.0.clone()));
        let make = move || {
            let (setting, folder) = (options.open()?, Folder::prepare(&out)?);
            Ok((
                Report::new(&machines, &[], &setting)?,
                folder,
                warnings(&machines, &setting.traffic),
            ))
        };
        // After Ctrl-C nothing is written.
        let (report, folder, warnings) = interruptibly(py, make)?.map_err(raise)?;
        folder.write(&report).map_err(raise)?;
        Ok((json!(report.answers).to_string(), warnings))
    }
}

fn subject(scheme: &Bound<'_, PyAny>, raised: &Raised) -> PyResult<Subject> {
    let Ok(name) = scheme.cast::<PyString>() else {
        return proposal::scheme(scheme, raised).map(Subject::Python);
    };
    let unknown = || {
        invalid(format!(
            "there is no scheme named {name:?}: see roadseal.lab.names()"
        ))
    };
    (measure::canonical_name(name.to_str()?).map(Subject::Named)).ok_or_else(unknown)
}

fn with_costs(mut results: Results, costs: &[CostFile]) -> PyResult<Measured> {
    (costs.iter().try_for_each(|file| file.add_to(&mut results))).map_err(raise)?;
    Ok(Measured(results))
}

fn warnings(machines: &[Results], traffic: &Traffic) -> Vec<String> {
    (machines.iter().flat_map(Results::warnings))
        .chain(traffic.warnings().iter().cloned())
        .collect()
}

fn raise(error: Error) -> PyErr {
    match &error {
        Error::Range(_) | Error::Usage(_) => invalid(error),
        Error::Io { path, source } => os_error(&path.to_string_lossy(), source),
        Error::Content(_) => bad_input(error),
        Error::Measuring { .. } => failed(error),
    }
}
