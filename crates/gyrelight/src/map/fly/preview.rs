//! One frame of a flight, or a contact sheet of it.

use anyhow::{Result, anyhow};
use gyrelight_geo::OutOfRange;
use gyrelight_gpu::{Gpu, Pixels, Size, render_frames, render_image};
use gyrelight_media::Cancel;
use image::{RgbaImage, imageops};

use super::shoot::Shoot;
use crate::contact::{ContactSheet, spread};
use crate::export::Film;

const COLUMNS: u32 = 4;
const FRAMES: u32 = 20;
const SHEET_WIDTH: u32 = 1920;

pub fn draw(
    gpu: &Gpu,
    shoot: &Shoot,
    size: Size,
    at: Option<f64>,
    cancel: &Cancel,
) -> Result<RgbaImage> {
    let mut film = shoot.picture(gpu, 1)?;
    if let Some(at) = at {
        OutOfRange::check("frame's time", at, 0.0..=(shoot.seconds * 100.0).ceil() / 100.0)?;
        return render_image(gpu, &mut *film, size, at).map_err(|error| anyhow!(error));
    }
    let cell = ContactSheet::cell_for(size, COLUMNS, SHEET_WIDTH);
    let mut sheet = ContactSheet::new(cell, COLUMNS, FRAMES)?;
    let (times, mut frames) = (spread(0.0..shoot.seconds, FRAMES), Vec::new());
    render_frames(gpu, &mut *film, size, Pixels::Rgba, &times, |bytes| {
        let frame = RgbaImage::from_raw(size.width, size.height, bytes.to_vec());
        frames.push(imageops::thumbnail(
            &frame.ok_or("a frame came back short")?,
            cell.width,
            cell.height,
        ));
        Ok(cancel.check()?)
    })
    .map_err(|error| anyhow!(error))?;
    for (frame, time) in frames.iter().zip(times) {
        sheet.add(frame, &format!("{time:.1} s"));
    }
    Ok(sheet.picture)
}
