//! MapLibre styles (version 8), compiled once for fast evaluation.

mod expression;
mod layer;
mod legacy;
mod paint;
mod property;
mod symbol;
mod table;
mod types;

use std::collections::HashSet;
use std::sync::Arc;

pub use layer::{Layer, LayerKind};
pub use paint::{
    Background, Circle, Extrusion, Fill, Frame, Light, Line, LineCap, LineJoin, Raster, Resampling,
    Sky,
};
pub use property::{Filter, Property};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
pub use symbol::{
    Alignment, Anchor, Justify, Overlap, Symbol, SymbolOrder, SymbolPlacement, TextFit,
    TextTransform,
};
pub use types::{Padding, PropertyType, Text};

pub use crate::Color;
use crate::TileError;
use crate::error::{Within, fail};
use crate::warnings::Warnings;
use expression::Environment;
use table::Reader;

#[derive(Clone)]
pub struct Style {
    pub camera: StyleCamera,
    pub light: Light,
    pub sky: Sky,
    /// Bottom first. Hidden and unsupported layers are left out.
    pub layers: Vec<Layer>,
    /// The sources that some layer uses, in the order that [`Layer::source`] counts them.
    pub(crate) source_names: Vec<String>,
}

/// The view that a style opens on. Angles are in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StyleCamera {
    /// Longitude and latitude.
    pub center: Option<[f64; 2]>,
    pub zoom: Option<f64>,
    pub pitch: Option<f64>,
    pub bearing: Option<f64>,
}

impl Style {
    /// Compiles a style's layers without opening its sources, sprites or glyphs.
    pub fn from_json(json: &Json) -> Result<Self, TileError> {
        Self::parse(json, HashSet::new(), &Warnings::default())
    }

    /// `images` are the names in the style's sprite sheets.
    pub(crate) fn parse(
        json: &Json,
        images: HashSet<String>,
        warnings: &Warnings,
    ) -> Result<Self, TileError> {
        let Some(entries) = json["layers"].as_array() else {
            fail!("it has no \"layers\", so it is not a MapLibre style")
        };
        if json["version"].as_f64() != Some(8.0) {
            fail!("its \"version\" is {}, and it must be the number 8", json["version"]);
        }
        let keys = ["terrain", "font-faces", "imports", "roll", "centerAltitude"];
        for key in keys.into_iter().filter(|key| !json[key].is_null() && json[key] != 0.0) {
            warnings.add(format!("a style's {key:?} is not supported; it is ignored"));
        }
        let environment = Environment {
            state: json["state"].clone(),
            images: Arc::new(images),
            warnings: warnings.clone(),
        };
        let mut style = Self {
            camera: StyleCamera {
                center: field(json, "center")?,
                zoom: field(json, "zoom")?,
                pitch: field(json, "pitch")?,
                bearing: field(json, "bearing")?,
            },
            light: read_table(json, "light", Light::read, &environment)?,
            sky: read_table(json, "sky", Sky::read, &environment)?,
            layers: Vec::new(),
            source_names: Vec::new(),
        };
        for (index, entry) in entries.iter().enumerate() {
            let Some(id) = entry["id"].as_str() else { fail!("layer {} has no \"id\"", index + 1) };
            style
                .add_layer(entry, &json["sources"], &environment)
                .within(format_args!("layer {id:?}"))?;
        }
        Ok(style)
    }

    fn add_layer(
        &mut self,
        json: &Json,
        sources: &Json,
        environment: &Environment,
    ) -> Result<(), TileError> {
        let Some(mut layer) = Layer::parse(json, environment)? else { return Ok(()) };
        if !matches!(layer.kind, LayerKind::Background(_)) {
            let Some(name) = json["source"].as_str().filter(|name| sources[name].is_object())
            else {
                fail!(
                    "its \"source\" is {}, which is not one of the style's \"sources\"",
                    json["source"]
                );
            };
            match (
                sources[name]["type"].as_str().unwrap_or_default(),
                matches!(layer.kind, LayerKind::Raster(_)),
            ) {
                ("vector", false) if layer.source_layer.is_empty() => {
                    fail!("it needs a \"source-layer\"")
                }
                ("vector" | "geojson", false) | ("raster", true) => {}
                (kind @ ("image" | "video" | "canvas" | "raster-dem"), _) => {
                    environment.warnings.add(format!(
                        "{kind} sources are not supported; their layers are left out"
                    ));
                    return Ok(());
                }
                (kind, _) if !matches!(kind, "vector" | "geojson" | "raster") => {
                    fail!(
                        "the source {name:?} has the type {kind:?}; use vector, raster or geojson"
                    )
                }
                (kind, _) => fail!(
                    "a {} layer cannot draw the source {name:?}, whose type is {kind:?}",
                    json["type"]
                ),
            }
            let known = self.source_names.iter().position(|known| known == name);
            layer.source = Some(known.unwrap_or_else(|| {
                self.source_names.push(name.to_owned());
                self.source_names.len() - 1
            }));
        }
        self.layers.push(layer);
        Ok(())
    }
}

fn read_table<T>(
    json: &Json,
    key: &str,
    read: fn(&mut Reader<'_>) -> Result<T, TileError>,
    environment: &Environment,
) -> Result<T, TileError> {
    let mut reader = Reader::new(&[&json[key]], environment);
    let table = read(&mut reader).within(key)?;
    reader.finish();
    Ok(table)
}

/// An optional member of a JSON object.
pub(crate) fn field<T: DeserializeOwned>(json: &Json, key: &str) -> Result<Option<T>, TileError> {
    serde::Deserialize::deserialize(&json[key]).within(key)
}
