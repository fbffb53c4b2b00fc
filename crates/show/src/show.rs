//! A song and its scenes, as a picture that can be drawn at any time.

use std::{
    collections::VecDeque,
    io,
    ops::{Range, RangeInclusive},
    sync::Arc,
};

use gyrelight_gpu::{BoxError, Canvas, Finish, Gpu, Picture, Size};

use crate::ahead::{Stream, Worker, map_in_parallel};
use crate::{Frame, Renderer, Scene, Shot, Song, Stage, reel::Reel, timeline::Timeline};

/// Enough to keep every core composing.
const FRAMES_AHEAD: RangeInclusive<usize> = 4..=12;

#[derive(Clone, Debug, Default)]
pub struct ShowOptions {
    /// A 160x100 buffer with hard pixels.
    pub classic: bool,
    /// A stretch of the song, in seconds, whose tail turns into its own start.
    pub looped: Option<Range<f64>>,
}

/// Each frame depends only on the sound, the scenes and its time. Drawing at rising times is
/// fast; any other jump replays one scene, or two in a transition.
pub struct Show {
    song: Song,
    timeline: Option<Arc<Timeline>>,
    classic: bool,
    cores: usize,
    renderer: Renderer,
    expected: VecDeque<f64>,
    /// The expected frames, being composed for this size.
    composing: Option<(Size, Stream<io::Result<Frame>>)>,
    /// Serves the times that were not announced.
    reel: Option<Reel>,
}

impl Show {
    pub fn new(gpu: &Gpu, song: Song, scenes: Vec<Scene>, options: ShowOptions) -> Self {
        let timeline = Timeline::with_options(scenes, &options);
        Self {
            song,
            timeline: timeline.map(Arc::new),
            classic: options.classic,
            cores: rayon::current_num_threads(),
            renderer: Renderer::new(gpu),
            expected: VecDeque::new(),
            composing: None,
            reel: None,
        }
    }

    fn frame(&mut self, size: Size, time: f64) -> Result<Frame, BoxError> {
        let timeline = self.timeline.as_ref().ok_or("a show needs at least one scene")?;
        let stage = Stage::new(size, self.classic);
        let new_reel = || Reel::new(self.song.clone(), timeline.clone(), stage, self.cores);
        if self.expected.front() != Some(&time) {
            self.expected.clear();
            self.composing = None;
            self.reel.take_if(|reel| reel.stage != stage);
            return Ok(Frame::compose(&self.reel.get_or_insert_with(new_reel).shot(time)?, size));
        }
        self.composing.take_if(|(composed_for, _)| *composed_for != size);
        let (_, frames) = self.composing.get_or_insert_with(|| {
            let times = Vec::from(self.expected.clone());
            let mut reel = new_reel().planned(&times);
            let shots = move || times.into_iter().map(move |time| reel.shot(time));
            let compose = move |shot: io::Result<Shot>| Ok(Frame::compose(&shot?, size));
            let depth = self.cores.clamp(*FRAMES_AHEAD.start(), *FRAMES_AHEAD.end());
            (size, map_in_parallel(Worker::new("reel", depth), shots, compose))
        });
        self.expected.pop_front();
        Ok(frames.next().ok_or("the show stopped before its last frame")??)
    }
}

impl Picture for Show {
    fn expect(&mut self, times: &[f64]) {
        self.expected = times.iter().copied().collect();
        self.composing = None;
    }

    fn share_processor(&mut self, pictures: usize) {
        self.cores = rayon::current_num_threads().div_ceil(pictures.max(1));
    }

    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Canvas,
        time: f64,
    ) -> Result<Finish, BoxError> {
        let frame = self.frame(canvas.size, time)?;
        Ok(self.renderer.draw(encoder, canvas, &frame))
    }
}
