//! The vehicles of a SUMO trace that one receiver hears.

mod fcd;
mod paths;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use flate2::read::MultiGzDecoder;

pub(super) use self::paths::{DEGREE, State};

use self::fcd::Fcd;
use self::paths::{Paths, distance};
use crate::pki::{Error, fail};

/// The vehicles of a SUMO floating-car trace, for as long as each is in range of one receiver.
///
/// A vehicle drives straight from one timestep to the next. Time starts when the first vehicle comes
/// into range, and ends when the last leaves. Clones share their memory.
#[derive(Clone)]
pub struct Trace(Arc<Heard>);

/// Where the receiver is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Vantage {
    /// It stands where it hears about the most.
    #[default]
    Busiest,
    /// It stands at this x and y, in the trace's own coordinates.
    At([f64; 2]),
    /// It is the vehicle with this id.
    Vehicle(String),
}

/// One vehicle's time in range.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Visit {
    /// The vehicle's number, from 0.
    pub vehicle: usize,
    /// In tenths of a second.
    pub ticks: Range<u32>,
}

struct Heard {
    paths: Paths,
    /// The receiver's vehicle, if it moves.
    carrier: Option<usize>,
    /// Where the receiver stands or starts.
    centre: [f64; 2],
    /// The paths' tick at which time starts.
    start: u32,
    /// The visits, dealt to as few places as hold them all.
    places: Vec<Vec<Visit>>,
    /// How far from the centre a vehicle is heard at most, in metres.
    reach: f64,
}

impl Trace {
    /// Reads what `sumo --fcd-output` wrote, in metres or in degrees. A name that ends in `.gz` is gzip.
    ///
    /// # Errors
    ///
    /// The file cannot be read or is damaged, or the receiver never hears a vehicle.
    pub fn open(path: impl AsRef<Path>, range_m: f64, receiver: &Vantage) -> Result<Self, Error> {
        let path = path.as_ref();
        if !(1.0..=100_000.0).contains(&range_m) {
            fail!("the range must be from 1 to 100,000 m, not {range_m}");
        }
        let file = File::open(path).map_err(Error::io("read", path))?;
        let trace = match path.extension().is_some_and(|it| it == "gz") {
            true => Self::read(MultiGzDecoder::new(file), range_m, receiver),
            false => Self::read(file, range_m, receiver),
        };
        trace.map_err(|problem| Error::in_file(path, problem))
    }

    /// The same from XML, for a range that is known to be sound.
    #[doc(hidden)]
    pub fn read(xml: impl Read, range_m: f64, receiver: &Vantage) -> Result<Self, String> {
        let fcd = Fcd::read(xml)?;
        let carrier = match receiver {
            Vantage::Vehicle(id) => {
                Some(*(fcd.names.get(id)).ok_or(format!("it has no vehicle {id:?}"))?)
            }
            _ => None,
        };
        let paths = Paths::new(fcd);
        if paths.vehicles() == 0 {
            return Err("it has no vehicle".into());
        } else if paths.seconds() >= 604_800.0 {
            return Err("it lasts a week or more".into());
        }
        let centre = match (receiver, carrier) {
            (Vantage::At(point), _) => paths.to_metres(*point),
            (_, Some(carrier)) => paths
                .drive(carrier)
                .next()
                .map_or([0.0; 2], |(_, it)| it.point),
            _ => paths.busiest(range_m),
        };
        let mut heard = Heard {
            paths,
            carrier,
            centre,
            start: 0,
            places: Vec::new(),
            reach: 0.0,
        };
        let visits = heard.visits(range_m);
        if visits.is_empty() {
            return Err(format!(
                "no vehicle comes within {range_m} m of the receiver"
            ));
        }
        heard.deal(visits);
        Ok(Self(Arc::new(heard)))
    }

    /// For each place on the road, its visits in order. There are as many places as vehicles in range at once.
    #[doc(hidden)]
    pub fn places(&self) -> &[Vec<Visit>] {
        &self.0.places
    }

    /// The visit that fills a place at a tick, if there is one.
    #[doc(hidden)]
    pub fn visit(&self, place: usize, tick: u32) -> Option<&Visit> {
        let visits = self.places().get(place)?;
        let next = visits.get(visits.partition_point(|visit| visit.ticks.end <= tick));
        next.filter(|visit| visit.ticks.contains(&tick))
    }

    /// How long it lasts, in tenths of a second.
    #[doc(hidden)]
    pub fn ticks(&self) -> u32 {
        let ends = self.places().iter().flatten().map(|visit| visit.ticks.end);
        ends.fold(0, u32::max)
    }

    /// From a vehicle to the receiver, in metres, at a tick of one of its visits.
    #[doc(hidden)]
    pub fn distance(&self, vehicle: usize, tick: u32) -> f64 {
        let receiver = self
            .0
            .receiver(self.0.start + tick)
            .expect("it hears the vehicle");
        let vehicle = self.0.paths.at(vehicle, self.0.start + tick);
        distance(vehicle.expect("it is heard").point, receiver)
    }

    /// Where the receiver stands or starts, in the trace's own coordinates.
    #[doc(hidden)]
    pub fn receiver(&self) -> [f64; 2] {
        self.0.paths.to_file(self.0.centre)
    }

    /// The same as latitude and longitude, if the trace is in degrees.
    pub(super) fn origin(&self) -> Option<[f64; 2]> {
        let [longitude, latitude] = self.receiver();
        (self.0.paths.is_in_degrees()).then_some([latitude, longitude])
    }

    /// How far from there a vehicle is heard at most, in metres.
    pub(super) fn reach(&self) -> f64 {
        self.0.reach
    }

    /// Of a vehicle at a tick of one of its visits, relative to where the receiver stands or starts.
    pub(super) fn state(&self, vehicle: usize, tick: u32) -> State {
        let state = (self.0.paths.at(vehicle, self.0.start + tick)).expect("it is heard");
        let point = [0, 1].map(|axis| state.point[axis] - self.0.centre[axis]);
        State { point, ..state }
    }
}

impl Heard {
    fn receiver(&self, tick: u32) -> Option<[f64; 2]> {
        match self.carrier {
            Some(carrier) => Some(self.paths.at(carrier, tick)?.point),
            None => Some(self.centre),
        }
    }

    fn visits(&mut self, range_m: f64) -> Vec<Visit> {
        let mut visits = Vec::<Visit>::new();
        for vehicle in (0..self.paths.vehicles()).filter(|&it| Some(it) != self.carrier) {
            for (tick, State { point, .. }) in self.paths.drive(vehicle) {
                if !self
                    .receiver(tick)
                    .is_some_and(|it| distance(it, point) <= range_m)
                {
                    continue;
                }
                self.reach = self.reach.max(distance(self.centre, point));
                match visits.last_mut() {
                    Some(last) if last.vehicle == vehicle && last.ticks.end >= tick => {
                        last.ticks.end = tick + 1
                    }
                    _ => visits.push(Visit {
                        vehicle,
                        ticks: tick..tick + 1,
                    }),
                }
            }
        }
        visits
    }

    fn deal(&mut self, mut visits: Vec<Visit>) {
        visits.sort_by_key(|visit| visit.ticks.start);
        self.start = visits[0].ticks.start;
        let mut by_end = BinaryHeap::<Reverse<(u32, usize)>>::new();
        for Visit { vehicle, ticks } in visits {
            let ticks = ticks.start - self.start..ticks.end - self.start;
            let place = match by_end.peek() {
                Some(&Reverse((end, place))) if end <= ticks.start => {
                    by_end.pop();
                    place
                }
                _ => {
                    self.places.push(Vec::new());
                    self.places.len() - 1
                }
            };
            by_end.push(Reverse((ticks.end, place)));
            self.places[place].push(Visit { vehicle, ticks });
        }
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut trace = f.debug_struct("Trace");
        (trace
            .field("places", &self.places().len())
            .field("ticks", &self.ticks()))
        .finish_non_exhaustive()
    }
}

/// Two numbers with a comma between them are a place, and anything else is a vehicle's id.
impl FromStr for Vantage {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let point = (text.split_once(','))
            .and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
        Ok(point.map_or_else(|| Self::Vehicle(text.into()), Self::At))
    }
}
