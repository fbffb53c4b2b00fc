//! Turns placed labels into one frame's vertices.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use gyrelight_geo::View;
use gyrelight_tiles::style::Symbol;
use gyrelight_tiles::{GLYPH_EM_PX, Glyph, Span};

use super::face::{Image, Quad, Role, corners};
use super::fonts::Fonts;
use super::placement::{ANCHOR_MARGIN_PX, Placed};
use super::project::Pinned;
use super::rules::{Ink, Rules, premultiplied};
use super::text::{Block, TextFormat};

/// The stored distance on an outline, and the image's pixels over which it falls from 1 to 0.
const OUTLINE: f32 = 0.75;
const FIELD_PX: f32 = 8.0;
/// Half the width of the ramp that smooths an edge, in the screen's pixels, and what a pixel of blur adds to it.
const SMOOTHING_PX: f32 = 0.84;
const BLUR_SPREAD: f32 = 1.19;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Vertex {
    pub clip: Vec2,
    /// Within its image.
    pub texel: Vec2,
    /// The distances between which ink sets in. They are equal for a picture that has its own colours.
    pub ramp: Vec2,
    /// Where the image starts in the atlas.
    pub image: [u16; 2],
    pub color: [u8; 4],
}

/// Four vertices to a quad, in the order of [`corners`].
pub(super) struct Mesh<'a, F> {
    pub view: &'a View,
    pub vertices: &'a mut Vec<Vertex>,
    /// Finds an image in the atlas.
    pub locate: F,
}

/// What the quads of one part share.
struct Brush {
    ink: Ink,
    /// Pixels of the part's plane to one of its images'.
    zoom: f32,
    foreshortening: f32,
}

impl<F: FnMut(&Image) -> Option<[u16; 2]>> Mesh<'_, F> {
    /// Icons lie under all text, and halos under all letters, so that no halo cuts into its neighbour.
    pub fn add_layer(&mut self, symbol: &Symbol, labels: &[Placed]) {
        let (view, zoom) = (self.view, self.view.camera().zoom as f32);
        let mut fills = Vec::new();
        for role in Role::BOTH {
            for placed in labels.iter().filter(|placed| placed.opacity[role as usize] > 0.0) {
                let Some(part) = &placed.face()[role as usize] else { continue };
                let Some(pin) =
                    Pinned::new(view, &placed.tile, placed.label(), placed.wrap, ANCHOR_MARGIN_PX)
                else {
                    continue;
                };
                let tile_zoom = placed.tile.key.zoom.into();
                let rules = Rules::new(symbol, role, tile_zoom, zoom);
                let Some(plane) = pin.plane(part, &rules).filter(|plane| plane.scale > 0.0) else {
                    continue;
                };
                let mut ink = rules.ink(&part.paint, tile_zoom);
                ink.opacity *= pin.visibility * placed.opacity[role as usize];
                let zoom = plane.scale / if role == Role::Text { GLYPH_EM_PX } else { 1.0 };
                let brush = Brush { ink, zoom, foreshortening: plane.foreshortening() };
                for quad in &part.quads {
                    if let Some(on_screen) = plane.quad_on_screen(part, quad) {
                        self.add_quad(quad, on_screen, &brush, &mut fills);
                    }
                }
            }
            self.vertices.append(&mut fills);
        }
    }

    /// Draws a line of small text on a dark strip in the bottom right corner, legible on any map.
    pub fn add_credit(&mut self, credit: &Credit) {
        const STRIP: Vec4 = Vec4::new(0.0, 0.0, 0.0, 0.4);
        let size = self.view.size().as_vec2();
        let em_px = (size.y / 98.0).max(10.0).min(size.x / -credit.strip.rect[0].x);
        for (quads, color) in
            [(std::slice::from_ref(&credit.strip), STRIP), (&credit.text, Vec4::ONE)]
        {
            let ink = Ink {
                opacity: 1.0,
                color,
                halo_color: Vec4::ZERO,
                halo_width_px: 0.0,
                halo_blur_px: 0.0,
            };
            let brush = Brush { ink, zoom: em_px / GLYPH_EM_PX, foreshortening: 1.0 };
            let mut fills = Vec::new();
            for quad in quads {
                self.add_quad(
                    quad,
                    corners(quad.rect).map(|corner| size + corner * em_px),
                    &brush,
                    &mut fills,
                );
            }
            self.vertices.append(&mut fills);
        }
    }

    /// Adds the halo now, and leaves what goes over it in `fills`.
    fn add_quad(
        &mut self,
        quad: &Quad,
        on_screen: [Vec2; 4],
        brush: &Brush,
        fills: &mut Vec<Vertex>,
    ) {
        let Brush { ink, zoom, foreshortening } = brush;
        let clip = on_screen
            .map(|point| (point / self.view.size().as_vec2() - 0.5) * Vec2::new(2.0, -2.0));
        let [min, max] =
            clip.iter().fold([Vec2::MAX, Vec2::MIN], |[min, max], at| [min.min(*at), max.max(*at)]);
        if min.max_element() > 1.0 || max.min_element() < -1.0 || ink.opacity <= 0.0 {
            return;
        }
        let Some(image) = (self.locate)(&quad.image) else { return };
        let texels = corners(quad.texels);
        let vertices = |color: Vec4, ramp: Vec2| {
            let color =
                (color * ink.opacity * 255.0).round().to_array().map(|channel| channel as u8);
            [0, 1, 2, 3].map(|at| Vertex { clip: clip[at], texel: texels[at], ramp, image, color })
        };
        if matches!(quad.image, Image::Sprite { is_distance: false, .. }) {
            return fills.extend(vertices(Vec4::ONE, Vec2::ZERO));
        }
        let ramp = |width_px: f32, blur_px: f32| {
            let soft_px = (SMOOTHING_PX / self.view.pixel_ratio() as f32
                + BLUR_SPREAD * blur_px.max(0.0))
                * foreshortening;
            OUTLINE + Vec2::new(-width_px - soft_px, -width_px + soft_px) / (zoom * FIELD_PX)
        };
        if ink.halo_width_px > 0.0 && ink.halo_color.w > 0.0 {
            self.vertices
                .extend(vertices(ink.halo_color, ramp(ink.halo_width_px, ink.halo_blur_px)));
        }
        fills.extend(vertices(quad.color.map_or(ink.color, premultiplied), ramp(0.0, 0.0)));
    }
}

/// The sources' credit, set once, in ems from the picture's corner.
pub(super) struct Credit {
    strip: Quad,
    text: Vec<Quad>,
}

impl Credit {
    pub fn new(fonts: &Fonts) -> Option<Self> {
        let span = Span { text: fonts.basemap().attribution(), ..Span::default() };
        let format =
            TextFormat { fonts: &[], max_width: None, line_height: 1.2, letter_spacing: 0.0 };
        // The built-in font needs no file, so setting it cannot fail.
        let block = Block::set(&[span], &format, fonts).ok()??;
        let margin = Vec2::new(0.45, 0.12);
        let (text, [corner, _]) = block.arrange(Vec2::ONE, 1.0, -margin);
        let solid = Glyph { width: 1, height: 1, bitmap: vec![u8::MAX], ..Glyph::default() };
        let (rect, texels) = ([corner - margin, Vec2::ZERO], [Vec2::splat(0.5); 2]);
        Some(Self {
            strip: Quad {
                image: Image::Glyph(solid.into()),
                rect,
                texels,
                along: 0.0,
                color: None,
            },
            text,
        })
    }
}
