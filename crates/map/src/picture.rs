//! The map as a picture in time, for stills and films.

use std::borrow::BorrowMut;
use std::collections::VecDeque;

use gyrelight_gpu::{BoxError, Canvas, Finish, Picture};

use crate::label::Timeline;
use crate::{MapRenderer, Shot};

/// How many frames' tiles are prepared before they are drawn. More cores need more to work on.
fn frames_ahead(pictures: usize) -> usize {
    (4 * rayon::current_num_threads() / pictures.max(1)).clamp(8, 48)
}

/// Draws the shot that `shot_at` gives for each time, in seconds. It owns or borrows its renderer.
pub struct MapPicture<R, F> {
    renderer: R,
    shot_at: F,
    /// The announced times that have not been drawn yet.
    coming: VecDeque<f64>,
    /// How many of those have had their tiles asked for.
    prefetched: usize,
    ahead: usize,
    labels: Option<Timeline>,
}

impl<R: BorrowMut<MapRenderer>, F: Fn(f64) -> Shot> MapPicture<R, F> {
    pub fn new(renderer: R, shot_at: F) -> Self {
        let ahead = frames_ahead(1);
        Self { renderer, shot_at, coming: VecDeque::new(), prefetched: 0, ahead, labels: None }
    }

    /// Plans the labels along the way from time 0, so that they fade, in place of placing each frame's afresh.
    pub fn with_fading_labels(self) -> Self {
        Self { labels: Some(Timeline::default()), ..self }
    }

    pub fn renderer(&mut self) -> &mut MapRenderer {
        self.renderer.borrow_mut()
    }
}

impl<R: BorrowMut<MapRenderer>, F: Fn(f64) -> Shot> Picture for MapPicture<R, F> {
    fn expect(&mut self, times: &[f64]) {
        (self.coming, self.prefetched) = (times.iter().copied().collect(), 0);
    }

    fn share_processor(&mut self, pictures: usize) {
        self.ahead = frames_ahead(pictures);
    }

    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Canvas,
        time: f64,
    ) -> Result<Finish, BoxError> {
        let renderer = self.renderer.borrow_mut();
        renderer.things.seconds = time;
        let planned = (self.labels.as_mut()).map(|labels| {
            labels.at(time, renderer.map(), &renderer.things, canvas.size, &self.shot_at)
        });
        renderer.draw_with(encoder, canvas, &(self.shot_at)(time), planned.transpose()?)?;
        self.coming.pop_front();
        self.prefetched = self.prefetched.saturating_sub(1);
        for (ahead, &time) in self.coming.iter().enumerate().take(self.ahead).skip(self.prefetched)
        {
            let shot = (self.shot_at)(time);
            renderer.map().prefetch_with(&shot, canvas.size, ahead as u64, self.labels.is_none());
            self.prefetched = ahead + 1;
        }
        Ok(Finish::EXACT)
    }
}
