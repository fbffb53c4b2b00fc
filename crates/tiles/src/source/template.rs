//! Tiles that are one file or address each: `{z}/{x}/{y}` templates, and the TileJSON that lists them.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value as Json;

use super::metadata::{Metadata, is_raster_format};
use super::{Opened, Store};
use crate::error::fail;
use crate::fetch::Fetcher;
use crate::location::Location;
use crate::shapes::tile_box;
use crate::{TileError, TileId};

/// A bare template does not say where its tiles end. Most vector and raster tile sets end at these zooms.
const USUAL_VECTOR_MAX_ZOOM: u8 = 14;
const USUAL_RASTER_MAX_ZOOM: u8 = 19;
/// The width of the Mercator square in EPSG:3857.
const WORLD_METRES: f64 = 40_075_016.685_578_49;

struct Templates {
    /// Mirrors of one tile set; never empty.
    mirrors: Vec<Location>,
    rows_count_from_south: bool,
    fetcher: Arc<Fetcher>,
}

pub(super) fn is_template(location: &Location) -> bool {
    ["{z}", "{quadkey}", "{bbox-epsg-3857}"]
        .iter()
        .any(|placeholder| location.fill(placeholder, "") != *location)
}

pub(super) fn from_template(
    template: Location,
    fetcher: &Arc<Fetcher>,
) -> Result<Opened, TileError> {
    let (store, mut metadata) = open(vec![template], false, fetcher)?;
    metadata.max_zoom = if metadata.is_raster == Some(true) {
        USUAL_RASTER_MAX_ZOOM
    } else {
        USUAL_VECTOR_MAX_ZOOM
    };
    Ok((store, metadata))
}

pub(super) fn from_tilejson(
    json: &Json,
    base: &Location,
    fetcher: &Arc<Fetcher>,
) -> Result<Opened, TileError> {
    let mirrors = json["tiles"].as_array().into_iter().flatten().filter_map(Json::as_str);
    let mirrors = mirrors.map(|mirror| base.join(mirror)).collect::<Result<_, _>>()?;
    let (store, mut metadata) = open(mirrors, json["scheme"] == "tms", fetcher)?;
    metadata.is_raster = json["format"].as_str().and_then(is_raster_format).or(metadata.is_raster);
    metadata.read_leniently(json);
    Ok((store, metadata))
}

fn open(
    mirrors: Vec<Location>,
    rows_count_from_south: bool,
    fetcher: &Arc<Fetcher>,
) -> Result<Opened, TileError> {
    let Some(first) = mirrors.first().filter(|_| mirrors.iter().all(is_template)) else {
        fail!("it needs \"tiles\": a list of addresses with {{z}}, {{x}} and {{y}} in them");
    };
    let path = first.path();
    if let Location::Url(url) = fill(first, TileId::ROOT, false)
        && let Some((name, _)) = url.split_once('{').and_then(|(_, rest)| rest.split_once('}'))
    {
        // What stands between the braces may be the key itself.
        let name = if name.len() < 16 { name } else { "..." };
        fail!("the address holds {{{name}}}; put its value in its place, without braces");
    }
    // Every tile of a mistyped folder would be absent, and the map silently blank.
    if let (Location::File(_), Some((before, _))) = (first, path.split_once('{'))
        && let Some(folder) = Path::new(&format!("{before}_"))
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
        && !folder.is_dir()
    {
        fail!("there is no folder {}", folder.display());
    }
    let metadata = Metadata {
        is_raster: path.rsplit('.').next().and_then(is_raster_format),
        is_remote: matches!(first, Location::Url(_)),
        ..Metadata::default()
    };
    Ok((Box::new(Templates { mirrors, rows_count_from_south, fetcher: fetcher.clone() }), metadata))
}

impl Templates {
    fn location(&self, id: TileId) -> Location {
        let mirror = &self.mirrors[(id.x as usize + id.y as usize) % self.mirrors.len()];
        fill(mirror, id, self.rows_count_from_south)
    }
}

impl Store for Templates {
    fn read(&self, id: TileId) -> Result<Option<Vec<u8>>, TileError> {
        self.fetcher.read(&self.location(id))
    }

    fn reject(&self, id: TileId) {
        self.fetcher.forget(&self.location(id));
    }
}

/// The file or address, without any key, that a `template` in the document at `base` gives for a tile.
pub fn tile_address(base: &str, template: &str, id: TileId) -> Result<String, TileError> {
    Ok(fill(&Location::parse(base)?.join(template)?, id, false).to_string())
}

fn fill(template: &Location, id: TileId, rows_count_from_south: bool) -> Location {
    let TileId { z, x, y } = id;
    let from_south = id.across() - 1 - y;
    let quadkey =
        (0..z).rev().map(|bit| char::from(b'0' + (x >> bit & 1) as u8 + 2 * (y >> bit & 1) as u8));
    let [north_west, south_east] = tile_box(id, 0.0).map(|corner| (corner - 0.5) * WORLD_METRES);
    let values = [
        ("{z}", z.to_string()),
        ("{x}", x.to_string()),
        ("{y}", if rows_count_from_south { from_south } else { y }.to_string()),
        ("{-y}", from_south.to_string()),
        ("{prefix}", format!("{:x}{:x}", x % 16, y % 16)),
        ("{quadkey}", quadkey.collect()),
        (
            "{bbox-epsg-3857}",
            format!("{},{},{},{}", north_west.x, -south_east.y, south_east.x, -north_west.y),
        ),
        ("{ratio}", String::new()),
        // Addresses are often copied from Leaflet, which has these for the density and the mirror.
        ("{r}", String::new()),
        ("{s}", "a".into()),
    ];
    values.iter().fold(template.clone(), |location, (name, text)| location.fill(name, text))
}
