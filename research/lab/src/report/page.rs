//! `index.html`. It has no script, and loads nothing.

use roadseal_report::text::markup;

use super::advice::Advice;
use super::figures::Section;
use super::overview::letter;
use super::papers::Paper;
use super::study::Study;
use super::svg::Plot;
use super::table::Table;
use crate::results::Results;

/// The tag by which a page is known to be a report, and so may be replaced.
pub const GENERATOR: &str = r#"<meta name="generator" content="roadseal lab report">"#;

type Files = [(String, String)];

/// What a whole report shows.
pub struct Contents {
    pub advice: Advice,
    pub headline: Plot,
    pub schemes: Table,
    /// If there are several.
    pub machines: Option<(Plot, Table)>,
    pub sections: Vec<Section>,
    pub papers: Vec<Paper>,
}

impl Contents {
    pub fn plots(&self) -> impl Iterator<Item = &Plot> {
        let others = self.sections.iter().flat_map(|section| &section.plots);
        others
            .chain([&self.headline])
            .chain(self.machines.iter().map(|(plot, _)| plot))
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        let others = self.papers.iter().flat_map(|paper| &paper.tables);
        others
            .chain([&self.schemes])
            .chain(self.machines.iter().map(|(_, table)| table))
    }
}

pub fn report(studies: &[Study], contents: &Contents, files: &Files) -> String {
    let study = &studies[0];
    let mut parts = vec![("answer", "Every scheme", table(&contents.schemes, false))];
    if let Some((plot, numbers)) = &contents.machines {
        let item = |(place, study): (usize, &Study)| {
            format!(
                "<p><strong>{}:</strong> {}.</p>\n",
                letter(place),
                markup(&study.results.machine.dated())
            ) + &if place > 0 {
                warnings(study.results)
            } else {
                String::new()
            }
        };
        let list = String::from_iter(studies.iter().enumerate().map(item));
        let html = format!(
            "{list}<div class=\"plots\">\n{}</div>\n{}",
            figure(plot),
            table(numbers, true)
        );
        parts.push(("machines", "Machines side by side", html));
    }
    parts.extend(
        contents
            .sections
            .iter()
            .map(|it| (it.id, it.title, plots(it))),
    );
    let paper = |paper: &Paper| {
        let drawn = contents
            .plots()
            .filter(|plot| paper.plots.contains(&plot.id));
        let links = Vec::from_iter(
            drawn.map(|plot| format!("<a href=\"#plot-{}\">{}</a>", plot.id, markup(plot.title))),
        );
        let links = (!links.is_empty()).then(|| {
            format!(
                "<p class=\"small\">Its figures: {}.</p>\n",
                links.join("; ")
            )
        });
        format!(
            "<h3>{}</h3>\n{}{}{}",
            paper.topic,
            citation(paper),
            links.unwrap_or_default(),
            findings(paper)
        )
    };
    parts.push((
        "papers",
        "Beside the papers",
        contents.papers.iter().map(paper).collect(),
    ));
    parts.push(("data", "The data", data(files, "lab report")));
    page(
        "Which scheme is fast enough?",
        study.results,
        &opening(study, contents),
        parts,
    )
}

pub fn reproduction(results: &Results, paper: &Paper, figures: &Section, files: &Files) -> String {
    let parts = vec![
        (figures.id, figures.title, plots(figures)),
        ("papers", "Tables", findings(paper)),
        ("data", "The data", data(files, "lab reproduce PAPER")),
    ];
    page(paper.topic, results, &citation(paper), parts)
}

/// Each part has an id, a title and its HTML.
fn page(title: &str, results: &Results, opening: &str, parts: Vec<(&str, &str, String)>) -> String {
    let (mut links, mut body) = (String::new(), String::new());
    for (id, title, html) in parts {
        links += &format!("<a href=\"#{id}\">{title}</a>\n");
        body += &format!("<section id=\"{id}\">\n<h2>{title}</h2>\n{html}</section>\n");
    }
    let (style, machine, warnings) = (
        include_str!("page.css"),
        markup(&results.machine.dated()),
        warnings(results),
    );
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
{GENERATOR}
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<h1>{title}</h1>
<p class="small">Measured on one thread of {machine}.</p>
{warnings}{opening}<nav>
{links}</nav>
{body}</body>
</html>
"#
    )
}

fn warnings(results: &Results) -> String {
    results.warnings().map(|words| warning(&words)).collect()
}

fn warning(words: &str) -> String {
    format!("<p class=\"warning\">{}</p>\n", markup(words))
}

fn opening(
    study: &Study,
    Contents {
        advice, headline, ..
    }: &Contents,
) -> String {
    let (road, load) = (
        markup(&study.setting.words()),
        100.0 * study.setting.standard_load(),
    );
    let crowded = (load > 100.0)
        .then(|| warning("This road does not fit on the air, even in the standard's packets."));
    let [recommendation, reason] =
        [&advice.recommendation, &advice.reason].map(|text| markup(text));
    format!(
        "<div id=\"opening\">\n<div>\n<p class=\"advice\"><strong>{recommendation}</strong> {reason}</p>\n\
         <p>The road has {road}. The standard's packets would fill {load:.0}% of the channel.</p>\n{}{}</div>\n{}</div>\n",
        crowded.unwrap_or_default(),
        list(&advice.remarks),
        figure(headline),
    )
}

fn list(items: &[impl AsRef<str>]) -> String {
    let items = items
        .iter()
        .map(|text| format!("<li>{}</li>\n", markup(text.as_ref())));
    format!("<ul>\n{}</ul>\n", String::from_iter(items))
}

/// With its words before it, or after it in small type.
fn table(table: &Table, is_led: bool) -> String {
    let words = format!(
        "{} <a href=\"{}\">LaTeX</a>",
        markup(&table.lead),
        table.file_name()
    );
    match is_led {
        true => format!("<p>{words}</p>\n{}", table.to_html()),
        false => format!("{}<p class=\"small\">{words}</p>\n", table.to_html()),
    }
}

fn figure(plot: &Plot) -> String {
    let (id, svg, caption) = (plot.id, plot.to_svg(), markup(&plot.caption));
    format!(
        "<figure id=\"plot-{id}\">\n{svg}<figcaption>{caption} <a href=\"{id}.svg\">SVG</a> \
         <a href=\"{id}.csv\">CSV</a></figcaption>\n</figure>\n"
    )
}

fn plots(section: &Section) -> String {
    let mut html = format!(
        "<div class=\"plots\">\n{}</div>\n",
        String::from_iter(section.plots.iter().map(figure))
    );
    if !section.missing.is_empty() {
        let missing = Vec::from_iter(section.missing.iter().map(|plot| plot.title)).join("; ");
        html +=
            &format!("<p class=\"small\">Not drawn, for want of measurements: {missing}.</p>\n");
    }
    html
}

fn citation(Paper { authors, title, .. }: &Paper) -> String {
    format!("<p class=\"small\">{authors}, <cite>{title}</cite></p>\n")
}

fn findings(paper: &Paper) -> String {
    let tables = String::from_iter(paper.tables.iter().map(|it| table(it, true)));
    format!(
        "{tables}<p>Where they disagree, and why:</p>\n{}",
        list(paper.differences)
    )
}

fn data(files: &Files, command: &str) -> String {
    let names = || files.iter().map(|(name, _)| name);
    let links = names()
        .filter(|name| !name.ends_with(".svg"))
        .map(|name| format!("<a href=\"{name}\">{name}</a>\n"));
    let loads = names()
        .filter(|name| name.starts_with("measurements"))
        .map(|name| format!(" --load {name}"));
    format!(
        "<p class=\"files\">\n{}</p>\n<p class=\"small\">A time is a median, and ± or a bar gives its interval: the 95% interval of \
         its samples, widened by as much as the machine's speed drifted during the run. To make this page again on any machine, run \
         <code>roadseal {command}{} --out DIR</code> with the same options.</p>\n",
        String::from_iter(links),
        String::from_iter(loads),
    )
}
