//! Names beside the points of a scatter plot, placed so that none covers a point or another name.

use super::canvas::{Canvas, LETTER};

/// Half the height of a name, and of a marker.
const HALF_LINE: f64 = 7.5;
const HALF_MARKER: f64 = 4.5;
/// How far from its point a name may start, nearest first. A line leads to the point.
const REACHES: [f64; 7] = [12.0, 20.0, 30.0, 42.0, 56.0, 72.0, 90.0];
/// A name that may be left out goes no farther than this many of those.
const NEAR: usize = 3;

/// The directions in which a name may lie, in degrees clockwise from the right.
const TURNS: [f64; 12] = [
    0.0, 180.0, 90.0, -90.0, 30.0, -30.0, 150.0, -150.0, 60.0, -60.0, 120.0, -120.0,
];

type Point = [f64; 2];
/// The top left corner and the bottom right.
type Area = [Point; 2];

pub struct Labels {
    room: Area,
    taken: Vec<Area>,
}

impl Labels {
    pub fn new(top_left: Point, bottom_right: Point, points: impl Iterator<Item = Point>) -> Self {
        let around =
            |point: Point| [-HALF_MARKER, HALF_MARKER].map(|half| point.map(|it| it + half));
        Self {
            room: [top_left, bottom_right],
            taken: points.map(around).collect(),
        }
    }

    /// Writes text whose left end is centred on `start`, whatever is there.
    pub fn put(&mut self, canvas: &mut Canvas, start: Point, text: &str) {
        canvas.text([start[0], start[1] + 4.0], "start", text);
        self.taken.push(area(start, text));
    }

    /// Writes a name in the nearest free place, if there is any.
    pub fn put_near(&mut self, canvas: &mut Canvas, [x, y]: Point, name: &str, is_needed: bool) {
        let width = LETTER * name.chars().count() as f64;
        for &reach in if is_needed {
            &REACHES
        } else {
            &REACHES[..NEAR]
        } {
            for turn in TURNS {
                let (sin, cos) = turn.to_radians().sin_cos();
                // Rounded, so that no system's sine moves a name.
                let end = [x + reach * cos, y + reach * sin].map(f64::round);
                let (anchor, start) = match cos {
                    ..-0.1 => ("end", [end[0] - width, end[1]]),
                    0.1.. => ("start", end),
                    _ => (
                        "middle",
                        [end[0] - width / 2.0, end[1] + HALF_LINE.copysign(sin)],
                    ),
                };
                let wanted = area(start, name);
                if self.is_free(wanted) {
                    canvas.leader([x, y], end);
                    canvas.text([end[0], start[1] + 4.0], anchor, name);
                    return self.taken.push(wanted);
                }
            }
        }
    }

    fn is_free(&self, [from, to]: Area) -> bool {
        let is_inside =
            (0..2).all(|axis| self.room[0][axis] <= from[axis] && to[axis] <= self.room[1][axis]);
        let is_apart = |other: &Area| {
            (0..2).any(|axis| to[axis] <= other[0][axis] || other[1][axis] <= from[axis])
        };
        is_inside && self.taken.iter().all(is_apart)
    }
}

fn area([x, y]: Point, text: &str) -> Area {
    [
        [x, y - HALF_LINE],
        [x + LETTER * text.chars().count() as f64, y + HALF_LINE],
    ]
}
