//! What a film shows: its stops, their words, and its track.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use gyrelight_geo::flight::{Stop, Track, dive, fit_to, track_film};
use gyrelight_geo::{Camera, LonLat, smoothstep};
use gyrelight_media::{read_bounded, read_text};
use gyrelight_tiles::{Notes, Tour, Way, parse_json};

use crate::map::scout::{DETAIL_ZOOM, Scout};

const DIVE_PITCH: f64 = 58.0;

#[derive(Clone)]
pub struct Script {
    pub stops: Vec<Stop>,
    /// One for each stop.
    pub notes: Vec<Notes>,
    pub track: Option<Track>,
    /// Where the film ought to have streets.
    pub close_ups: Vec<LonLat>,
}

impl Script {
    /// `seconds` sets the length, and `zoom` how close the dive comes.
    pub fn dive(
        place: &str,
        zoom: Option<f64>,
        seconds: Option<f64>,
        scout: &Scout,
    ) -> Result<Self> {
        let (caption, found) = scout.find(place)?;
        let is_region = found.zoom < scout.stage.unroll.start_zoom;
        let zoom = zoom.unwrap_or(found.zoom);
        let camera = Camera { zoom, pitch: DIVE_PITCH * smoothstep(3.0, 7.0, zoom), ..found };
        camera.validate()?;
        let script = Self {
            stops: dive(camera, &scout.stage),
            notes: vec![
                Notes::default(),
                Notes { marker: caption.is_empty().then(String::new), caption },
            ],
            track: None,
            close_ups: if is_region { Vec::new() } else { vec![camera.center] },
        };
        Ok(script.lasting(seconds, scout))
    }

    /// Reads a tour or a track, by the file's extension.
    pub fn open(path: &Path, seconds: Option<f64>, scout: &Scout) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let script = match extension.to_str() {
            Some("toml") => Self::tour(&read_text(path)?, seconds, scout),
            Some("gpx") => Way::from_gpx(read_bounded(path)?)
                .map_err(Into::into)
                .and_then(|way| Self::follow(way, "track or route", seconds, scout)),
            Some("geojson" | "json") => parse_json(&read_bounded(path)?)
                .and_then(|json| Way::from_geojson(&json))
                .map_err(Into::into)
                .and_then(|way| Self::follow(way, "LineString", seconds, scout)),
            _ => bail!(
                "cannot tell what {} holds; a tour's name ends in .toml, and a track's in .gpx or .geojson",
                path.display()
            ),
        };
        script.with_context(|| path.display().to_string())
    }

    fn tour(text: &str, seconds: Option<f64>, scout: &Scout) -> Result<Self> {
        let planet = Camera { zoom: scout.whole_planet_zoom(), ..Camera::default() };
        let Tour { stops, notes } = Tour::parse(text, planet, &|name| Ok(scout.find(name)?.1))?;
        let close = stops.iter().filter(|stop| stop.camera.zoom >= DETAIL_ZOOM.into());
        let close_ups = close.map(|stop| stop.camera.center).collect();
        Ok(Self { stops, notes, track: None, close_ups }.lasting(seconds, scout))
    }

    /// `kind` is what the file's format calls a way.
    fn follow(way: Way, kind: &str, seconds: Option<f64>, scout: &Scout) -> Result<Self> {
        ensure!(
            !way.segments.is_empty(),
            "it has no {kind} to follow; to see its points or areas in a flight, give it to --show"
        );
        let track = Track::new(&way.segments)
            .context("its track stays within a few metres of one spot; fly there with --place")?;
        let stops = track_film(&track, &scout.stage, seconds);
        let overview = Notes { caption: way.name.unwrap_or_default(), marker: None };
        let on_the_way =
            [0.0, 0.5, 1.0].map(|share| LonLat::from_world(track.at(share).world).wrapped());
        let is_close = stops[1].camera.zoom >= DETAIL_ZOOM.into();
        Ok(Self {
            stops,
            notes: vec![Notes::default(), Notes::default(), overview],
            track: Some(track),
            close_ups: if is_close { on_the_way.into() } else { Vec::new() },
        })
    }

    fn lasting(mut self, seconds: Option<f64>, scout: &Scout) -> Self {
        if let Some(seconds) = seconds {
            fit_to(&mut self.stops, &scout.stage, seconds);
        }
        self
    }
}
