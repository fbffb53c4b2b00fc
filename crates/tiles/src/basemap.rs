//! A style with everything that it refers to, opened.

mod overlay;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::decode::parse_json;
use crate::error::{Within, fail};
use crate::fetch::Fetcher;
use crate::location::Location;
use crate::style::{Style, field};
use crate::warnings::Warnings;
use crate::{Glyphs, Network, Source, Sprite, Sprites, TileError, built_in};

/// Street-level tiles of the whole planet that need no key.
const OPENFREEMAP_URL: &str = "https://tiles.openfreemap.org/planet";

#[derive(Clone, Debug, Default)]
pub struct BasemapOptions {
    /// `day`, `night`, a file or a URL. The default is `day`.
    pub style: Option<String>,
    /// What replaces the style's first vector source (or raster source, for raster tiles): a file, a URL or `openfreemap`.
    pub tiles: Option<String>,
    /// Prefers the `@2x` sprite sheets, for a map that is drawn with more than one pixel to each of its own.
    pub dense_sprites: bool,
    pub network: Network,
}

/// Shared between threads. Loading a tile or a glyph blocks.
pub struct Basemap {
    style: Style,
    sources: Vec<Source>,
    sprites: Arc<Sprites>,
    glyphs: Arc<Glyphs>,
    fetcher: Arc<Fetcher>,
    warnings: Warnings,
}

impl Basemap {
    pub fn open(options: &BasemapOptions) -> Result<Self, TileError> {
        let fetcher = Arc::new(Fetcher::new(&options.network));
        let tiles = options.tiles.as_deref().map(|tiles| {
            Source::open(
                if tiles.eq_ignore_ascii_case("openfreemap") { OPENFREEMAP_URL } else { tiles },
                &fetcher,
            )
        });
        let tiles = tiles.transpose()?;
        let name = options.style.as_deref().unwrap_or(built_in::STYLE_NAMES[0]);
        let location = Location::parse(name)?;
        let own = if options.style.is_none() && tiles.as_ref().is_some_and(Source::is_raster) {
            Some(Ok(json!({
                "version": 8,
                "sources": { "tiles": { "type": "raster" } },
                "layers": [{ "id": "tiles", "type": "raster", "source": "tiles" }],
            })))
        } else {
            built_in::style(name)
        };
        let document = match own {
            Some(json) => json.map(|json| (json, location.clone())),
            None => read_style(&location, &fetcher),
        };
        document
            .and_then(|(json, base)| {
                Self::assemble(&json, &base, tiles, options.dense_sprites, fetcher)
            })
            .within(&location)
    }

    /// Opens a style from its text. Relative paths in it start from the current folder.
    pub fn from_json(text: &str) -> Result<Self, TileError> {
        let fetcher = Arc::new(Fetcher::new(&Network::default()));
        Self::assemble(
            &parse_json(text.as_bytes())?,
            &Location::File("".into()),
            None,
            false,
            fetcher,
        )
    }

    pub fn style(&self) -> &Style {
        &self.style
    }

    /// The sources that the style's layers use.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    pub fn sprites(&self) -> &Sprites {
        &self.sprites
    }

    /// One image of the sprite sheet. A name that is not there gets a warning.
    pub fn sprite(&self, name: &str) -> Option<&Sprite> {
        let sprite = self.sprites.get(name);
        if sprite.is_none() && self.sprites.is_complete() {
            self.warn(format!("the style's sprite sheet has no image {name:?}; it is left out"));
        }
        sprite
    }

    pub fn glyphs(&self) -> &Glyphs {
        &self.glyphs
    }

    /// The files that have been read so far, such as sprite sheets and single tiles. Archives are left out.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.fetcher.files_read().iter().cloned().collect()
    }

    /// The credits that the sources declare, as one line of plain text. It may be empty.
    pub fn attribution(&self) -> String {
        let mut credits: Vec<&str> = Vec::new();
        for credit in self.sources.iter().map(Source::attribution) {
            if !credits.iter().any(|known| known.contains(credit)) {
                credits.retain(|known| !credit.contains(known));
                credits.push(credit);
            }
        }
        credits.join(" | ")
    }

    /// Records something that is left out of the picture, unless it has been recorded before.
    pub fn warn(&self, message: String) {
        self.warnings.add(message);
    }

    /// The warnings since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }

    fn assemble(
        json: &Json,
        base: &Location,
        tiles: Option<Source>,
        dense_sprites: bool,
        fetcher: Arc<Fetcher>,
    ) -> Result<Self, TileError> {
        let warnings = Warnings::default();
        let sprites = Sprites::load(&json["sprite"], base, dense_sprites, &fetcher, &warnings)
            .within("sprite")?;
        let style = Style::parse(json, sprites.names().cloned().collect(), &warnings)?;
        let glyphs = field::<String>(json, "glyphs")?
            .map(|template| base.join(&template))
            .transpose()
            .within("glyphs")?;

        let replaced_type =
            if tiles.as_ref().is_some_and(Source::is_raster) { "raster" } else { "vector" };
        let replaced = style
            .source_names
            .iter()
            .position(|name| json["sources"][name]["type"] == replaced_type);
        if let Some(tiles) = tiles.as_ref().filter(|_| replaced.is_none()) {
            fail!(
                "it draws no {replaced_type} source for {} to replace; choose a style that does",
                tiles.name()
            );
        }
        let mut sources = Vec::new();
        for (index, name) in style.source_names.iter().enumerate() {
            let entry = &json["sources"][name];
            sources.push(match tiles.as_ref().filter(|_| replaced == Some(index)) {
                Some(tiles) => tiles.clone(),
                None => Source::from_style(entry, base, &fetcher)
                    .within(format_args!("source {name:?}"))?,
            });
            for key in ["cluster", "filter", "generateId", "promoteId"] {
                if !entry[key].is_null() && entry[key] != false {
                    warnings.add(format!("a source's {key:?} is not supported; it is ignored"));
                }
            }
            warn_of_other_schema(&style, index, &sources[index], &warnings);
        }
        Ok(Self {
            style,
            sources,
            sprites: sprites.into(),
            glyphs: Glyphs::new(glyphs, fetcher.clone(), warnings.clone()).into(),
            fetcher,
            warnings,
        })
    }
}

fn read_style(location: &Location, fetcher: &Fetcher) -> Result<(Json, Location), TileError> {
    if matches!(location, Location::File(path) if !path.exists()) {
        fail!(
            "there is no such file, and the built-in styles are {}",
            built_in::STYLE_NAMES.join(" and ")
        );
    }
    fetcher.read_json(location)
}

/// A style for one schema draws little or nothing from tiles in another.
fn warn_of_other_schema(style: &Style, index: usize, source: &Source, warnings: &Warnings) {
    let layers = style.layers.iter().filter(|layer| layer.source == Some(index));
    let wanted: BTreeSet<_> = layers.map(|layer| &layer.source_layer).collect();
    let declared = source.declared_layers();
    let found = wanted.iter().filter(|name| declared.contains(name)).count();
    if 2 * found < wanted.len().min(declared.len()) {
        warnings.add(format!(
            "{} has only {found} of the {} layers that the style draws; use a style made for these tiles, whose layers are {}",
            source.name(),
            wanted.len(),
            declared.join(", ").escape_debug(),
        ));
    }
}
