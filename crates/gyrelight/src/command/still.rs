//! `still`: one frame of the video, as a picture.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use gyrelight_gpu::render_image;
use gyrelight_media::Cancel;
use gyrelight_show::{format_time, parse_time};

use crate::format::SpanArgs;
use crate::pictures::PictureFile;
use crate::production::{ShowArgs, Source};

#[derive(Args, Debug)]
pub struct StillArgs {
    /// A sound or video file, such as an MP3, FLAC, WAV, Ogg, M4A or MP4
    song: PathBuf,
    /// The time in the song, as in 65.5 or 1:05.5
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    at: f64,
    /// The picture, as PNG or JPEG
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    #[command(flatten)]
    show: ShowArgs,
}

pub fn run(StillArgs { song, at, output, show }: &StillArgs, cancel: &Cancel) -> Result<()> {
    let (studio, source) = (show.studio()?, Source::File(song));
    let file = PictureFile::claim(output, &show.overwrite(&studio, std::slice::from_ref(song)))?;
    let production = show.produce(&studio, source, &[output, &show.video_name(source)], cancel)?;
    let (gpu, track) = (&production.gpu, &production.track);
    let duration = track.analysis.duration;
    ensure!(
        *at < duration,
        "--at {} is not before the song's end, at {}",
        format_time(*at),
        format_time(duration)
    );

    let mut cut = SpanArgs::default().cut(show.frame.format, &track.analysis)?;
    cut.looped &= cut.piece.contains(at);
    let mut picture = studio.picture(gpu, track, production.scenes.clone(), &cut);
    let frame =
        render_image(gpu, &mut picture, show.frame.size(), *at).map_err(|error| anyhow!(error))?;
    cancel.check()?;
    file.save(&frame)?;
    production.save_playlists()
}
