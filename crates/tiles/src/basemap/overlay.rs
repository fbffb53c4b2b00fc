//! One basemap's layers laid over another's.

use super::Basemap;
use crate::style::{Layer, LayerKind};

impl Basemap {
    /// This basemap with the layers and sources of `other` added, under the labels that come last.
    /// The result shares this one's decoded tiles, sprites, glyphs and warnings.
    pub fn overlaid(&self, other: &Self) -> Self {
        let mut style = self.style.clone();
        let is_label = |layer: &Layer| matches!(layer.kind, LayerKind::Symbol(_));
        let under_labels =
            style.layers.iter().rposition(|layer| !is_label(layer)).map_or(0, |last| last + 1);
        let added = other.style.layers.iter().map(|layer| Layer {
            source: layer.source.map(|index| index + self.sources.len()),
            ..layer.clone()
        });
        style.layers.splice(under_labels..under_labels, added);
        style.source_names.extend_from_slice(&other.style.source_names);
        Self {
            style,
            sources: [&self.sources[..], &other.sources[..]].concat(),
            sprites: self.sprites.clone(),
            glyphs: self.glyphs.clone(),
            fetcher: self.fetcher.clone(),
            warnings: self.warnings.clone(),
        }
    }
}
