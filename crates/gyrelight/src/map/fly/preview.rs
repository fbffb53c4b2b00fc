//! One frame of a flight, or a contact sheet of it.

use anyhow::{Result, anyhow};
use gyrelight_geo::OutOfRange;
use gyrelight_gpu::{Gpu, Size, render_image};
use gyrelight_media::Cancel;
use image::RgbaImage;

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
    let mut film = shoot.picture(gpu)?;
    if let Some(at) = at {
        OutOfRange::check("frame's time", at, 0.0..=(shoot.seconds * 100.0).ceil() / 100.0)?;
        return render_image(gpu, &mut *film, size, at).map_err(|error| anyhow!(error));
    }
    let cell = ContactSheet::cell_for(size, COLUMNS, SHEET_WIDTH);
    let mut sheet = ContactSheet::new(cell, COLUMNS, FRAMES)?;
    let times = spread(0.0..shoot.seconds, FRAMES);
    sheet.film(gpu, &mut *film, size, &times, |index| {
        cancel.check()?;
        Ok(format!("{:.1} s", times[index]))
    })?;
    Ok(sheet.picture)
}
