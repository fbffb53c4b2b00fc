//! Decides which labels have room in one view. Upper layers choose first.

use std::sync::Arc;

use glam::{DVec2, Vec2};
use gyrelight_geo::View;
use gyrelight_tiles::style::{LayerKind, Overlap, Style, Symbol, SymbolOrder};

use super::LabelTile;
use super::claims::{claim_room, is_whole};
use super::collision::{Claim, Grid};
use super::face::{Face, Role};
use super::layout::{Label, TileLabels};
use super::project::Pinned;
use super::rules::Rules;

/// Labels this far outside the picture still compete, so that they do not change as they slide in.
const GRID_MARGIN_PX: f32 = 100.0;
/// A label whose anchor is farther outside than this is taken not to reach the picture.
pub(super) const ANCHOR_MARGIN_PX: f32 = 300.0;

/// The labels to draw, bottom first.
pub type Placement = Vec<Placed>;

/// A label that has won its room. It can be drawn in any view, not only the one that it was placed for.
#[derive(Clone)]
pub struct Placed {
    /// Its layer's index in the style.
    pub layer: usize,
    /// Multiplies the style's own opacities for the icon and the text. Placing gives 0 or 1.
    pub opacity: [f32; 2],
    pub(super) tile: Arc<TileLabels>,
    pub(super) wrap: i32,
    /// Where it is among the tile's layers, that layer's labels and that label's faces.
    slot: usize,
    index: usize,
    face: usize,
}

impl Placed {
    /// A digest of its text and icon. With its layer and place, this recognises a label across tiles and zooms.
    pub fn content(&self) -> u64 {
        self.label().content
    }

    /// Its anchor in world coordinates.
    pub fn world(&self) -> DVec2 {
        self.tile.to_world(self.label().anchor) + DVec2::X * f64::from(self.wrap)
    }

    pub(super) fn label(&self) -> &Label {
        &self.tile.layers[self.slot].1[self.index]
    }

    pub(super) fn face_index(&self) -> usize {
        self.face
    }

    pub(super) fn face(&self) -> &Face {
        &self.label().faces[self.face]
    }
}

struct Candidate<'a> {
    tile: &'a LabelTile,
    slot: usize,
    index: usize,
    label: &'a Label,
    pin: Pinned<'a>,
    last_face: Option<usize>,
}

/// The part of the picture that labels may have.
#[derive(Default)]
pub struct Room {
    /// The corners of boxes that something else has.
    pub taken: Vec<[DVec2; 2]>,
    /// Leaves out the labels that the picture's edge would cut. In a moving picture they would pop.
    pub only_whole: bool,
}

pub fn place(style: &Style, view: &View, tiles: &[LabelTile], room: &Room) -> Placement {
    place_favouring(style, view, tiles, room, |_, _, _| None)
}

/// Within each layer, a label chooses first if `last_face` gives one for its layer, content and anchor,
/// and it tries that face first.
pub(super) fn place_favouring(
    style: &Style,
    view: &View,
    tiles: &[LabelTile],
    room: &Room,
    last_face: impl Fn(usize, u64, DVec2) -> Option<usize>,
) -> Placement {
    let zoom = view.camera().zoom as f32;
    let margin = GRID_MARGIN_PX * if view.camera().pitch > 0.0 { 2.0 } else { 1.0 };
    let mut grid = Grid::new([Vec2::splat(-margin), view.size().as_vec2() + margin]);
    for corners in &room.taken {
        let core = corners.map(|corner| corner.as_vec2());
        grid.claim(&[Claim { core, radius: 0.0 }], Overlap::Never);
    }
    let frame = room.only_whole.then(|| view.size().as_vec2());
    let tiles = in_reading_order(tiles, view);
    let mut layers = Vec::new();
    for (index, layer) in style.layers.iter().enumerate().rev() {
        if let LayerKind::Symbol(symbol) = &layer.kind
            && layer.shows_at(zoom)
        {
            let mut candidates = candidates(index, view, &tiles);
            for it in &mut candidates {
                it.last_face = last_face(index, it.label.content, it.pin.world);
            }
            layers.push(place_layer(index, symbol, candidates, zoom, &mut grid, frame));
        }
    }
    layers.into_iter().rev().flatten().collect()
}

/// Finer tiles first, then from the top of the picture down.
fn in_reading_order<'a>(tiles: &'a [LabelTile], view: &View) -> Vec<&'a LabelTile> {
    let turn = DVec2::from_angle(-view.camera().bearing.to_radians());
    let order = |tile: &LabelTile| {
        let id = tile.labels.key.data_id;
        let at = turn.rotate(id.origin());
        [-f64::from(id.z), at.y, at.x]
    };
    let mut tiles: Vec<_> = tiles.iter().collect();
    tiles.sort_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal));
    tiles
}

fn candidates<'a>(layer: usize, view: &'a View, tiles: &[&'a LabelTile]) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for &tile in tiles {
        let Some(slot) = tile.labels.layers.iter().position(|(index, _)| *index == layer) else {
            continue;
        };
        for (index, label) in tile.labels.layers[slot].1.iter().enumerate() {
            let Some(pin) = Pinned::new(view, &tile.labels, label, tile.wrap, ANCHOR_MARGIN_PX)
            else {
                continue;
            };
            let world = tile.labels.to_world(label.anchor);
            if !tile
                .except
                .iter()
                .any(|id| ((world - id.origin()) / id.side()).floor() == DVec2::ZERO)
            {
                candidates.push(Candidate { tile, slot, index, label, pin, last_face: None });
            }
        }
    }
    candidates
}

fn place_layer(
    layer: usize,
    symbol: &Symbol,
    mut candidates: Vec<Candidate<'_>>,
    zoom: f32,
    grid: &mut Grid,
    frame: Option<Vec2>,
) -> Vec<Placed> {
    let order = symbol.z_order.at(zoom);
    if order == SymbolOrder::ViewportY {
        candidates.sort_by(|a, b| b.pin.screen.y.total_cmp(&a.pin.screen.y));
    } else if symbol.sort_key.is_set() {
        candidates.sort_by(|a, b| a.label.sort_key.total_cmp(&b.label.sort_key));
    }
    candidates.sort_by_cached_key(|candidate| candidate.last_face.is_none());
    let mut placed = Vec::new();
    for run in candidates.chunk_by(|a, b| a.tile.labels.key.zoom == b.tile.labels.key.zoom) {
        let rules = Role::BOTH
            .map(|role| Rules::new(symbol, role, run[0].tile.labels.key.zoom.into(), zoom));
        for Candidate { tile, slot, index, label, pin, last_face } in run {
            if let Some((face, shown)) = claim_room(label, *last_face, pin, &rules, grid)
                && frame.is_none_or(|size| is_whole(&label.faces[face], shown, pin, &rules, size))
            {
                let (tile, wrap, opacity) = (tile.labels.clone(), tile.wrap, shown.map(f32::from));
                placed.push((
                    pin.screen.y,
                    Placed { layer, opacity, tile, wrap, slot: *slot, index: *index, face },
                ));
            }
        }
    }
    // Where labels overlap, the nearer lies on top.
    if order == SymbolOrder::ViewportY || (order == SymbolOrder::Auto && !symbol.sort_key.is_set())
    {
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    placed.into_iter().map(|(_, placed)| placed).collect()
}
