//! What a source says about itself, in TileJSON's terms.

use glam::DVec2;
use gyrelight_geo::LonLat;
use serde_json::{Value as Json, json};

use super::TILE_SIZE_PX;
use crate::TileError;
use crate::error::fail;
use crate::style::field;

/// TileJSON's own limit.
const MAX_ZOOM: f64 = 30.0;

#[derive(Clone)]
pub(super) struct Metadata {
    /// `None` until the source or its style says.
    pub is_raster: Option<bool>,
    pub is_remote: bool,
    pub min_zoom: u8,
    pub max_zoom: u8,
    /// The north-west and south-east corners, in world units.
    pub bounds: [DVec2; 2],
    pub tile_size: u32,
    pub attribution: String,
    pub layers: Vec<String>,
}

impl Default for Metadata {
    fn default() -> Self {
        Self {
            is_raster: None,
            is_remote: false,
            min_zoom: 0,
            max_zoom: 22,
            bounds: [DVec2::ZERO, DVec2::ONE],
            tile_size: TILE_SIZE_PX,
            attribution: String::new(),
            layers: Vec::new(),
        }
    }
}

impl Metadata {
    /// Takes what a TileJSON object gives. That format has a wrong value count as absent.
    pub fn read_leniently(&mut self, json: &Json) {
        for key in ["maxzoom", "minzoom", "bounds", "tileSize"] {
            let mut tried = self.clone();
            if tried.read(&json!({ key: json[key] })).is_ok() {
                *self = tried;
            }
        }
        self.describe(json);
    }

    /// Takes what a style's source, or an archive's header, gives.
    pub fn read(&mut self, json: &Json) -> Result<(), TileError> {
        for (key, zoom) in [("minzoom", &mut self.min_zoom), ("maxzoom", &mut self.max_zoom)] {
            *zoom =
                field::<f64>(json, key)?.map_or(*zoom, |given| given.clamp(0.0, MAX_ZOOM) as u8);
        }
        if self.min_zoom > self.max_zoom {
            fail!("its first zoom, {}, is above its last, {}", self.min_zoom, self.max_zoom);
        }
        // Some tools write empty bounds when they do not know them.
        if let Some([west, south, east, north]) =
            field::<[f64; 4]>(json, "bounds")?.filter(|bounds| bounds[1] < bounds[3])
        {
            let [west, east] = if west < east { [west, east] } else { [-180.0, 180.0] };
            self.bounds =
                [LonLat::new(west, north).to_world(), LonLat::new(east, south).to_world()];
        }
        self.tile_size =
            field::<u32>(json, "tileSize")?.map_or(self.tile_size, |size| size.clamp(64, 4096));
        self.describe(json);
        Ok(())
    }

    /// Takes the credit and the layers' names.
    pub fn describe(&mut self, json: &Json) {
        if let Some(html) = json["attribution"].as_str() {
            self.attribution = plain_text(html);
        }
        // MBTiles nests the layers in a string, and so do archives that were converted from it.
        let nested: Json =
            serde_json::from_str(json["json"].as_str().unwrap_or_default()).unwrap_or_default();
        if let Some(layers) =
            json["vector_layers"].as_array().or(nested["vector_layers"].as_array())
        {
            self.layers =
                layers.iter().filter_map(|layer| layer["id"].as_str()).map(str::to_owned).collect();
        }
    }
}

/// Whether a file extension or an MBTiles `format` stands for pictures, if it is a known one.
pub(super) fn is_raster_format(format: &str) -> Option<bool> {
    match format.to_ascii_lowercase().trim_start_matches("image/") {
        "png" | "jpg" | "jpeg" | "webp" => Some(true),
        "pbf" | "mvt" => Some(false),
        _ => None,
    }
}

/// Credits are written as HTML, mostly links.
fn plain_text(html: &str) -> String {
    let mut pieces = html.split('<');
    let first = pieces.next().into_iter();
    let text: String = first
        .chain(pieces.map(|piece| piece.split_once('>').map_or(piece, |(_, after)| after)))
        .collect();
    let text = html_escape::decode_html_entities(&text);
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
