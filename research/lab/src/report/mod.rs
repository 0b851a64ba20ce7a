//! A page that sets the measurements and the models side by side, and needs no network.

mod advice;
mod answer;
mod data;
mod figures;
mod folder;
mod overview;
mod page;
mod papers;
mod setting;
mod study;
mod svg;
mod table;

pub use self::answer::{Answer, Headline, Verdict};
pub use self::folder::Folder;
pub use self::papers::Publication;
pub use self::setting::{ReportOptions, Setting};

use self::advice::Advice;
use self::study::Study;
use crate::Error;
use crate::results::Results;

/// As many as a plot can tell apart.
const MOST_MACHINES: usize = 7;

/// What some measurements mean.
#[non_exhaustive]
pub struct Report {
    /// For each scheme on the first machine.
    pub answers: Vec<Answer>,
    /// For a terminal: the recommendation, or a paper's tables.
    pub summary: Vec<Paragraph>,
    /// The name and the text of each file: the plots, their data, the tables, and last `index.html`.
    pub files: Vec<(String, String)>,
}

/// A part of a summary.
pub enum Paragraph {
    /// One line, which may be wrapped.
    Prose(String),
    /// Lines that are laid out already.
    Table(String),
}

impl Report {
    /// Fails if there would be no machine to report on, or too many.
    pub fn check_machines(saved: usize, scales: &[f64]) -> Result<(), Error> {
        match saved * scales.len().max(1) {
            1..=MOST_MACHINES => Ok(()),
            count => Err(Error::Usage(format!(
                "a report has 1 to {MOST_MACHINES} machines, and not {count}"
            ))),
        }
    }

    /// Runs the models, and draws each plot for which there are measurements. Each of `saved` at each of
    /// `scales` is a machine, and the first is the report's own. It measures nothing, so the same
    /// arguments give the same report anywhere.
    pub fn new(saved: &[Results], scales: &[f64], setting: &Setting) -> Result<Self, Error> {
        Self::check_machines(saved.len(), scales)?;
        let scales = if scales.is_empty() { &[1.0] } else { scales };
        let machines = saved
            .iter()
            .flat_map(|results| scales.iter().map(|&scale| results.scaled(scale)));
        let machines = machines.collect::<Result<Vec<_>, _>>()?;
        let studies = machines.iter().map(|results| Study::new(results, setting));
        let studies = studies.collect::<Result<Vec<_>, _>>()?;

        let study = &studies[0];
        let contents = page::Contents {
            advice: Advice::new(study),
            headline: figures::headline(study),
            schemes: overview::schemes(study),
            machines: (studies.len() > 1)
                .then(|| (figures::machines(&studies), overview::machines(&studies))),
            sections: figures::all(study)?,
            papers: Publication::all(study.results)?,
        };
        let mut files = data::of_measurements(saved);
        files.extend(data::of_answers(&studies, &contents));
        files.extend(data::of_figures(contents.plots(), contents.tables()));
        files.push((
            "index.html".into(),
            page::report(&studies, &contents, &files),
        ));
        Ok(Self {
            answers: study.answers.clone(),
            summary: vec![Paragraph::Prose(format!(
                "{} {}",
                contents.advice.recommendation, contents.advice.reason
            ))],
            files,
        })
    }

    /// One paper's tables and figures on its own road, beside the published ones.
    pub fn of_paper(publication: Publication, saved: &Results, scale: f64) -> Result<Self, Error> {
        let (results, setting) = (saved.scaled(scale)?, Setting::default());
        let (study, paper) = (
            Study::new(&results, &setting)?,
            publication.paper(&results)?,
        );
        let figures = figures::Section::of_paper(figures::all(&study)?, paper.plots);
        let mut files = data::of_measurements(std::slice::from_ref(saved));
        files.extend(data::of_figures(figures.plots.iter(), paper.tables.iter()));
        files.push((
            "index.html".into(),
            page::reproduction(&results, &paper, &figures, &files),
        ));

        let mut summary = vec![
            Paragraph::Prose(format!("{}, \"{}\"", paper.authors, paper.title)),
            Paragraph::Prose(format!("Measured on {}.", results.machine.dated())),
        ];
        for table in &paper.tables {
            summary.extend([
                Paragraph::Prose(table.lead.clone()),
                Paragraph::Table(table.to_text()),
            ]);
        }
        summary.extend(
            paper
                .differences
                .iter()
                .map(|&text| Paragraph::Prose(text.into())),
        );
        Ok(Self {
            answers: study.answers,
            summary,
            files,
        })
    }
}
