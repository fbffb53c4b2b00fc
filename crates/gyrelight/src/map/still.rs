//! `map still`: one view of the map, as a picture.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use gyrelight_gpu::{Size, render_image};
use gyrelight_map::{MapPicture, MapRenderer};
use gyrelight_media::{Cancel, Overwrite};

use super::options::{MapArgs, ShotArgs, report_warnings};
use super::shown::ShownArgs;
use crate::options::{parse_size, spare};
use crate::pictures::PictureFile;
use crate::startup::with_gpu;

#[derive(Args, Debug)]
pub struct StillArgs {
    /// The picture, as PNG or JPEG
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Replace the picture if it exists
    #[arg(long)]
    force: bool,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", value_parser = parse_size, default_value = "1920x1080")]
    size: Size,
    #[command(flatten)]
    shot: ShotArgs,
    #[command(flatten)]
    map: MapArgs,
    #[command(flatten)]
    shown: ShownArgs,
}

pub fn run(args: &StillArgs, cancel: &Cancel) -> Result<()> {
    let file = PictureFile::claim(
        &args.output,
        &Overwrite {
            force: args.force,
            inputs: [args.map.inputs(), args.shown.files.clone()].concat(),
        },
    )?;
    let (opened, gpu) = with_gpu(|| -> Result<_> {
        let (map, things) = args.shown.load(args.map.open(cancel)?, &args.output)?;
        let shot = args.shot.shot(&map, args.size)?;
        map.prefetch(&shot, args.size, 0);
        Ok((map, things, shot))
    });
    let ((map, things, shot), gpu) = (opened?, gpu?);
    let basemap = map.basemap().clone();
    let mut renderer = MapRenderer::new(&gpu, map);
    (renderer.things, renderer.only_whole_labels) = (things, true);
    let mut picture = MapPicture::new(renderer, |_| shot);
    let frame = render_image(&gpu, &mut picture, args.size, 0.0);
    report_warnings(&basemap);
    let frame = frame.map_err(|error| anyhow!(error))?;
    cancel.check()?;
    spare(basemap.files_read(), &args.output)?;
    // Closing the device takes as long as encoding the picture.
    std::thread::scope(|scope| {
        let saving = scope.spawn(|| file.save(&frame));
        drop((picture, gpu, basemap));
        saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
