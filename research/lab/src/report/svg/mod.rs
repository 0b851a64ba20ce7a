//! Plots in SVG, small enough to be read on a phone.
//!
//! A series differs from the others in colour and in marker. The legend lies under the axes, where
//! it covers nothing.

mod canvas;
mod labels;
mod scale;

use serde::Serialize;

pub use self::canvas::outsider_style;

use self::canvas::{Canvas, LETTER, Pen, WIDTH};
use self::labels::Labels;
use self::scale::Scale;
use crate::Estimate;

const TOP: f64 = 44.0;
const RIGHT: f64 = WIDTH - 20.0;
const HEIGHT_OF_LINES: f64 = 220.0;
const HEIGHT_OF_SCATTER: f64 = 330.0;
const HEIGHT_OF_ROW: f64 = 21.0;
/// Many dots in one row would hide each other, so the first series are set above and below its line.
const STAGGER: [f64; 4] = [-3.6, -1.2, 1.2, 3.6];
/// A line with more points than this has markers on only some.
const MARKERS: usize = 16;

#[derive(Default, Serialize)]
pub struct Plot {
    /// Names its files.
    pub id: &'static str,
    pub title: &'static str,
    pub caption: String,
    pub x: Axis,
    pub y: Axis,
    /// If there are any, a point's y is the number of its row, and points are not joined.
    pub rows: Vec<String>,
    /// What is drawn in place of the rows' names, if there are any.
    #[serde(skip)]
    pub row_titles: Vec<String>,
    pub series: Vec<Series>,
    /// Lines of at most 64 characters under the legend, so that the picture explains itself.
    #[serde(skip)]
    pub key: Vec<String>,
    /// A value of x to draw a line at, and its meaning.
    pub limit: Option<(f64, String)>,
    /// The same for y, in a scatter plot.
    pub y_limit: Option<(f64, String)>,
    /// Whether each point is a scheme, with its time for x. The points are then not joined.
    pub is_scatter: bool,
    /// In a scatter plot, the points to write names beside while there is room, in order.
    #[serde(skip)]
    pub named: Vec<String>,
    /// Those of them to draw a ring around, and to find room for.
    #[serde(skip)]
    pub ringed: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Axis {
    /// With its unit.
    pub label: &'static str,
    pub is_log: bool,
}

#[derive(Serialize)]
pub struct Series {
    pub name: String,
    pub points: Vec<[f64; 2]>,
    /// For each point, if they are times: the interval of x in rows or a scatter plot, and otherwise of y.
    pub intervals: Vec<[f64; 2]>,
    /// For each point of a scatter plot, its scheme.
    pub names: Vec<String>,
    /// Whether it comes from a paper's figures, and not from our measurement. It is then dashed.
    pub is_published: bool,
    /// Chooses its colour and marker.
    #[serde(skip)]
    pub style: usize,
}

impl Axis {
    pub fn linear(label: &'static str) -> Self {
        Self {
            label,
            is_log: false,
        }
    }

    pub fn log(label: &'static str) -> Self {
        Self {
            label,
            is_log: true,
        }
    }
}

impl Series {
    pub fn new(
        style: usize,
        name: impl Into<String>,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Self {
        Self {
            name: name.into(),
            points: points.into_iter().collect(),
            intervals: Vec::new(),
            names: Vec::new(),
            is_published: false,
            style,
        }
    }

    /// A line of times against something else.
    pub fn of_times(
        style: usize,
        name: impl Into<String>,
        points: impl IntoIterator<Item = (f64, Estimate)>,
    ) -> Self {
        let (points, intervals): (Vec<_>, _) = points
            .into_iter()
            .map(|(x, y)| ([x, y.value], y.interval))
            .unzip();
        Self {
            intervals,
            ..Self::new(style, name, points)
        }
    }

    /// The same with the times along x, for rows or a scatter plot.
    pub fn across(mut self) -> Self {
        self.points.iter_mut().for_each(|point| point.reverse());
        self
    }

    /// The name says so too, and says `what` of it was published.
    pub fn published(self, what: &str) -> Self {
        Self {
            name: format!("{} (published {what})", self.name),
            is_published: true,
            ..self
        }
    }

    fn pen(&self) -> Pen {
        Pen {
            style: self.style,
            is_dashed: self.is_published,
        }
    }
}

/// The axes of a plot, and its place on the canvas.
struct Frame {
    x: Scale,
    y: Scale,
    left: f64,
    bottom: f64,
}

impl Plot {
    pub fn to_svg(&self) -> String {
        let (mut canvas, frame) = (Canvas::default(), self.frame());
        canvas.title(self.title);
        self.draw_axes(&mut canvas, &frame);
        if self.is_scatter {
            self.draw_names(&mut canvas, &frame);
        }
        // Where they coincide, the first is on top.
        for (place, series) in self.series.iter().enumerate().rev() {
            let is_crowded = !self.rows.is_empty() && self.series.len() >= STAGGER.len();
            let shift = STAGGER.get(place).filter(|_| is_crowded).unwrap_or(&0.0);
            self.draw_series(&mut canvas, series, |[x, y]| {
                [frame.x.place(x), frame.y.place(y) + shift]
            });
        }
        let mut end = self.legend(&mut canvas, frame.bottom + 58.0);
        for line in &self.key {
            end += 16.0;
            canvas.text([6.0, end + 6.0], "start", line);
        }
        canvas.finish(self.title, end + 12.0)
    }

    fn has_lines(&self) -> bool {
        self.rows.is_empty() && !self.is_scatter
    }

    fn titles(&self) -> &[String] {
        if self.row_titles.is_empty() {
            &self.rows
        } else {
            &self.row_titles
        }
    }

    fn frame(&self) -> Frame {
        let values = |axis: usize| {
            let points = self.series.iter().flat_map(|series| &series.points);
            let is_time = self.has_lines() == (axis == 1);
            let ends = self
                .series
                .iter()
                .filter(move |_| is_time)
                .flat_map(|it| it.intervals.as_flattened());
            let limit = [&self.limit, &self.y_limit][axis]
                .iter()
                .map(|(value, _)| *value);
            points
                .map(move |point| point[axis])
                .chain(ends.copied())
                .chain(limit)
        };
        let widest = self.titles().iter().map(|row| row.chars().count()).max();
        let left = widest.map_or(60.0, |letters| {
            (12.0 + LETTER * letters as f64).min(0.6 * WIDTH)
        });
        let bottom = TOP
            + match widest {
                Some(_) => HEIGHT_OF_ROW * self.rows.len() as f64,
                None if self.is_scatter => HEIGHT_OF_SCATTER,
                None => HEIGHT_OF_LINES,
            };
        Frame {
            x: Scale::fit(self.x.is_log, values(0), [left, RIGHT]),
            y: match widest {
                Some(_) => Scale::rows(self.rows.len(), [TOP, bottom]),
                None => Scale::fit(self.y.is_log, values(1), [bottom, TOP]),
            },
            left,
            bottom,
        }
    }

    fn draw_axes(
        &self,
        canvas: &mut Canvas,
        &Frame {
            ref x,
            ref y,
            left,
            bottom,
        }: &Frame,
    ) {
        for (place, label) in x.ticks() {
            canvas.rule([place, TOP], [place, bottom]);
            canvas.text([place, bottom + 19.0], "middle", &label);
        }
        let rows =
            (self.titles().iter().enumerate()).map(|(i, row)| (y.place(i as f64), row.clone()));
        for (place, label) in y.ticks().chain(rows) {
            canvas.rule([left, place], [RIGHT, place]);
            canvas.text([left - 7.0, place + 4.0], "end", &label);
        }
        canvas.axes([left, TOP], [RIGHT, bottom]);
        let middle =
            ((left + RIGHT) / 2.0).min(WIDTH - LETTER * self.x.label.chars().count() as f64 / 2.0);
        canvas.text([middle, bottom + 37.0], "middle", self.x.label);
        if self.rows.is_empty() {
            canvas.upright_text([12.0, (TOP + bottom) / 2.0], self.y.label);
        }
        if let Some((value, meaning)) = &self.limit {
            canvas.limit(x.place(*value), [TOP, bottom], meaning);
        }
    }

    fn draw_series(
        &self,
        canvas: &mut Canvas,
        series: &Series,
        place: impl Fn([f64; 2]) -> [f64; 2],
    ) {
        let is_shown = |point: &[f64; 2]| point.iter().all(|it| it.is_finite());
        for (&[x, y], ends) in series.points.iter().zip(&series.intervals) {
            let ends = ends.map(|end| place(if self.has_lines() { [x, end] } else { [end, y] }));
            if ends.iter().all(is_shown) && ends[0] != ends[1] {
                canvas.bar(ends, series.pen());
            }
        }
        let points = Vec::from_iter(series.points.iter().copied().map(place).filter(is_shown));
        let mut step = 1;
        if self.has_lines() {
            canvas.line(&points, series.pen());
            step = points.len().div_ceil(MARKERS).max(1);
        }
        (points.iter().step_by(step)).for_each(|&point| canvas.marker(point, series.pen()));
    }

    /// The limit on y, and the names of some points.
    fn draw_names(&self, canvas: &mut Canvas, frame: &Frame) {
        let place = |&[x, y]: &[f64; 2]| [frame.x.place(x), frame.y.place(y)];
        let points = || {
            self.series
                .iter()
                .flat_map(|it| it.points.iter().map(place).zip(&it.names))
        };
        let mut labels = Labels::new(
            [frame.left, TOP],
            [WIDTH, frame.bottom],
            points().map(|(point, _)| point),
        );
        if let Some((value, meaning)) = &self.y_limit {
            let y = frame.y.place(*value);
            canvas.level(y, [frame.left, RIGHT]);
            labels.put(canvas, [frame.left + 4.0, y - 9.0], meaning);
        }
        for name in &self.named {
            if let Some((point, _)) = points().find(|(_, own)| *own == name) {
                let is_ringed = self.ringed.contains(name);
                if is_ringed {
                    canvas.ring(point);
                }
                labels.put_near(canvas, point, name, is_ringed);
            }
        }
    }

    /// Flows the entries into lines, and gives the place of the last.
    fn legend(&self, canvas: &mut Canvas, mut y: f64) -> f64 {
        const MARGIN: f64 = 6.0;
        let mut x = MARGIN;
        for series in &self.series {
            let width = 38.0 + LETTER * series.name.chars().count() as f64;
            if x > MARGIN && x + width > WIDTH {
                (x, y) = (MARGIN, y + 18.0);
            }
            if self.has_lines() {
                canvas.line(&[[x, y], [x + 24.0, y]], series.pen());
            }
            canvas.marker([x + 12.0, y], series.pen());
            canvas.text([x + 28.0, y + 4.0], "start", &series.name);
            x += width;
        }
        y
    }
}
