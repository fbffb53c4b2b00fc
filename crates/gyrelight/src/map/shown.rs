//! Users' files, shown on the map.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use gyrelight_map::Map;
use gyrelight_map::things::{GeoJson, Things};
use gyrelight_media::read_bounded;
use gyrelight_tiles::{Way, parse_json};

use crate::options::spare;

#[derive(Args, Debug)]
#[command(next_help_heading = "Map")]
pub struct ShownArgs {
    /// Draw a GeoJSON or GPX file over the map; repeat it for more
    #[arg(long = "show", value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

impl ShownArgs {
    /// The map with the files' polygons in it, and everything else that they hold. It fails if
    /// one of them names `output`.
    pub fn load(&self, mut map: Map, output: &Path) -> Result<(Map, Things)> {
        let mut things = Things::default();
        for path in &self.files {
            let layer = read(path)?;
            spare(layer.files, output)?;
            map = layer.areas.map(|areas| map.overlaid(&areas)).unwrap_or(map);
            things.append(layer.things);
        }
        Ok((map, things))
    }
}

pub fn read(path: &Path) -> Result<GeoJson> {
    let file = read_bounded(path)?;
    let is_gpx = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gpx"));
    let layer = if is_gpx { read_gpx(&file) } else { read_geojson(&file, path) };
    layer.with_context(|| format!("cannot show {}", path.display()))
}

fn read_geojson(file: &[u8], path: &Path) -> Result<GeoJson> {
    let json = parse_json(file).context("it is not GeoJSON, and not named .gpx")?;
    let folder = path.parent().unwrap_or(path);
    Ok(GeoJson::read(&json, folder, &|picture| Ok(crate::pictures::load(picture)?))?)
}

fn read_gpx(file: &[u8]) -> Result<GeoJson> {
    Ok(GeoJson::from_way(&Way::from_gpx(file)?)?)
}
