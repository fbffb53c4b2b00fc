//! Looks at the ground before a flight: where places are, and whether the tiles have them.

use std::cell::LazyCell;
use std::sync::Arc;

use anyhow::Result;
use gyrelight_geo::flight::Stage;
use gyrelight_geo::{Camera, LonLat, TileId, View};
use gyrelight_gpu::Size;
use gyrelight_map::{Map, Shot};
use gyrelight_tiles::{Basemap, Gazetteer, Place, Source, Tile, TileError, parse_place};

/// Tiles that reach this zoom have more than coasts and borders.
pub const DETAIL_ZOOM: u8 = 10;
const STREET_ZOOM: f64 = 16.0;
/// Where the tiles have no streets, a dive ends this far past the unroll.
const PAST_THE_UNROLL: f64 = 0.5;

pub struct Scout {
    pub stage: Stage,
    basemap: Arc<Basemap>,
    /// Of the whole planet.
    view: View,
    gazetteer: LazyCell<Result<Gazetteer, TileError>>,
}

impl Scout {
    pub fn new(map: &Map, size: Size) -> Self {
        let view = map.settings().view(&Shot::new(Camera::default()), size);
        let stage = Stage::new(map.settings().unroll.clone(), view.size());
        Self {
            stage,
            basemap: map.basemap().clone(),
            view,
            gazetteer: LazyCell::new(Gazetteer::built_in),
        }
    }

    pub fn whole_planet_zoom(&self) -> f64 {
        self.view.whole_planet_zoom()
    }

    /// The full name of a place, which is empty for `LON,LAT`, and the closest view in which the tiles show it.
    pub fn find(&self, text: &str) -> Result<(String, Camera), TileError> {
        // A name may start with a digit, and a number may have an exponent.
        let spot = parse_place(text);
        if spot.is_ok() || !text.contains(char::is_alphabetic) {
            let camera = Camera { center: spot?, zoom: STREET_ZOOM, ..Camera::default() };
            return Ok((String::new(), self.within_detail(camera)?));
        }
        let place = self.gazetteer.as_ref().map_err(Clone::clone)?.find(text)?;
        Ok((place.to_string(), self.closest_view(place)?))
    }

    /// This reads tiles, and so may wait for a server.
    pub fn closest_view(&self, place: &Place) -> Result<Camera, TileError> {
        let sources = self.tile_sets().filter(|source| !source.is_raster());
        let exact = sources.map(|source| place.center_in(source)).find_map(Result::transpose);
        let center = exact.transpose()?.unwrap_or(place.center);
        self.within_detail(Camera { center, ..place.camera() })
    }

    /// The view, from no closer than a map without streets can show.
    pub fn without_streets(&self, camera: Camera) -> Camera {
        let closest = self.stage.unroll.window(camera.center.lat).end() + PAST_THE_UNROLL;
        let needs_streets = camera.zoom >= DETAIL_ZOOM.into();
        Camera {
            zoom: if needs_streets { camera.zoom.min(closest) } else { camera.zoom },
            ..camera
        }
    }

    fn within_detail(&self, camera: Camera) -> Result<Camera, TileError> {
        let afar = self.without_streets(camera);
        Ok(if afar != camera && self.has_detail(camera.center)? { camera } else { afar })
    }

    /// What to tell the user, if there are no streets to show at a place.
    pub fn missing_detail(&self, place: LonLat) -> Result<Option<String>> {
        let LonLat { lon, lat } = place;
        if self.has_detail(place)? {
            return Ok(None);
        }
        let remedy = if lon.abs() <= 90.0 && self.has_detail(LonLat::new(lat, lon))? {
            format!("They do have it at {lat:.4},{lon:.4}: longitude and latitude may be swapped")
        } else {
            "Add --tiles openfreemap, or --tiles with a PMTiles file of the area".into()
        };
        Ok(Some(format!("the tiles have no street detail at {lon:.4},{lat:.4}. {remedy}")))
    }

    fn has_detail(&self, place: LonLat) -> Result<bool, TileError> {
        for source in self.tile_sets().filter(|source| source.max_zoom() >= DETAIL_ZOOM) {
            // A small extract's coarser tiles reach far beyond its streets.
            let zoom = source.max_zoom().min(DETAIL_ZOOM + 4).max(source.min_zoom());
            let across = TileId::new(zoom, 0, 0).across();
            let at = (place.wrapped().to_world() * f64::from(across)).as_uvec2();
            if holds(source, TileId::new(zoom, at.x.min(across - 1), at.y.min(across - 1)))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// GeoJSON reaches every zoom, but only lies over the streets.
    fn tile_sets(&self) -> impl Iterator<Item = &Source> {
        self.basemap.sources().iter().filter(|source| !source.is_geojson())
    }
}

fn holds(source: &Source, id: TileId) -> Result<bool, TileError> {
    let tile = source.data_id(id).map(|id| source.tile(id)).transpose()?;
    Ok(tile.is_some_and(|tile| !matches!(tile, Tile::Empty)))
}
