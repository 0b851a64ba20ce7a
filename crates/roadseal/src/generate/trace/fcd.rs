//! Reading SUMO's floating-car data: `<fcd-export>`, a `<timestep>` for each time, and a `<vehicle>` for each position.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

const ROOT: &str = "fcd-export";
const FOREIGN: &str =
    "it is not SUMO's floating-car data; `sumo --fcd-output FILE.xml` writes that";
/// No coordinate or time is larger, so no sum of them overflows or loses its precision.
const LARGEST: f64 = 1e10;

/// The whole file, in its own units.
#[derive(Default)]
pub struct Fcd {
    /// Of each timestep, in seconds and in ascending order.
    pub times: Vec<f64>,
    /// Each vehicle's place in `tracks`.
    pub names: HashMap<String, usize>,
    /// Each vehicle's samples, in the order of their timesteps.
    pub tracks: Vec<Vec<Sample>>,
    /// The first position in the file. The samples are relative to it, so that `f32` is enough.
    pub zero: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub step: u32,
    pub point: [f32; 2],
    /// In degrees from north.
    pub heading: f32,
}

impl Fcd {
    /// The error says what is wrong, and where.
    pub fn read(input: impl Read) -> Result<Self, String> {
        let text = DecodeReaderBytes::new(input);
        let mut parser = quick_xml::Reader::from_reader(BufReader::with_capacity(1 << 16, text));
        parser.config_mut().expand_empty_elements = true;
        let (mut fcd, mut buffer) = (Self::default(), Vec::new());
        let (mut depth, mut has_root, mut in_step) = (0_u64, false, false);
        loop {
            buffer.clear();
            let outcome = match parser.read_event_into(&mut buffer) {
                Ok(Event::Start(tag)) => {
                    depth += 1;
                    match (depth, tag.local_name().as_ref()) {
                        (1, _) if has_root => Err("there is more after the end".into()),
                        (1, ROOT) => {
                            has_root = true;
                            Ok(())
                        }
                        (1, _) => return Err(FOREIGN.into()),
                        (2, "timestep") => fcd.add_step(&tag).map(|()| in_step = true),
                        (3, "vehicle") if in_step => fcd.add_sample(&tag),
                        (_, name @ ("timestep" | "vehicle")) => {
                            Err(format!("a {name} is out of place"))
                        }
                        // People and containers, which send nothing.
                        _ => Ok(()),
                    }
                }
                Ok(Event::End(_)) => {
                    depth -= 1;
                    in_step &= depth > 1;
                    Ok(())
                }
                Ok(Event::Text(text)) if !text.trim().is_empty() => match has_root {
                    true => Err("there is text outside the tags".into()),
                    false => return Err(FOREIGN.into()),
                },
                Ok(Event::Eof) if !has_root => return Err(FOREIGN.into()),
                Ok(Event::Eof) if depth == 0 => return Ok(fcd),
                Ok(Event::Eof) => Err(format!(
                    "it ends before </{ROOT}>, as when SUMO is stopped early"
                )),
                Ok(_) => Ok(()),
                Err(quick_xml::Error::Io(error)) if !has_root => return Err(error.to_string()),
                Err(error) => Err(error.to_string()),
            };
            if let Err(problem) = outcome {
                let byte = parser.buffer_position();
                return Err(match fcd.times.last() {
                    Some(time) => {
                        format!("it is damaged at byte {byte}, by time {time}: {problem}")
                    }
                    None => format!("it is damaged at byte {byte}: {problem}"),
                });
            }
        }
    }

    fn add_step(&mut self, tag: &BytesStart) -> Result<(), String> {
        let [text] = attributes(tag, ["time"])?;
        let text = text.ok_or("a timestep has no time")?;
        // With --human-readable-time it is days, hours, minutes and seconds.
        let parts = text
            .rsplit(':')
            .zip([1.0, 60.0, 3600.0, 86_400.0, f64::NAN]);
        let time = parts
            .map(|(part, unit)| Some(unit * number(part)?))
            .sum::<Option<f64>>();
        match time.filter(|time| time.is_finite()) {
            None => Err(format!("{text:?} is not a time")),
            Some(time) if self.times.last().is_some_and(|&last| last >= time) => {
                Err(format!("the next time, {text}, is not later"))
            }
            Some(time) => {
                self.times.push(time);
                Ok(())
            }
        }
    }

    fn add_sample(&mut self, tag: &BytesStart) -> Result<(), String> {
        let [id, x, y, angle] = attributes(tag, ["id", "x", "y", "angle"])?;
        let id = id.ok_or("a vehicle has no id")?;
        let value = |name, text: Option<&str>| match text {
            Some(text) => number(text).ok_or_else(|| format!("vehicle {id:?} has {name}={text:?}")),
            None => Err(format!("vehicle {id:?} has no {name}")),
        };
        let point = [value("x", x.as_deref())?, value("y", y.as_deref())?];
        let heading = value("angle", angle.as_deref().or(Some("0")))?.rem_euclid(360.0) as f32;

        let number = self.names.get(&*id).copied().unwrap_or_else(|| {
            self.names.insert(id.to_string(), self.tracks.len());
            self.tracks.push(Vec::new());
            self.tracks.len() - 1
        });
        let step = u32::try_from(self.times.len() - 1).map_err(|_| "it has too many timesteps")?;
        if self.tracks[number]
            .last()
            .is_some_and(|last| last.step == step)
        {
            return Err(format!("vehicle {id:?} is in one timestep twice"));
        }
        let zero = *self.zero.get_or_insert(point);
        let point = [0, 1].map(|axis| (point[axis] - zero[axis]) as f32);
        self.tracks[number].push(Sample {
            step,
            point,
            heading,
        });
        Ok(())
    }
}

/// The value of each of these attributes that the tag has.
fn attributes<'a, const N: usize>(
    tag: &'a BytesStart,
    names: [&str; N],
) -> Result<[Option<Cow<'a, str>>; N], String> {
    let mut values = [const { None }; N];
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| error.to_string())?;
        if let Some(place) = names
            .iter()
            .position(|&name| name == attribute.key.as_ref())
        {
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            if values[place]
                .replace(value.map_err(|error| error.to_string())?)
                .is_some()
            {
                return Err(format!("{} is given twice", names[place]));
            }
        }
    }
    Ok(values)
}

fn number(text: &str) -> Option<f64> {
    (text.trim().parse().ok()).filter(|number: &f64| number.abs() <= LARGEST)
}
