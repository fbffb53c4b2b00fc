//! A flight as a picture in time: the map, the route as far as it has come, and the words.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use gyrelight_geo::flight::Flight;
use gyrelight_geo::{UnixTime, smoothstep};
use gyrelight_gpu::{BoxError, Canvas, Finish, Gpu, Picture};
use gyrelight_map::things::Marker;
use gyrelight_map::{MapPicture, MapRenderer, Shot};
use gyrelight_music::{Analysis, TICK_RATE};

use super::cards::{Card, Cards};
use super::ride::Ride;
use super::script::Script;

const FADE_SECONDS: f64 = 0.4;
/// Words appear this long before their stop is reached.
const LEAD_SECONDS: f64 = 0.8;
const SHORTEST_CAPTION_SECONDS: f64 = 2.5;

/// How a flight is shot.
#[derive(Clone)]
pub struct Treatment {
    /// The flight's seconds to one of the film's.
    pub speed: f64,
    /// The sun's time, where the stops give none.
    pub time: Option<UnixTime>,
    /// The song to which the buildings dance.
    pub dance: Option<Arc<Analysis>>,
    pub fading_labels: bool,
}

pub struct Film {
    map: MapPicture<MapRenderer, Box<dyn Fn(f64) -> Shot>>,
    flight: Rc<Flight>,
    speed: f64,
    /// Each with the time from the start of its fade in to the end of its fade out.
    captions: Vec<(Card, Range<f64>)>,
    /// With the time at which its gauges start to appear.
    ride: Option<(Ride, f64)>,
    /// A flight with no words has none.
    cards: Option<Cards>,
}

impl Film {
    pub fn new(
        gpu: &Gpu,
        mut renderer: MapRenderer,
        script: Script,
        flight: Flight,
        treatment: Treatment,
    ) -> Self {
        let things = &mut renderer.things;
        let mut captions = Vec::<(Card, Range<f64>)>::new();
        let mut chase_start = 0.0;
        for ((stop, notes), stay) in script.stops.iter().zip(script.notes).zip(flight.stays()) {
            let lead =
                if stop.seconds == Some(0.0) && stay.start > 0.0 { 0.0 } else { LEAD_SECONDS };
            let start = stay.start - lead;
            if !notes.caption.trim().is_empty() {
                captions
                    .iter_mut()
                    .rev()
                    .take(1)
                    .for_each(|(_, last)| last.end = last.end.min(start));
                let end = (stay.end + FADE_SECONDS).max(start + SHORTEST_CAPTION_SECONDS);
                captions.push((Card::Caption(notes.caption), start..end));
            }
            if let Some(text) = notes.marker {
                let appears_at = start / treatment.speed;
                things.markers.push(Marker { appears_at, ..Marker::new(stop.camera.center, text) });
            }
            if stop.chase.is_some() {
                chase_start = start;
            }
        }
        let ride = script.track.map(|track| (Ride::new(track, things), chase_start));

        let Treatment { speed, time, dance, fading_labels } = treatment;
        let flight = Rc::new(flight);
        let flown = flight.clone();
        let shot_at: Box<dyn Fn(f64) -> Shot> = Box::new(move |seconds| {
            let pose = flown.pose(seconds * speed);
            Shot {
                transition: pose.transition,
                time: pose.time.or(time),
                building_height: dance.as_ref().map_or(1.0, |song| bounce(song, seconds)),
                ..Shot::new(pose.camera)
            }
        });
        let map = MapPicture::new(renderer, shot_at);
        Self {
            map: if fading_labels { map.with_fading_labels() } else { map },
            cards: (ride.is_some() || !captions.is_empty()).then(|| Cards::new(gpu)),
            flight,
            speed,
            captions,
            ride,
        }
    }

    /// Moves the map's things to where they are at `seconds`, and returns the cards to show then.
    fn stage(&mut self, seconds: f64) -> Vec<(Card, f64)> {
        let since = |start: f64| smoothstep(start, start + FADE_SECONDS, seconds);
        let current = self.captions.iter().filter(|(_, shown)| shown.contains(&seconds));
        let mut cards: Vec<_> = current
            .map(|(card, shown)| {
                (card.clone(), since(shown.start) * (1.0 - since(shown.end - FADE_SECONDS)))
            })
            .collect();
        if let Some((ride, starts_at)) = &self.ride {
            let (things, chased) =
                (&mut self.map.renderer().things, self.flight.pose(seconds).chased);
            let gauges =
                ride.stage(things, chased, smoothstep(0.0, 1.0, seconds) as f32).into_iter();
            cards.extend(
                gauges.map(|card| (card, since(*starts_at))).filter(|(_, shown)| *shown > 0.0),
            );
        }
        cards
    }
}

impl Picture for Film {
    fn expect(&mut self, times: &[f64]) {
        self.map.expect(times);
    }

    fn share_processor(&mut self, pictures: usize) {
        self.map.share_processor(pictures);
    }

    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Canvas,
        time: f64,
    ) -> Result<Finish, BoxError> {
        let shown = self.stage(time * self.speed);
        let finish = self.map.draw(encoder, canvas, time)?;
        if let Some(cards) = &mut self.cards {
            cards.draw(encoder, canvas, &shown);
        }
        Ok(finish)
    }
}

/// The buildings' height: they stand with the bass, and jump with the kick.
fn bounce(song: &Analysis, seconds: f64) -> f64 {
    let tick = (seconds * f64::from(TICK_RATE)).round() as i64;
    // The envelope's attack is instant, which on a tower looks like a cut.
    let lift = (tick - 1..=tick + 1).map(|tick| {
        let pulse = song.pulse(tick);
        0.3 * f64::from(pulse.bass) + 0.6 * f64::from(pulse.kick)
    });
    0.75 + lift.sum::<f64>() / (3.0 * 255.0)
}

#[cfg(test)]
mod tests {
    use gyrelight_music::{Analyzer, SAMPLE_RATE};

    use super::*;

    #[test]
    fn buildings_jump_on_the_kick() {
        let kicks = (0..4 * SAMPLE_RATE).map(|index| {
            let since = (index as f32 / SAMPLE_RATE as f32) % 0.5;
            [0.7 * (-18.0 * since).exp() * (400.0 * since).sin(); 2]
        });
        let mut analyzer = Analyzer::new();
        analyzer.push(&kicks.collect::<Vec<_>>());
        let song = analyzer.finish();
        for beat in [1.5, 2.0, 2.5, 3.0] {
            assert!(bounce(&song, beat + 0.03) > bounce(&song, beat - 0.08) + 0.2);
        }
    }
}
