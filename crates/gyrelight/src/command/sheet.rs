//! `sheet`: a whole video at a glance.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use gyrelight_media::Cancel;
use gyrelight_show::format_time;

use crate::console::Meter;
use crate::contact::{self, ContactSheet};
use crate::format::SpanArgs;
use crate::pictures::PictureFile;
use crate::production::{ShowArgs, Source};

#[derive(Args, Debug)]
pub struct SheetArgs {
    /// A sound or video file, such as an MP3, FLAC, WAV, Ogg, M4A or MP4
    song: PathBuf,
    /// The picture, as PNG or JPEG
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// How many frames to show, evenly spaced
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..=1000))]
    frames: u32,
    /// Frames in a row [default: what suits their shape]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100))]
    columns: Option<u32>,
    /// The sheet's greatest width, in pixels
    #[arg(long, value_name = "N", default_value_t = 1920, value_parser = value_parser!(u32).range(200..=16_384))]
    width: u32,
    #[command(flatten)]
    show: ShowArgs,
    #[command(flatten)]
    span: SpanArgs,
}

pub fn run(args: &SheetArgs, cancel: &Cancel) -> Result<()> {
    let SheetArgs { song, output, frames: count, show, .. } = args;
    let (studio, source) = (show.studio()?, Source::File(song));
    let file = PictureFile::claim(output, &show.overwrite(&studio, std::slice::from_ref(song)))?;
    let size = show.frame.size();
    let columns = args.columns.unwrap_or_else(|| columns_for(*count, size.aspect())).min(*count);
    let cell = ContactSheet::cell_for(size, columns, args.width);
    let mut sheet = ContactSheet::new(cell, columns, *count)?;

    let production = show.produce(&studio, source, &[output, &show.video_name(source)], cancel)?;
    let (gpu, track) = (&production.gpu, &production.track);
    let cut = args.span.cut(show.frame.format, &track.analysis)?;
    let times = contact::spread(cut.shown.clone(), *count);
    let captions = times.iter().map(|&time| {
        let index = production.playlist.scene_at(time);
        let entry = &production.playlist.entries()[index];
        let look =
            studio.pins.look.as_ref().or(entry.look.as_ref()).map(|look| format!("{look} on "));
        let surface = studio.pins.surface.unwrap_or(entry.surface).name();
        format!(
            "{}   scene {}: {}{surface}",
            format_time(time),
            index + 1,
            look.unwrap_or_default()
        )
    });
    let captions: Vec<_> = captions.collect();

    let mut picture = studio.picture(gpu, track, production.scenes.clone(), &cut);
    let mut meter = Meter::new((*count).into());
    sheet.film(gpu, &mut picture, cell, &times, |index| {
        meter.update(index as u64 + 1);
        cancel.check()?;
        Ok(captions[index].clone())
    })?;
    file.save(&sheet.picture)?;
    production.save_playlists()
}

/// Makes the sheet somewhat wider than it is high, with a full last row if a near count gives one.
fn columns_for(count: u32, aspect: f64) -> u32 {
    let ideal = (1.4 * f64::from(count) / aspect).sqrt().round().max(1.0) as u32;
    (ideal..=ideal + ideal / 2).find(|&columns| count.is_multiple_of(columns)).unwrap_or(ideal)
}
