//! Title and artist, a logo and lyrics, drawn over any picture.

mod caption;
mod describe;
mod layout;

use std::collections::BTreeSet;
use std::ops::Range;

use gyrelight_gpu::overlay::{Overlay, Sprite};
use gyrelight_gpu::text::{TextStyle, Typesetter};
use gyrelight_gpu::{BoxError, Canvas, Finish, Gpu, Picture, Size};
use image::{RgbaImage, imageops};

use crate::Lyrics;
use caption::Caption;
use layout::Layout;

const TITLE_DELAY_SECONDS: f64 = 0.5;
const TITLE_SECONDS: f64 = 6.5;
const TITLE_FADE_SECONDS: f64 = 0.9;
/// The artist's name arrives this long after the title.
const ARTIST_DELAY_SECONDS: f64 = 0.3;
/// A film at least this long names its song again at the end.
const REPRISE_FROM_SECONDS: f64 = 60.0;
const LYRIC_FADE_SECONDS: f64 = 0.15;
const LOGO_OPACITY: f32 = 0.9;

/// What is written over the picture.
#[derive(Clone, Debug, Default)]
pub struct Titles {
    pub title: Option<String>,
    pub artist: Option<String>,
    pub logo: Option<RgbaImage>,
    pub lyrics: Option<Lyrics>,
    /// The stretch of the song that the whole film covers. The title opens it.
    pub span: Range<f64>,
}

impl Titles {
    /// A character of the title, artist or lyrics that no font on this machine has.
    pub fn unprintable(&self) -> Option<char> {
        let (mut typesetter, style) = (Typesetter::new(), TextStyle::new(16.0));
        self.characters_beyond_ascii()
            .find(|character| typesetter.shape(&character.to_string(), &style).missing > 0)
    }

    fn characters_beyond_ascii(&self) -> impl Iterator<Item = char> {
        let lyrics = self.lyrics.iter().flat_map(Lyrics::cues).map(|cue| &cue.text);
        let texts = self.title.iter().chain(&self.artist).chain(lyrics);
        let characters: BTreeSet<char> = texts.flat_map(|text| text.chars()).collect();
        characters.into_iter().filter(|character| !character.is_ascii() && !character.is_control())
    }

    /// How strongly the title shows, for a line that arrives `delay` seconds late.
    fn opacity(&self, time: f64, delay: f64) -> f32 {
        let length = self.span.end - self.span.start;
        // A film too short for the title at its usual pace shows it faster.
        let pace = (length / (TITLE_SECONDS + 2.0 * TITLE_DELAY_SECONDS)).min(1.0);
        let showing = |from: f64| {
            let shown = from + delay * pace..from + TITLE_SECONDS * pace;
            fade(time, &shown, TITLE_FADE_SECONDS * pace)
        };
        let opening = showing(self.span.start + TITLE_DELAY_SECONDS * pace);
        if length < REPRISE_FROM_SECONDS {
            return opening;
        }
        opening.max(showing(self.span.end - TITLE_SECONDS - TITLE_DELAY_SECONDS))
    }
}

/// Eases from 0 to 1 after the start of `shown`, and back before its end.
fn fade(time: f64, shown: &Range<f64>, seconds: f64) -> f32 {
    let inside = (time - shown.start).min(shown.end - time);
    let ramp = (inside / seconds.max(1e-6)).clamp(0.0, 1.0) as f32;
    ramp * ramp * (3.0 - 2.0 * ramp)
}

/// What has been rasterised for one size of canvas. Text waits until it is first shown.
struct Prepared {
    size: Size,
    layout: Layout,
    logo: Option<(Sprite, [i32; 2])>,
    /// The title and the artist, each with its delay.
    heading: Option<Vec<(Caption, f64)>>,
    lyric: Option<(usize, Caption)>,
}

/// A picture with [`Titles`] over it.
pub struct Titled<P> {
    picture: P,
    titles: Titles,
    overlay: Overlay,
    typesetter: Typesetter,
    prepared: Option<Prepared>,
}

impl<P: Picture> Titled<P> {
    pub fn new(gpu: &Gpu, picture: P, titles: Titles) -> Self {
        let (overlay, typesetter) = (Overlay::new(gpu), Typesetter::new());
        Self { picture, titles, overlay, typesetter, prepared: None }
    }

    /// The picture under the titles.
    pub fn picture_mut(&mut self) -> &mut P {
        &mut self.picture
    }

    /// Replaces what is written.
    pub fn set_titles(&mut self, titles: Titles) {
        self.titles = titles;
        self.prepared = None;
    }

    fn prepare(&self, size: Size) -> Prepared {
        let layout = Layout::new(size, self.titles.lyrics.is_some(), self.titles.logo.is_some());
        let logo = self.titles.logo.as_ref().map(|logo| {
            let (at, [width, height]) = layout.logo(logo.width(), logo.height());
            (self.overlay.sprite(&resized(logo, width, height)), at)
        });
        Prepared { size, layout, logo, heading: None, lyric: None }
    }

    fn heading(&mut self, layout: &Layout) -> Vec<(Caption, f64)> {
        let lines = [
            (&self.titles.title, layout.title_style(), 0.0),
            (&self.titles.artist, layout.artist_style(), ARTIST_DELAY_SECONDS),
        ];
        let mut heading: Vec<_> = (lines.into_iter())
            .filter_map(|(text, style, delay)| {
                let text = text.as_ref()?.split_whitespace().collect::<Vec<_>>().join(" ");
                let caption = || Caption::new(&text, style, &mut self.typesetter, &self.overlay);
                (!text.is_empty()).then(caption).map(|caption| (caption, delay))
            })
            .collect();
        let mut top = layout.heading_top(heading.iter().map(|line| line.0.extent()[1]).sum());
        for (caption, _) in &mut heading {
            let [width, height] = caption.extent();
            caption.move_to([layout.heading_left(width), top]);
            top += height;
        }
        heading
    }
}

/// Scales with premultiplied alpha, or the colour of clear pixels would fringe the edges.
fn resized(picture: &RgbaImage, width: u32, height: u32) -> RgbaImage {
    let mut picture = picture.clone();
    for image::Rgba([colour @ .., alpha]) in picture.pixels_mut() {
        *colour = colour.map(|value| (u32::from(value) * u32::from(*alpha) / 255) as u8);
    }
    let mut picture = imageops::resize(&picture, width, height, imageops::FilterType::CatmullRom);
    for image::Rgba([colour @ .., alpha]) in picture.pixels_mut() {
        let alpha = u32::from(*alpha).max(1);
        *colour = colour.map(|value| (u32::from(value) * 255 / alpha).min(255) as u8);
    }
    picture
}

impl<P: Picture> Picture for Titled<P> {
    fn expect(&mut self, times: &[f64]) {
        self.picture.expect(times);
    }

    fn share_processor(&mut self, pictures: usize) {
        self.picture.share_processor(pictures);
    }

    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Canvas,
        time: f64,
    ) -> Result<Finish, BoxError> {
        let finish = self.picture.draw(encoder, canvas, time)?;
        let mut prepared = (self.prepared.take())
            .filter(|prepared| prepared.size == canvas.size)
            .unwrap_or_else(|| self.prepare(canvas.size));
        if prepared.heading.is_none() && self.titles.opacity(time, 0.0) > 0.0 {
            prepared.heading = Some(self.heading(&prepared.layout));
        }

        let mut stamps = Vec::new();
        stamps.extend(prepared.logo.iter().map(|(logo, at)| logo.stamp(*at, LOGO_OPACITY)));
        let heading = || {
            let lines = prepared.heading.iter().flatten();
            lines.map(|(caption, delay)| (caption, self.titles.opacity(time, *delay)))
        };
        // Both shadows go down first, so that neither line dims the other.
        stamps.extend(heading().map(|(caption, opacity)| caption.shadow(opacity)));
        stamps.extend(heading().map(|(caption, opacity)| caption.ink(opacity)));

        if let Some(lyrics) = &self.titles.lyrics
            && let Some(index) = lyrics.index_at(time)
        {
            let cue = &lyrics.cues()[index];
            prepared.lyric.take_if(|(shown, _)| *shown != index);
            let (_, caption) = prepared.lyric.get_or_insert_with(|| {
                let style = prepared.layout.lyric_style();
                let mut caption =
                    Caption::new(&cue.text, style, &mut self.typesetter, &self.overlay);
                caption.move_to(prepared.layout.lyric_corner(caption.extent()));
                (index, caption)
            });
            let seconds = LYRIC_FADE_SECONDS.min((cue.end - cue.start) / 4.0);
            let opacity = fade(time, &(cue.start..cue.end), seconds);
            stamps.push(caption.shadow(opacity));
            match cue.sung_bytes(time) {
                Some(bytes) => stamps.extend(caption.ink_sung_to(bytes, opacity)),
                None => stamps.push(caption.ink(opacity)),
            }
        }

        stamps.retain(|stamp| stamp.opacity > 0.0);
        self.overlay.draw(encoder, canvas, &stamps);
        self.prepared = Some(prepared);
        Ok(finish)
    }
}

#[cfg(test)]
mod tests;
