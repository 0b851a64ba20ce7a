//! The elements of a plot, as SVG.

use roadseal_report::text::markup;

pub const WIDTH: f64 = 420.0;
/// The mean width of a letter, with a little to spare.
pub const LETTER: f64 = 6.7;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, without the faint yellow.
/// Then four of Tol's, for schemes from outside. Each has its own marker.
const STYLES: [(&str, &str); 11] = [
    (
        "#0072B2",
        "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0z",
    ),
    ("#E69F00", "m-3.2-3.2h6.4v6.4h-6.4z"),
    ("#009E73", "m0-4.4l4.2 7.4h-8.4z"),
    ("#D55E00", "m0-4.6l4.2 4.6l-4.2 4.6l-4.2-4.6z"),
    ("#CC79A7", "m0 4.4l4.2-7.4h-8.4z"),
    ("#56B4E9", "m4.4 0l-7.4 4.2v-8.4z"),
    ("#000000", "m-4.4 0l7.4 4.2v-8.4z"),
    (
        "#882255",
        "m0-5.6l1.5 3.7l4 .2l-3.1 2.6l1 3.9l-3.4-2.2l-3.4 2.2l1-3.9l-3.1-2.6l4-.2z",
    ),
    (
        "#332288",
        "m-1.4-4.6h2.8v3.2h3.2v2.8h-3.2v3.2h-2.8v-3.2h-3.2v-2.8h3.2z",
    ),
    ("#999933", "m-4-4h8l-8 8h8z"),
    ("#44AA99", "m-4.4 0l2.2-3.8h4.4l2.2 3.8l-2.2 3.8h-4.4z"),
];

/// The style of the scheme from outside that has this place among them.
pub fn outsider_style(place: usize) -> usize {
    7 + place % 4
}

type Point = [f64; 2];

#[derive(Clone, Copy)]
pub struct Pen {
    pub style: usize,
    /// Its markers are then hollow.
    pub is_dashed: bool,
}

#[derive(Default)]
pub struct Canvas(String);

impl Canvas {
    pub fn title(&mut self, text: &str) {
        self.put_text(r#"x="4" y="18" font-size="14" font-weight="bold""#, text);
    }

    pub fn text(&mut self, [x, y]: Point, anchor: &str, text: &str) {
        self.put_text(
            &format!(r#"x="{x:.1}" y="{y:.1}" text-anchor="{anchor}""#),
            text,
        );
    }

    pub fn upright_text(&mut self, [x, y]: Point, text: &str) {
        self.put_text(
            &format!(r#"transform="translate({x:.1} {y:.1}) rotate(-90)" text-anchor="middle""#),
            text,
        );
    }

    pub fn rule(&mut self, from: Point, to: Point) {
        self.put_path(&[from, to], r##"stroke="#e3e3e3""##);
    }

    pub fn axes(&mut self, [left, top]: Point, [right, bottom]: Point) {
        self.put_path(
            &[[left, top], [left, bottom], [right, bottom]],
            r##"stroke="#555""##,
        );
    }

    /// Its words go above the axes, and stay on the canvas.
    pub fn limit(&mut self, x: f64, [top, bottom]: [f64; 2], meaning: &str) {
        self.put_path(
            &[[x, top - 4.0], [x, bottom]],
            r##"stroke="#222" stroke-dasharray="2 3""##,
        );
        let half = LETTER * meaning.chars().count() as f64 / 2.0;
        self.text(
            [x.max(half).min(WIDTH - half), top - 8.0],
            "middle",
            meaning,
        );
    }

    /// A limit across the plot.
    pub fn level(&mut self, y: f64, [left, right]: [f64; 2]) {
        self.put_path(
            &[[left, y], [right, y]],
            r##"stroke="#222" stroke-dasharray="2 3""##,
        );
    }

    /// An error bar.
    pub fn bar(&mut self, ends: [Point; 2], pen: Pen) {
        let (colour, _) = STYLES[pen.style % STYLES.len()];
        self.put_path(&ends, &format!(r#"stroke="{colour}" stroke-width="1.2""#));
    }

    pub fn ring(&mut self, [x, y]: Point) {
        self.0 += &format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"7\" fill=\"none\" stroke=\"#222\"/>\n"
        );
    }

    pub fn leader(&mut self, from: Point, to: Point) {
        self.put_path(&[from, to], r##"stroke="#888" stroke-width="0.7""##);
    }

    pub fn line(&mut self, points: &[Point], pen: Pen) {
        let dashes = if pen.is_dashed {
            r#" stroke-dasharray="5 3""#
        } else {
            ""
        };
        let (colour, _) = STYLES[pen.style % STYLES.len()];
        self.put_path(
            points,
            &format!(r#"stroke="{colour}" stroke-width="1.7"{dashes}"#),
        );
    }

    pub fn marker(&mut self, [x, y]: Point, pen: Pen) {
        let (colour, shape) = STYLES[pen.style % STYLES.len()];
        let fill = if pen.is_dashed { "#fff" } else { colour };
        self.0 +=
            &format!("<path d=\"M{x:.1} {y:.1}{shape}\" fill=\"{fill}\" stroke=\"{colour}\"/>\n");
    }

    /// It has its own background, so that it can be shown on a dark page.
    pub fn finish(self, title: &str, height: f64) -> String {
        let (title, body) = (markup(title), self.0);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{}" height="{}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1b1b1b">
<title>{title}</title>
<rect width="{WIDTH}" height="{height}" fill="#fff"/>
{body}</svg>
"##,
            1.5 * WIDTH,
            1.5 * height,
        )
    }

    fn put_text(&mut self, attributes: &str, text: &str) {
        self.0 += &format!("<text {attributes}>{}</text>\n", markup(text));
    }

    fn put_path(&mut self, points: &[Point], attributes: &str) {
        let points: Vec<_> = points
            .iter()
            .map(|[x, y]| format!("{x:.1},{y:.1}"))
            .collect();
        self.0 += &format!(
            "<polyline points=\"{}\" fill=\"none\" {attributes}/>\n",
            points.join(" ")
        );
    }
}
