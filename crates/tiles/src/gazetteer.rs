//! The countries, cities, seas and lakes of the built-in world, found by name.

use std::fmt;

use glam::{DVec2, UVec2};
use gyrelight_geo::{Camera, LonLat};
use unicode_normalization::UnicodeNormalization;

use crate::error::fail;
use crate::{
    Basemap, BasemapOptions, EXTENT, Feature, Source, Tile, TileError, TileId, Value,
    world_from_tile,
};

/// How alike a name must be to count as a misspelling, from 0 to 1.
const LIKENESS: f64 = 0.6;
/// Comparing is quadratic, and no place has a longer name.
const MAX_NAME_CHARS: usize = 100;
const CITY_ZOOM: f64 = 15.0;
/// Street tiles of this zoom name every town, to within ten metres.
const TOWN_TILE_ZOOM: u8 = 10;
/// How far from its place in the built-in world a town is sought, in world units: 18 km at the equator.
const TOWN_REACH: f64 = 0.45 / 1024.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub name: String,
    /// Empty unless it is a city or a town.
    pub country: String,
    pub center: LonLat,
    /// A zoom that shows it.
    pub zoom: f64,
    /// Lower is better known.
    rank: u8,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.country.as_str() {
            country if country.is_empty() || country == self.name => f.write_str(&self.name),
            country => write!(f, "{}, {country}", self.name),
        }
    }
}

pub struct Gazetteer {
    /// Best known first, each with its folded name: alone, and with its country.
    places: Vec<(Place, [String; 2])>,
}

impl Gazetteer {
    /// Reads the deepest tiles of the built-in world, which hold every name.
    pub fn built_in() -> Result<Self, TileError> {
        let basemap = Basemap::open(&BasemapOptions::default())?;
        let mut places = Vec::new();
        for source in basemap.sources() {
            let (zoom, across) = (source.max_zoom(), 1 << source.max_zoom());
            for id in (0..across * across).map(|at| TileId::new(zoom, at % across, at / across)) {
                let Tile::Vector(tile) = source.tile(id)? else { continue };
                for layer in [tile.layer("place")?, tile.layer("water_name")?].into_iter().flatten()
                {
                    places.extend(layer.features().filter_map(|feature| Place::new(id, feature)));
                }
            }
        }
        // Monaco and Singapore mean the cities.
        let namesakes = places.iter().filter(|place| place.name == place.country);
        let namesakes: Vec<_> = namesakes.map(|place| place.name.clone()).collect();
        places.retain(|place| !place.country.is_empty() || !namesakes.contains(&place.name));
        places.sort_by_key(|place| place.rank);
        let keyed = places.into_iter().map(|place| {
            let keys = [folded(&place.name), folded(&format!("{}{}", place.name, place.country))];
            (place, keys)
        });
        Ok(Self { places: keyed.collect() })
    }

    /// The places with this name, then those whose names start with it, then those spelt nearly like it.
    pub fn search(&self, text: &str) -> Vec<&Place> {
        let typed = folded(text);
        let score = |key: &String| match key.strip_prefix(&typed) {
            Some("") => 3.0,
            Some(_) => 2.0,
            None => strsim::normalized_damerau_levenshtein(key, &typed),
        };
        let scored = self.places.iter().map(|(place, [a, b])| (score(a).max(score(b)), place));
        let mut found: Vec<_> =
            scored.filter(|(score, _)| *score >= LIKENESS && !typed.is_empty()).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(_, place)| place).collect()
    }

    /// The best-known place called `Name` or `Name, Country`, whatever the case, accents and punctuation.
    pub fn find(&self, text: &str) -> Result<&Place, TileError> {
        let typed = folded(text);
        if let Some((place, _)) = self.places.iter().find(|(_, keys)| keys.contains(&typed)) {
            return Ok(place);
        }
        let near: Vec<_> = self.search(text).iter().take(3).map(|it| format!("\"{it}\"")).collect();
        let hint = if near.is_empty() {
            String::new()
        } else {
            format!("did you mean {}? If not, ", near.join(" or "))
        };
        fail!("no place is named \"{text:.100}\"; {hint}give its longitude and latitude");
    }
}

impl Place {
    /// The view that shows it.
    pub fn camera(&self) -> Camera {
        Camera { center: self.center, zoom: self.zoom, ..Camera::default() }
    }

    /// Where a source's own label for this town lies. The built-in world may be a few kilometres out,
    /// which from close up is the wrong hillside.
    pub fn center_in(&self, source: &Source) -> Result<Option<LonLat>, TileError> {
        let (rough, name) = (self.center.to_world(), folded(&self.name));
        let across = TileId::new(TOWN_TILE_ZOOM, 0, 0).across();
        let mut ids: Vec<_> = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
            .map(|corner| (rough + DVec2::from(corner) * TOWN_REACH) * f64::from(across))
            .map(|at| at.as_uvec2().min(UVec2::splat(across - 1)))
            .map(|at| TileId::new(TOWN_TILE_ZOOM, at.x, at.y))
            .into();
        ids.retain(|id| !self.country.is_empty() && source.data_id(*id) == Some(*id));
        let mut found = Vec::new();
        for id in ids {
            let Tile::Vector(tile) = source.tile(id)? else { continue };
            // The layers and keys of the OpenMapTiles schema, and of Protomaps'.
            for layer in [tile.layer("place")?, tile.layer("places")?].into_iter().flatten() {
                found.extend(layer.features().filter_map(|feature| {
                    let text = |key| feature.get(key).and_then(Value::as_str);
                    let kind = text("class").or(text("kind"))?;
                    let mut names = ["name", "name:en", "name_en"].into_iter().filter_map(text);
                    let point = *feature.parts().next()?.first()?;
                    (matches!(kind, "city" | "town" | "locality")
                        && names.any(|it| folded(it) == name))
                    .then(|| world_from_tile(id, point))
                }));
            }
        }
        found.retain(|world| (*world - rough).abs().max_element() < TOWN_REACH);
        let nearest =
            found.into_iter().min_by(|a, b| a.distance(rough).total_cmp(&b.distance(rough)));
        Ok(nearest.map(LonLat::from_world))
    }

    /// A point in a tile's buffer belongs to the neighbour, and gives `None`.
    fn new(id: TileId, feature: Feature<'_>) -> Option<Self> {
        let point = *feature.parts().next()?.first()?;
        let text = |key| feature.get(key).and_then(Value::as_str);
        let rank = feature.get("rank").and_then(Value::as_number).unwrap_or(0.0);
        let (zoom, rank) = match text("class")? {
            "country" => (2.6 + rank, 0),
            "ocean" => (2.5, 0),
            "sea" => (4.5, 0),
            "lake" => (5.5, u8::MAX),
            _ => (CITY_ZOOM, rank as u8),
        };
        (point.min_element() >= 0.0 && point.max_element() < EXTENT).then_some(Self {
            name: text("name")?.to_owned(),
            country: text("country").unwrap_or_default().to_owned(),
            center: LonLat::from_world(world_from_tile(id, point)),
            zoom,
            rank,
        })
    }
}

/// Only the letters and digits, in lower case and without accents.
fn folded(name: &str) -> String {
    let letters = name.nfkd().filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).take(MAX_NAME_CHARS).collect()
}
