//! The built-in styles: one set of layers for the OpenMapTiles schema, and a table of colours for each.

use serde_json::Value as Json;

use crate::TileError;
use crate::decode::parse_json;

/// The built-in styles. The first is the default.
pub const STYLE_NAMES: [&str; 2] = ["day", "night"];

const LAYERS: &[u8] = include_bytes!("../assets/layers.json");
const THEMES: [&[u8]; 2] =
    [include_bytes!("../assets/day.json"), include_bytes!("../assets/night.json")];

/// A built-in style as ordinary MapLibre JSON, or `None` if there is none of that name.
pub fn style(name: &str) -> Option<Result<Json, TileError>> {
    let index = STYLE_NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?;
    Some(parse_json(LAYERS).and_then(|mut style| {
        apply_theme(&mut style, &parse_json(THEMES[index])?);
        Ok(style)
    }))
}

/// Replaces each string `"@name"` with the theme's entry of that name.
fn apply_theme(json: &mut Json, theme: &Json) {
    match json {
        Json::String(text) => {
            if let Some(entry) = text.strip_prefix('@').and_then(|name| theme.get(name)) {
                *json = entry.clone();
            }
        }
        Json::Array(items) => items.iter_mut().for_each(|item| apply_theme(item, theme)),
        Json::Object(members) => members.values_mut().for_each(|member| apply_theme(member, theme)),
        _ => {}
    }
}
