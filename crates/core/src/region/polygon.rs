//! Polygons with geodesic sides.

use super::cells::Cell;
use super::geodesic::{Path, Point, TOLERANCE, wrapped};

/// The furthest that a corner may be from the first, in metres. A disc of this size is convex and
/// holds no two opposite points of the globe, so "inside" has one meaning in it.
const REACH: f64 = 9_000_000.0;

pub struct Polygon {
    /// No two neighbours are equal.
    corners: Vec<Point>,
}

impl Polygon {
    /// `None` if it is too large to have a clear inside. There must be a corner.
    pub fn new(corners: impl Iterator<Item = Point>) -> Option<Self> {
        let mut corners: Vec<_> = corners.collect();
        corners.dedup();
        let first = corners[0];
        if corners.len() > 1 {
            corners.pop_if(|last| *last == first);
        }
        let is_near = |corner: &Point| first.distance(*corner) <= REACH;
        corners.iter().all(is_near).then_some(Self { corners })
    }

    pub fn corners(&self) -> &[Point] {
        &self.corners
    }

    /// Seen from inside, the corners go once round the horizon. Seen from a side, its two ends lie
    /// in opposite directions.
    pub fn contains(&self, point: Point) -> bool {
        let sights: Vec<_> = self
            .corners
            .iter()
            .map(|corner| point.path(*corner))
            .collect();
        let mut winding = 0.0;
        for (a, b) in neighbours(&sights) {
            let angle = wrapped(b.azimuth - a.azimuth);
            let (sin, cos) = angle.to_radians().sin_cos();
            let off_side = sin.abs() * a.length * b.length / (a.length + b.length);
            if a.length <= TOLERANCE || cos < 0.0 && off_side <= TOLERANCE {
                return true;
            }
            winding += angle;
        }
        // From the far side of the globe they go round as well.
        winding.abs() > 180.0 && sights[0].length <= REACH
    }

    /// To the nearest side, as on a plane: exact enough to be told to a person.
    pub fn distance(&self, point: Point) -> f64 {
        let from =
            |side: Path| point.distance(side.at(side.offsets(point).0.clamp(0.0, side.length)));
        self.sides().map(from).fold(f64::INFINITY, f64::min)
    }

    /// Whether no side comes nearer to `centre` than `radius`.
    pub fn keeps_clear(&self, centre: Point, radius: f64) -> bool {
        !self
            .sides()
            .any(|side| side.is_within(centre, radius - TOLERANCE))
    }

    /// Whether a side passes through the interior of `area`.
    pub fn crosses(&self, area: &Cell) -> bool {
        self.sides().any(|side| area.is_entered_by(&side))
    }

    /// Whether all of `inner` lies in it. A polygon has no holes, so the sides decide.
    pub fn surrounds(&self, inner: &Self) -> bool {
        let fence: Vec<_> = self.sides().collect();
        inner.sides().all(|side| {
            // A side can also leave through a corner, so each part between two is tried.
            let offsets = self.corners.iter().map(|corner| side.offsets(*corner));
            let touched = offsets.filter(|&(along, aside)| {
                aside.abs() <= TOLERANCE && (0.0..side.length).contains(&along)
            });
            let mut stops: Vec<_> = touched.map(|(along, _)| along).collect();
            stops.extend([0.0, side.length]);
            stops.sort_by(f64::total_cmp);
            self.contains(side.start)
                && !fence.iter().any(|other| cross(&side, other))
                && (stops.array_windows()).all(|[a, b]| self.contains(side.at(a.midpoint(*b))))
        })
    }

    pub fn crosses_itself(&self) -> bool {
        let sides: Vec<_> = self.sides().collect();
        (0..sides.len()).any(|i| sides[..i].iter().any(|other| cross(&sides[i], other)))
    }

    fn sides(&self) -> impl Iterator<Item = Path> {
        neighbours(&self.corners).map(|(start, end)| start.path(*end))
    }
}

/// Whether each path has the ends of the other clearly on opposite sides.
fn cross(a: &Path, b: &Path) -> bool {
    let parts = |a: &Path, b: &Path| {
        let [start, end] = [b.start, b.end].map(|point| a.offsets(point).1);
        start.min(end) < -TOLERANCE && start.max(end) > TOLERANCE
    };
    parts(a, b) && parts(b, a)
}

/// Each item with the next, and the last with the first.
fn neighbours<T>(ring: &[T]) -> impl Iterator<Item = (&T, &T)> {
    ring.iter().zip(ring.iter().cycle().skip(1))
}
