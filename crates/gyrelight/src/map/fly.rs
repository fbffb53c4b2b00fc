//! `map fly`: a dive, a track or a tour in, a video out.

mod cards;
mod film;
mod preview;
mod ride;
mod script;
mod shoot;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use gyrelight_geo::flight::{Flight, MAX_SECONDS, land_on};
use gyrelight_geo::{OutOfRange, UnixTime};
use gyrelight_gpu::{Gpu, Size};
use gyrelight_media::{Cancel, FrameRate, Overwrite, VideoFormat};
use gyrelight_show::{format_time, parse_time};
use gyrelight_tiles::parse_moment;
use image::ImageFormat;

use super::options::{MapArgs, report_warnings};
use super::scout::Scout;
use super::shown::ShownArgs;
use crate::console;
use crate::export::{self, Export};
use crate::options::{EncodingArgs, SharingArgs, parse_size, spare};
use crate::pictures::PictureFile;
use crate::track::Track;
use film::Treatment;
use script::Script;
use shoot::Shoot;

const FADE_OUT_SECONDS: f64 = 1.5;

#[derive(Args, Debug)]
pub struct FlyArgs {
    /// A tour file, or a GPX file or GeoJSON line to follow
    #[arg(value_name = "TOUR.toml|TRACK.gpx")]
    file: Option<PathBuf>,
    /// Dive from orbit to a city, a country or a sea, or to degrees east and north
    #[arg(long, value_name = "NAME|LON,LAT", conflicts_with = "file", allow_hyphen_values = true)]
    place: Option<String>,
    /// The zoom at which the dive ends [default: to suit the place and the tiles]
    #[arg(long, value_name = "Z", conflicts_with = "file", allow_negative_numbers = true)]
    zoom: Option<f64>,
    /// The video, - for Y4M on standard output, or a PNG or JPEG for a contact sheet [default: the input's name, here]
    #[arg(short, long, value_name = "OUT.mp4")]
    output: Option<PathBuf>,
    /// With a picture as the output, save the frame at this time instead of a sheet
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_negative_numbers = true)]
    at: Option<f64>,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", value_parser = parse_size, default_value = "1920x1080")]
    size: Size,
    /// Frames per second, as in 30, 29.97 or 24000/1001
    #[arg(long, value_name = "RATE", default_value_t = FrameRate::SIXTY)]
    fps: FrameRate,
    /// Stretch or squeeze the flight to this length
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Lay a song under the flight, and land the stops on its downbeats
    #[arg(long, value_name = "SONG")]
    music: Option<PathBuf>,
    /// Make the buildings dance to the song
    #[arg(long, requires = "music")]
    dance: bool,
    /// Put the sun where it is at this time, as in 2026-06-21T18:30+02:00, unless the tour has times
    #[arg(long, value_name = "TIME", value_parser = parse_moment)]
    time: Option<UnixTime>,
    /// Place the labels afresh in every frame, as a still does, with no fades
    #[arg(long)]
    no_label_fades: bool,
    #[command(flatten)]
    map: MapArgs,
    #[command(flatten)]
    shown: ShownArgs,
    #[command(flatten)]
    encoding: EncodingArgs,
    #[command(flatten)]
    sharing: SharingArgs,
    /// Reuse the frames of an earlier run, if the tiles and the files that the style names are unchanged
    #[arg(long, help_heading = "Encoding")]
    resume: bool,
}

pub fn run(args: &FlyArgs, cancel: &Cancel) -> Result<()> {
    let named = args.file.as_ref();
    ensure!(
        named.map_or(args.place.is_some(), |file| file.extension().is_some() || file.exists()),
        "name a tour or a track to fly, or dive to a place with --place {}",
        named.map_or("NAME".into(), |file| format!("{file:?}"))
    );
    OutOfRange::check("length in seconds", args.seconds.unwrap_or(1.0), 0.1..=MAX_SECONDS)?;
    let output = export::output_path(args.output.as_deref(), &args.name(), args.sharing.part)?;
    let overwrite = Overwrite { force: args.force, inputs: args.inputs() };
    if ImageFormat::from_path(&output).is_ok() {
        ensure!(args.sharing.part.is_none(), "--part shares out a video, and this is a picture");
        let file = PictureFile::claim(&output, &overwrite)?;
        let picture = args.shoot(&output, cancel, |gpu, shoot, _| {
            let picture = preview::draw(gpu, shoot, args.size, args.at, cancel)?;
            spare(shoot.map.basemap().files_read(), &output)?;
            Ok(picture)
        })?;
        cancel.check()?;
        return file.save(&picture);
    }
    ensure!(args.at.is_none(), "--at saves one frame; end the output's name in .png or .jpg");
    let format = VideoFormat::new(args.size.width, args.size.height, args.fps)?;
    let destination = export::claim(&output, &overwrite)?;
    let written = args.shoot(&output, cancel, |gpu, shoot, song| {
        let (export, started) = (args.export(format, shoot.seconds, song), Instant::now());
        let (length, count) = (format_time(shoot.seconds), export.own_frames()?.count());
        console::note(format_args!("flying for {length} in {count} frames of {}", args.size));
        let written = export.run(gpu, shoot, destination, cancel, export::metered())?;
        console::note(format_args!("rendered in {}", format_time(started.elapsed().as_secs_f64())));
        Ok(written)
    })?;
    written.map(|path| console::result(path.display())).transpose()?;
    Ok(())
}

impl FlyArgs {
    fn inputs(&self) -> Vec<PathBuf> {
        let own = self.file.iter().chain(&self.music).chain(&self.shown.files).cloned();
        own.chain(self.map.inputs()).collect()
    }

    /// The video's name when the user gives none.
    fn name(&self) -> PathBuf {
        let mut name = match (&self.file, &self.place) {
            (Some(file), _) => file.file_stem().unwrap_or_default().to_owned(),
            (None, place) => {
                let words = place.iter().flat_map(|it| it.split(|c: char| !c.is_alphanumeric()));
                words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").into()
            }
        };
        name.push(".mp4");
        name.into()
    }

    /// Plans the flight while the GPU starts, hands both to `draw` with the song, and says what was
    /// left out of the map.
    fn shoot<T>(
        &self,
        output: &Path,
        cancel: &Cancel,
        draw: impl FnOnce(&Gpu, &Shoot, Option<Track>) -> Result<T>,
    ) -> Result<T> {
        let (planned, gpu) = crate::startup::with_gpu(|| self.plan(output, cancel));
        let (shoot, song) = planned?;
        let drawn = draw(&gpu?, &shoot, song);
        report_warnings(shoot.map.basemap());
        drawn
    }

    fn plan(&self, output: &Path, cancel: &Cancel) -> Result<(Shoot, Option<Track>)> {
        let (map, things) = self.shown.load(self.map.open(cancel)?, output)?;
        let scout = Scout::new(&map, self.size);
        let mut script = match (&self.file, self.place.as_deref()) {
            (Some(file), _) => Script::open(file, self.seconds, &scout)?,
            (None, place) => {
                Script::dive(place.unwrap_or_default(), self.zoom, self.seconds, &scout)?
            }
        };
        let song = self.music.as_deref().map(|path| Track::open(path, cancel)).transpose()?;
        if let Some(song) = &song {
            song.warning.iter().for_each(console::warn);
            land_on(
                &mut script.stops,
                &scout.stage,
                &song.analysis.downbeats,
                self.seconds.is_some(),
            );
        }
        let seconds = Flight::new(&script.stops, &scout.stage).duration();
        ensure!(seconds > 0.0, "the tour takes no time; add a stop, a hold or --seconds");
        OutOfRange::check("flight's length in seconds", seconds, 0.0..=MAX_SECONDS)?;
        let mut missing =
            script.close_ups.iter().filter_map(|at| scout.missing_detail(*at).transpose());
        missing.next().transpose()?.iter().for_each(console::warn);

        // The last frame shows the last stop. Under a song, staying on the beat matters more.
        let last_frame = self.fps.time_of(self.fps.frames_in(0.0..seconds).end.saturating_sub(1));
        let treatment = Treatment {
            speed: if song.is_none() && last_frame > 0.0 { seconds / last_frame } else { 1.0 },
            time: self.time,
            dance: song.as_ref().filter(|_| self.dance).map(|song| song.analysis.clone()),
            fading_labels: !self.no_label_fades,
        };
        let (stage, inputs) = (scout.stage, self.inputs());
        let digest = Default::default();
        Ok((Shoot { map, things, script, stage, treatment, seconds, inputs, digest }, song))
    }

    fn export(&self, format: VideoFormat, seconds: f64, song: Option<Track>) -> Export {
        let frames = self.fps.frames_in(0.0..seconds);
        let sound = song.map(|song| {
            let is_cut_off = song.analysis.duration > seconds;
            if !is_cut_off {
                console::warn(format_args!(
                    "the song ends at {}, before the flight does",
                    format_time(song.analysis.duration)
                ));
            }
            let fade = if is_cut_off { FADE_OUT_SECONDS.min(seconds / 2.0) } else { 0.0 };
            song.soundtrack(self.fps, &frames, fade)
        });
        let (encoding, sharing) = (self.encoding.encoding(), self.sharing.sharing(self.resume));
        Export { format, encoding, frames, sound, sharing }
    }
}
