//! Where each vehicle of a trace is, in metres and at any tenth of a second.

use std::collections::BTreeMap;
use std::ops::Range;

use super::fcd::{Fcd, Sample};

/// Metres in a degree of latitude.
pub const DEGREE: f64 = 111_320.0;
/// A vehicle is not followed across a longer gap between timesteps, in seconds.
const LONGEST_STEP: f64 = 60.0;
/// Traffic that moves by fewer units than this in a second, on average, is in degrees. As metres it
/// would be 2 mm/s, and as degrees it is 800 km/h.
const DEGREES_BELOW: f64 = 0.002;

pub struct Paths {
    /// Of each timestep, in tenths of a second from the first.
    times: Vec<f64>,
    tracks: Vec<Vec<Sample>>,
    zero: [f64; 2],
    /// Metres for each unit of x and of y.
    scale: [f64; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct State {
    /// In metres east and north.
    pub point: [f64; 2],
    /// In metres a second.
    pub speed: f64,
    /// In degrees from north.
    pub heading: f64,
}

impl Paths {
    pub fn new(fcd: Fcd) -> Self {
        let tenths = |time: &f64| ((time - fcd.times[0]) * 1e4).round() / 1e3;
        let mut paths = Self {
            times: fcd.times.iter().map(tenths).collect(),
            tracks: fcd.tracks,
            zero: fcd.zero.unwrap_or_default(),
            scale: [1.0; 2],
        };
        if paths.moves_in_degrees() {
            paths.scale = [DEGREE * paths.zero[1].to_radians().cos(), DEGREE];
        }
        paths
    }

    pub fn vehicles(&self) -> usize {
        self.tracks.len()
    }

    /// From the first timestep to the last, in seconds.
    pub fn seconds(&self) -> f64 {
        self.times.last().unwrap_or(&0.0) / 10.0
    }

    pub fn is_in_degrees(&self) -> bool {
        self.scale != [1.0; 2]
    }

    /// From the file's own coordinates.
    pub fn to_metres(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (point[axis] - self.zero[axis]) * self.scale[axis])
    }

    /// To the file's own coordinates.
    pub fn to_file(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| point[axis] / self.scale[axis] + self.zero[axis])
    }

    /// Each tick at which a vehicle is on the road, in order.
    pub fn drive(&self, vehicle: usize) -> impl Iterator<Item = (u32, State)> {
        let track = &self.tracks[vehicle];
        let leg = move |i| {
            self.ticks(&track[i..])
                .map(move |tick| (tick, self.on(track, i, tick)))
        };
        (0..track.len()).flat_map(leg)
    }

    /// `None` if the vehicle is not on the road then.
    pub fn at(&self, vehicle: usize, tick: u32) -> Option<State> {
        let track = &self.tracks[vehicle];
        let passed = track.partition_point(|sample| self.time(sample) <= tick.into());
        let i = passed.checked_sub(1)?;
        (self.ticks(&track[i..]).contains(&tick)).then(|| self.on(track, i, tick))
    }

    /// The place that has about the most traffic within this range. It is the middle of the traffic in some square.
    pub fn busiest(&self, range: f64) -> [f64; 2] {
        /// The range, in sides of a square.
        const SIDES: i64 = 4;
        let mut squares = BTreeMap::<_, (u64, [f64; 2])>::new();
        for point in self.tracks.iter().flatten().map(|it| self.point(it)) {
            let square = point.map(|it| (it / range * SIDES as f64).floor() as i64);
            let (count, sum) = squares.entry(square).or_default();
            (*count, *sum) = (*count + 1, [sum[0] + point[0], sum[1] + point[1]]);
        }
        let middle = |&(count, sum): &(u64, [f64; 2])| sum.map(|it| it / count as f64);
        let heard = |&(&[x, y], own): &(&[i64; 2], _)| {
            let near = (x - SIDES..=x + SIDES)
                .flat_map(|x| squares.range([x, y - SIDES]..=[x, y + SIDES]));
            let in_range = near.filter(|(_, other)| distance(middle(own), middle(other)) <= range);
            in_range.map(|(_, (count, _))| count).sum::<u64>()
        };
        (squares.iter().max_by_key(heard)).map_or([0.0; 2], |(_, square)| middle(square))
    }

    /// The sample that a leg leads to, unless its vehicle leaves the road at the leg's start.
    fn end<'a>(&self, leg: &'a [Sample]) -> Option<&'a Sample> {
        let is_near = |next: &&Sample| self.time(next) - self.time(&leg[0]) <= 10.0 * LONGEST_STEP;
        (leg.get(1).filter(|next| next.step == leg[0].step + 1)).filter(is_near)
    }

    fn ticks(&self, leg: &[Sample]) -> Range<u32> {
        let start = self.time(&leg[0]);
        let end = self
            .end(leg)
            .map_or(start.floor() + 1.0, |end| self.time(end));
        start.ceil() as u32..end.ceil() as u32
    }

    /// On the leg from sample `i`. A vehicle drives straight to the next sample. The speed and the
    /// heading that it states change evenly meanwhile, so that they do not jump at each timestep.
    fn on(&self, track: &[Sample], i: usize, tick: u32) -> State {
        let (start, end) = (&track[i], self.end(&track[i..]).unwrap_or(&track[i]));
        let share =
            (f64::from(tick) - self.time(start)) / (self.time(end) - self.time(start)).max(1e-3);
        let between = |from: f64, to: f64| from + (to - from) * share;
        let (from, to) = (self.point(start), self.point(end));
        let own = self.speed(&track[i..]);
        let before = i
            .checked_sub(1)
            .and_then(|i| self.speed(&track[i..]))
            .or(own)
            .unwrap_or(0.0);
        let turn = (f64::from(end.heading - start.heading) + 180.0).rem_euclid(360.0) - 180.0;
        State {
            point: [0, 1].map(|axis| between(from[axis], to[axis])),
            speed: between(before, own.unwrap_or(before)),
            heading: (f64::from(start.heading) + turn * share + 360.0) % 360.0,
        }
    }

    /// The mean over a leg, in metres a second.
    fn speed(&self, leg: &[Sample]) -> Option<f64> {
        let (start, end) = (&leg[0], self.end(leg)?);
        Some(
            10.0 * distance(self.point(start), self.point(end))
                / (self.time(end) - self.time(start)).max(1e-3),
        )
    }

    fn time(&self, sample: &Sample) -> f64 {
        self.times[sample.step as usize]
    }

    fn point(&self, sample: &Sample) -> [f64; 2] {
        [0, 1].map(|axis| f64::from(sample.point[axis]) * self.scale[axis])
    }

    /// With `--fcd-output.geo`, x and y are longitude and latitude, and no tag says so.
    fn moves_in_degrees(&self) -> bool {
        let (mut way, mut tenths) = (0.0, 0.0);
        for pair in self.tracks.iter().flat_map(|track| track.windows(2)) {
            way += distance(self.point(&pair[0]), self.point(&pair[1]));
            tenths += self.time(&pair[1]) - self.time(&pair[0]);
        }
        let is_on_earth = self.zero[0].abs() <= 180.0 && self.zero[1].abs() <= 85.0;
        is_on_earth && way > 0.0 && 10.0 * way < DEGREES_BELOW * tenths
    }
}

pub fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}
