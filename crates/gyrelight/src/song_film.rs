//! A song with its scenes and titles, as a film to export.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use anyhow::Result;
use blake3::{Hash, Hasher};
use gyrelight_gpu::{Gpu, Picture};
use gyrelight_show::{Rundown, Scene, Titles};

use crate::export::Film;
use crate::format::Cut;
use crate::studio::Studio;
use crate::track::Track;

pub struct SongFilm<'a> {
    studio: &'a Studio,
    track: &'a Track,
    scenes: &'a [Scene],
    cut: &'a Cut,
    rundown: Rundown,
    titles: Titles,
    /// Stands for what every frame depends on.
    common: Hash,
}

impl<'a> SongFilm<'a> {
    pub fn new(
        studio: &'a Studio,
        track: &'a Track,
        scenes: &'a [Scene],
        cut: &'a Cut,
    ) -> Result<Self> {
        let (options, titles) = (studio.options(cut), studio.titles(track, cut));
        let mut common = Hasher::new();
        common.update(&track.sound.digest()).update(&track.analysis.to_bytes());
        write!(common, "{options:?}")?;
        titles.describe(&mut common)?;
        let rundown = Rundown::new(scenes.to_vec(), &options);
        Ok(Self { studio, track, scenes, cut, rundown, titles, common: common.finalize() })
    }
}

impl Film for SongFilm<'_> {
    fn picture(&self, gpu: &Gpu) -> Result<Box<dyn Picture + '_>> {
        Ok(Box::new(self.studio.picture(gpu, self.track, self.scenes.to_vec(), self.cut)))
    }

    fn seams(&self) -> Vec<f64> {
        self.rundown.seams()
    }

    fn describe(&self, seconds: &RangeInclusive<f64>, out: &mut Hasher) -> io::Result<()> {
        out.update(self.common.as_bytes());
        self.rundown.describe(seconds, out)?;
        self.titles.describe_words(seconds, out)
    }
}
