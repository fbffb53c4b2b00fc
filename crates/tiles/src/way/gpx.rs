//! Reads GPX 1.0 and 1.1.

use encoding_rs::{Encoding, UTF_8};
use gyrelight_geo::flight::Fix;
use gyrelight_geo::{LonLat, UnixTime};
use jiff::Timestamp;
use jiff::tz::Offset;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Way;
use crate::TileError;
use crate::error::{Within, fail, line_at};

/// Past this many metres up or down, a number is no height on the Earth.
const MAX_ELEVATION: f64 = 1e6;
/// Two months of recording once a second.
const MAX_POINTS: usize = 5_000_000;
const MAX_DEPTH: usize = 128;

impl Way {
    /// Takes the recorded tracks, or the planned routes if nothing was recorded. An error names its line.
    pub fn from_gpx(file: impl AsRef<[u8]>) -> Result<Self, TileError> {
        let text = &*declared_encoding(file.as_ref()).unwrap_or(UTF_8).decode(file.as_ref()).0;
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut parser = Parser::default();
        if let Err(cause) = parser.run(&mut reader) {
            return Err(cause).within(line_at(text, reader.buffer_position() as usize));
        }
        let Parser { ways: [tracks, routes], waypoints, .. } = parser;
        let is_recorded = tracks.segments.iter().any(|segment| !segment.is_empty());
        let mut way = Self { waypoints, ..if is_recorded { tracks } else { routes } };
        way.segments.retain(|segment| !segment.is_empty());
        Ok(way)
    }
}

/// Older receivers and programs write Latin-1, and say so in the XML declaration.
fn declared_encoding(file: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = Reader::from_reader(file).read_event() else { return None };
    Encoding::for_label(&declaration.encoding()?.ok()?).map(Encoding::output_encoding)
}

#[derive(Default)]
struct Parser<'a> {
    /// The elements that have started and not ended.
    open: Vec<BytesStart<'a>>,
    /// The text since the last tag.
    text: String,
    /// The tracks, and the routes.
    ways: [Way; 2],
    waypoints: Vec<(LonLat, String)>,
    points: usize,
    has_root: bool,
}

impl<'a> Parser<'a> {
    fn run(&mut self, reader: &mut Reader<&'a [u8]>) -> Result<(), TileError> {
        loop {
            match reader.read_event().map_err(TileError::new)? {
                Event::Start(element) => {
                    let is_foreign = self.is_foreign(&element);
                    let element = if is_foreign { BytesStart::new("extensions") } else { element };
                    self.start(&element)?;
                    self.open.push(element);
                    self.text.clear();
                }
                Event::End(_) => {
                    self.end()?;
                    self.open.pop();
                }
                Event::Text(text) => self.text += &String::from_utf8_lossy(&text),
                Event::CData(text) => self.text += &String::from_utf8_lossy(&text),
                Event::GeneralRef(name) => {
                    // An entity that only a DTD or HTML knows stays as it is written.
                    let written = format!("&{};", String::from_utf8_lossy(&name));
                    self.text += unescape(&written).as_deref().unwrap_or(&written);
                }
                Event::Eof if !self.has_root => fail!("it has no <gpx>; export it as GPX"),
                Event::Eof if self.open.is_empty() => return Ok(()),
                Event::Eof => fail!("the file is cut short; export it again"),
                _ => {}
            }
        }
    }

    /// GPX 1.0 lets other schemas' elements stand beside its own, under a prefix or a namespace of
    /// theirs. Some programs write an empty namespace on GPX's own.
    fn is_foreign(&self, element: &BytesStart<'_>) -> bool {
        let Some(root) = self.open.first() else { return false };
        if let Some(prefix) = element.name().prefix() {
            return root.name().prefix() != Some(prefix);
        }
        let space = element.try_get_attribute("xmlns").ok().flatten();
        space.is_some_and(|space| {
            let space = String::from_utf8_lossy(&space.value);
            !space.is_empty() && !space.contains("topografix.com/GPX/1")
        })
    }

    /// The open elements' names, from the root. Those of extensions lie deeper than any that is read.
    fn path(&self) -> [&[u8]; 6] {
        let mut names = self.open.iter().map(|element| element.local_name().into_inner());
        std::array::from_fn(|_| names.next().unwrap_or_default())
    }

    fn start(&mut self, element: &BytesStart<'_>) -> Result<(), TileError> {
        if self.open.len() == MAX_DEPTH {
            fail!("its elements are nested more than {MAX_DEPTH} deep");
        }
        match (self.path(), element.local_name().into_inner()) {
            ([b"", ..], b"gpx") => self.has_root = true,
            ([b"", ..], root) => fail!(
                "it starts with <{:.40}>, not <gpx>; export it as GPX",
                String::from_utf8_lossy(root)
            ),
            ([_, b"trk", b"", ..], b"trkseg") => self.ways[0].segments.push(Vec::new()),
            ([_, b"", ..], b"rte") => self.ways[1].segments.push(Vec::new()),
            ([_, b"trk", b"trkseg", b"", ..], b"trkpt") => self.add_fix(0, element)?,
            ([_, b"rte", b"", ..], b"rtept") => self.add_fix(1, element)?,
            ([_, b"", ..] | [_, b"trk", b"", ..], b"trkpt") => {
                fail!("a <trkpt> is outside any <trkseg>")
            }
            ([_, b"", ..], b"wpt") => {
                let place = self.place(element)?;
                self.waypoints.push((place, String::new()));
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self) -> Result<(), TileError> {
        let text = self.text.trim();
        let way = usize::from(self.path()[1] == b"rte");
        match self.path() {
            _ if text.is_empty() => {}
            [_, b"trk" | b"rte", b"name", b"", ..] => {
                self.ways[way].name.get_or_insert_with(|| one_line(text));
            }
            [_, b"wpt", b"name", b"", ..] => {
                self.waypoints.iter_mut().rev().take(1).for_each(|last| last.1 = one_line(text))
            }
            [_, b"trk", b"trkseg", b"trkpt", b"ele", b""]
            | [_, b"rte", b"rtept", b"ele", b"", _] => {
                // Receivers write NaN or a huge number when they know no height.
                let elevation = match text.parse::<f64>() {
                    Ok(metres) => Some(metres).filter(|metres| metres.abs() <= MAX_ELEVATION),
                    Err(_) => fail!("<ele> is \"{text:.40}\", but must be a number such as 43.7"),
                };
                last_fix(&mut self.ways[way]).for_each(|fix| fix.elevation = elevation);
            }
            // A route's times say when it was planned.
            [_, b"trk", b"trkseg", b"trkpt", b"time", b""] => {
                last_fix(&mut self.ways[way]).for_each(|fix| fix.time = time(text));
            }
            _ => {}
        }
        self.text.clear();
        Ok(())
    }

    fn add_fix(&mut self, way: usize, point: &BytesStart<'_>) -> Result<(), TileError> {
        let fix = Fix { place: self.place(point)?, elevation: None, time: None };
        self.ways[way].segments.iter_mut().rev().take(1).for_each(|segment| segment.push(fix));
        Ok(())
    }

    fn place(&mut self, point: &BytesStart<'_>) -> Result<LonLat, TileError> {
        self.points += 1;
        if self.points > MAX_POINTS {
            fail!("it has more than {MAX_POINTS} points; simplify it, or split it");
        }
        let [lon, lat] =
            ["lon", "lat"].map(|name| match point.try_get_attribute(name).within(name)? {
                Some(given) => {
                    degrees(name, &given.normalized_value(XmlVersion::Implicit1_0).within(name)?)
                }
                None => fail!("a point has no {name}"),
            });
        let (lon, lat) = (lon?, lat?);
        if lat.abs() > 90.0 {
            let hint = if lon.abs() <= 90.0 { "; lat and lon may be swapped" } else { "" };
            fail!("lat is {lat}, but must be from -90 to 90{hint}");
        }
        Ok(LonLat::new(lon, lat))
    }
}

fn last_fix(way: &mut Way) -> impl Iterator<Item = &mut Fix> {
    way.segments.last_mut().and_then(|segment| segment.last_mut()).into_iter()
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn degrees(name: &str, text: &str) -> Result<f64, TileError> {
    match text.trim().parse() {
        Ok(degrees) if f64::abs(degrees) <= 360.0 => Ok(degrees),
        _ => fail!("{name} is \"{text:.40}\", but must be a number such as 43.7, from -360 to 360"),
    }
}

/// GPX's times are in UTC, whether or not they say so. Only a gauge needs them, so a wrong one is no error.
fn time(text: &str) -> Option<UnixTime> {
    let in_utc = || Offset::UTC.to_timestamp(text.parse().ok()?).ok();
    let time = text.parse::<Timestamp>().ok().or_else(in_utc)?;
    Some(UnixTime(time.as_duration().as_secs_f64()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recording_is_preferred_to_a_plan_and_only_its_own_name_heights_and_times_count() {
        let route = r#"<rte><name>A <![CDATA[& B]]><!-- c --></name>
            <rtept lat="1" lon="2"><time>2020-01-01T00:00:00Z</time></rtept></rte>"#;
        let track = r#"<wpt lat="9" lon="8"><name>Hut</name><ele>9</ele></wpt>
            <trk><name>Up &amp;
            d&#246;wn</name><trkseg/><trkseg>
            <trkpt lon=" 4 " lat='3'><ele> 12.5 </ele><name>Top</name><time>1970-01-01T00:01:00.5</time></trkpt>
            <trkpt lon="6" lat="5"><ele/><time>1970-01-01T01:02:00+01:00</time>
            <x:time>12</x:time><x:ele>high</x:ele>
            <extensions><x:ele>7</x:ele><x:trk><x:trkseg/></x:trk></extensions></trkpt>
            </trkseg></trk>"#;
        let fix = |lon, lat, elevation, time: Option<f64>| Fix {
            place: LonLat::new(lon, lat),
            elevation,
            time: time.map(UnixTime),
        };
        let both = Way::from_gpx(format!("<gpx>{route}{track}</gpx>")).unwrap();
        assert_eq!(both.name.unwrap(), "Up & döwn");
        assert_eq!(
            both.segments,
            [[fix(4.0, 3.0, Some(12.5), Some(60.5)), fix(6.0, 5.0, None, Some(120.0))]]
        );
        assert_eq!(both.waypoints, [(LonLat::new(8.0, 9.0), "Hut".to_owned())]);
        let planned = Way::from_gpx(format!("<gpx><trk/>{route}</gpx>")).unwrap();
        assert_eq!(planned.name.unwrap(), "A & B");
        assert_eq!(planned.segments, [[fix(2.0, 1.0, None, None)]]);
    }

    #[test]
    fn only_a_possible_height_in_the_namespace_of_gpx_counts() {
        for (element, elevation) in [
            ("<ele>NaN</ele>", None),
            ("<ele>-3.4e38</ele>", None),
            ("<ele>5</ele><ele xmlns='urn:x'>high</ele>", Some(5.0)),
            ("<ele xmlns=''>5</ele>", Some(5.0)),
            ("<ele xmlns='http://www.topografix.com/GPX/1/0'>5</ele>", Some(5.0)),
        ] {
            let file =
                format!("<gpx><rte><rtept lat='4&#54;' lon='8'>{element}</rtept></rte></gpx>");
            let expected = Fix { place: LonLat::new(8.0, 46.0), elevation, time: None };
            assert_eq!(Way::from_gpx(file).unwrap().segments, [[expected]], "{element}");
        }
    }
}
