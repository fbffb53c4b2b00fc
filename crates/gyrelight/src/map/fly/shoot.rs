//! A flight that is ready to be drawn, by as many pictures as want to.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;
use blake3::{Hash, Hasher};
use gyrelight_geo::flight::{Flight, Stage};
use gyrelight_gpu::{Gpu, Picture};
use gyrelight_map::things::Things;
use gyrelight_map::{Map, MapRenderer};

use super::film::{Film, Treatment};
use super::script::Script;
use crate::export;

/// A file's length and this much of it tell it from another. Text files have no more, but tiles may.
const TELLING_BYTES: u64 = 256 << 20;

pub struct Shoot {
    pub map: Map,
    pub things: Things,
    pub script: Script,
    pub stage: Stage,
    pub treatment: Treatment,
    pub seconds: f64,
    /// What the user named, of which some may be no files.
    pub inputs: Vec<PathBuf>,
    pub digest: OnceLock<Hash>,
}

impl Shoot {
    /// It leaves out what the inputs refer to, and whatever is on the web.
    fn digest(&self) -> io::Result<Hash> {
        let (Script { stops, notes, .. }, mut hasher) = (&self.script, Hasher::new());
        let Treatment { speed, time, dance, fading_labels } = &self.treatment;
        let treatment = (speed, time, fading_labels);
        dance.iter().for_each(|song| _ = hasher.update(&song.to_bytes()));
        let stops: Vec<_> = stops.iter().map(|it| (it.camera, it.seconds, it.hold)).collect();
        write!(hasher, "{:?}", (self.map.settings(), stops, notes, treatment))?;
        let (files, names): (Vec<_>, Vec<_>) = self.inputs.iter().partition(|it| it.is_file());
        write!(hasher, "{names:?}")?;
        for path in files {
            write!(hasher, "{}", path.metadata()?.len())?;
            hasher.update_reader(File::open(path)?.take(TELLING_BYTES))?;
        }
        Ok(hasher.finalize())
    }
}

impl export::Film for Shoot {
    fn picture(&self, gpu: &Gpu) -> Result<Box<dyn Picture + '_>> {
        // Pictures share the sources, but each prepares the tiles for its own place in the flight.
        let map = Map::new(self.map.basemap().clone(), self.map.settings().clone())?;
        let mut renderer = MapRenderer::new(gpu, map);
        renderer.things = self.things.clone();
        let flight = Flight::new(&self.script.stops, &self.stage);
        Ok(Box::new(Film::new(gpu, renderer, self.script.clone(), flight, self.treatment.clone())))
    }

    fn describe(&self, _: &RangeInclusive<f64>, out: &mut Hasher) -> io::Result<()> {
        let digest = self.digest.get().copied().map_or_else(|| self.digest(), Ok)?;
        out.write_all(self.digest.get_or_init(|| digest).as_bytes())
    }
}
