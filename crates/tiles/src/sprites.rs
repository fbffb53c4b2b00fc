//! A style's icons and patterns, on one sheet.

use std::collections::HashMap;

use image::RgbaImage;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::TileError;
use crate::decode::{decode_image, parse_json};
use crate::error::{Within, fail};
use crate::fetch::{self, Fetcher};
use crate::location::Location;
use crate::warnings::Warnings;

/// Every GPU that the map runs on takes a texture this large.
const MAX_SHEET_SIDE_PX: u32 = 8192;

/// Where an image lies on the sheet, in the sheet's pixels.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sprite {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    /// The sheet's pixels per pixel of the map.
    #[serde(default = "one")]
    pub pixel_ratio: f32,
    /// Whether the alpha is a signed distance, to be coloured by the layer.
    #[serde(default)]
    pub sdf: bool,
    /// The columns that stretch when the image is fitted to text. Without any, all do.
    #[serde(default)]
    pub stretch_x: Vec<[f32; 2]>,
    #[serde(default)]
    pub stretch_y: Vec<[f32; 2]>,
    /// The left, top, right and bottom of the part that text is fitted into.
    pub content: Option<[f32; 4]>,
}

fn one() -> f32 {
    1.0
}

pub struct Sprites {
    image: RgbaImage,
    by_name: HashMap<String, Sprite>,
    is_complete: bool,
}

impl Sprites {
    /// The sheet, with straight alpha. It is never empty.
    pub fn image(&self) -> &RgbaImage {
        &self.image
    }

    pub fn get(&self, name: &str) -> Option<&Sprite> {
        self.by_name.get(name)
    }

    /// Whether every sheet was found. If not, a warning has said so, and missing images need no more.
    pub(crate) fn is_complete(&self) -> bool {
        self.is_complete
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.by_name.keys()
    }

    /// Loads a style's `sprite`: one address, or a list of sheets whose ids prefix their images' names.
    pub(crate) fn load(
        json: &Json,
        base: &Location,
        dense: bool,
        fetcher: &Fetcher,
        warnings: &Warnings,
    ) -> Result<Self, TileError> {
        let sheets: Vec<_> = match json {
            Json::Null => Vec::new(),
            Json::Array(sheets) => {
                sheets.iter().map(|sheet| (sheet["id"].as_str(), sheet["url"].as_str())).collect()
            }
            _ => vec![(Some("default"), json.as_str())],
        };
        let mut sprites =
            Self { image: RgbaImage::new(1, 1), by_name: HashMap::new(), is_complete: true };
        for (id, url) in sheets {
            let Some((id, url)) = id.zip(url) else {
                fail!("expected an address, or a list of \"id\" and \"url\" pairs")
            };
            let sheet = base.join(url)?;
            let files = |density: &str| {
                ["json", "png"]
                    .map(|extension| sheet.with_suffix(&format!("{density}.{extension}")))
            };
            let mut chosen = files(if dense { "@2x" } else { "" });
            let mut contents = read_files(&chosen, fetcher)?;
            if dense && contents.is_err() {
                chosen = files("");
                contents = read_files(&chosen, fetcher)?;
            }
            match contents {
                Err(cause) => {
                    warnings
                        .add(format!("{cause}; the map is drawn without these icons and patterns"));
                    sprites.is_complete = false;
                }
                Ok([index, picture]) => {
                    let added = decode_image(&picture).within(&chosen[1]).and_then(|image| {
                        let index = parse_json(&index);
                        index.and_then(|json| sprites.add_sheet(id, json, image)).within(&chosen[0])
                    });
                    added.inspect_err(|_| chosen.iter().for_each(|file| fetcher.forget(file)))?;
                }
            }
        }
        Ok(sprites)
    }

    fn add_sheet(&mut self, id: &str, index: Json, sheet: RgbaImage) -> Result<(), TileError> {
        let top = if self.by_name.is_empty() { 0 } else { self.image.height() };
        if top + sheet.height() > MAX_SHEET_SIDE_PX {
            fail!(
                "the sheets are {} pixels high together, and the limit is {MAX_SHEET_SIDE_PX}",
                top + sheet.height()
            );
        }
        for (name, sprite) in
            serde_json::from_value::<HashMap<String, Sprite>>(index).map_err(TileError::new)?
        {
            let fits = |start: u32, length: u32, side: u32| start.saturating_add(length) <= side;
            if !fits(sprite.x, sprite.width, sheet.width())
                || !fits(sprite.y, sprite.height, sheet.height())
            {
                fail!(
                    "the image {name:?} lies outside its sheet of {}x{} pixels",
                    sheet.width(),
                    sheet.height()
                );
            }
            if sprite.pixel_ratio <= 0.0 {
                fail!(
                    "the image {name:?} has a \"pixelRatio\" of {}, which must be above 0",
                    sprite.pixel_ratio
                );
            }
            let name = if id == "default" { name } else { format!("{id}:{name}") };
            self.by_name.insert(name, Sprite { y: sprite.y + top, ..sprite });
        }
        if top == 0 {
            self.image = sheet;
        } else {
            let mut joined =
                RgbaImage::new(self.image.width().max(sheet.width()), top + sheet.height());
            image::imageops::replace(&mut joined, &self.image, 0, 0);
            image::imageops::replace(&mut joined, &sheet, 0, top.into());
            self.image = joined;
        }
        Ok(())
    }
}

/// The inner error says why the files are not to be had. The outer one is a server's passing trouble,
/// which must not make one run's pictures differ from the next's.
fn read_files(
    files: &[Location; 2],
    fetcher: &Fetcher,
) -> Result<Result<[Vec<u8>; 2], TileError>, TileError> {
    let mut contents = [Vec::new(), Vec::new()];
    for (file, bytes) in files.iter().zip(&mut contents) {
        match fetcher.read(file).and_then(|bytes| bytes.ok_or_else(|| fetch::missing(file))) {
            Ok(read) => *bytes = read,
            Err(cause) if cause.is_passing => return Err(cause).within(file),
            Err(cause) => return Ok(Err(cause).within(file)),
        }
    }
    Ok(Ok(contents))
}
