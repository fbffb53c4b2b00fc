//! Runs the live director on its own thread, so that it keeps time however slow the drawing is.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use crossbeam_channel::{Receiver, Sender, select};
use gyrelight_media::SAMPLE_RATE;
use gyrelight_show::live::{Improviser, View};
use gyrelight_show::{Shot, Stage};
use gyrelight_sim::UnknownName;

use super::recorder::Recorder;
use super::situation::Situation;
use super::sound::capture::Block;
use super::source::Reading;

/// With no sound for this long, silence is made up: devices go away, and some send nothing when idle.
const STARVED_AFTER: Duration = Duration::from_millis(200);
const SILENCE_BLOCK: Duration = Duration::from_millis(10);
/// Sound that has waited this long is not drawn, so that a slow machine stays near the present.
const STALE_AFTER: Duration = Duration::from_millis(120);
/// The meter falls to a third in this time.
const METER_FALL_SECONDS: f32 = 0.25;

type Order = Box<dyn FnOnce(&mut Improviser) -> Result<(), UnknownName> + Send>;

/// What passes between the window and the thread.
#[derive(Default)]
struct Exchange {
    delay_ms: u32,
    blackout: f32,
    shot: Option<Shot>,
    reading: Reading,
    trouble: Option<anyhow::Error>,
}

pub struct Engine {
    exchange: Arc<Mutex<Exchange>>,
    orders: Sender<Order>,
    thread: JoinHandle<Result<Option<Recorder>>>,
    /// `None` while recording, which keeps the shape that it began with.
    stage: Option<Stage>,
}

impl Engine {
    pub fn start(
        blocks: Receiver<Block>,
        recorder: Option<Recorder>,
        seed: Option<u64>,
        situation: &Situation,
    ) -> Self {
        let exchange = Arc::<Mutex<Exchange>>::default();
        let (orders, ordered) = crossbeam_channel::unbounded();
        let (rules, first_stage, shared) = (situation.rules(), situation.stage, exchange.clone());
        let stage = recorder.is_none().then_some(first_stage);
        let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(0));
        let thread = thread::spawn(move || {
            let improviser = Improviser::new(rules, first_stage, seed)?;
            let mut runner = Runner {
                improviser,
                exchange: shared,
                recorder,
                delayed: VecDeque::new(),
                bar_phase: 0,
            };
            runner.run(&blocks, &ordered);
            Ok(runner.recorder)
        });
        Self { exchange, orders, thread, stage }
    }

    pub fn order(
        &self,
        order: impl FnOnce(&mut Improviser) -> Result<(), UnknownName> + Send + 'static,
    ) {
        self.orders.send(Box::new(order)).ok();
    }

    pub fn advance(&mut self, view: &mut View, situation: &mut Situation) -> Result<Reading> {
        anyhow::ensure!(!self.thread.is_finished(), "the live show has stopped");
        let wanted = situation.stage;
        if let Some(stage) = self.stage.as_mut().filter(|stage| **stage != wanted) {
            *stage = wanted;
            self.order(move |improviser| improviser.set_stage(wanted));
        }
        let mut exchange = self.exchange.lock().unwrap_or_else(PoisonError::into_inner);
        (exchange.delay_ms, exchange.blackout) = (situation.settings.delay_ms, situation.blackout);
        let (shot, trouble) = (exchange.shot.take(), exchange.trouble.take());
        let input_lag = std::mem::take(&mut exchange.reading.input_lag);
        let reading = Reading { is_fresh: shot.is_some(), input_lag, ..exchange.reading.clone() };
        drop(exchange);
        trouble.into_iter().for_each(|trouble| situation.notices.trouble(trouble));
        shot.into_iter().for_each(|shot| view.show(shot));
        Ok(reading)
    }

    /// Stops, and hands back the recorder.
    pub fn stop(self) -> Result<Option<Recorder>> {
        drop(self.orders);
        self.thread.join().map_err(|_| anyhow!("the live show failed"))?
    }
}

struct Runner {
    improviser: Improviser,
    exchange: Arc<Mutex<Exchange>>,
    recorder: Option<Recorder>,
    /// Sound that the picture is not to answer yet.
    delayed: VecDeque<[f32; 2]>,
    bar_phase: u8,
}

impl Runner {
    fn run(&mut self, blocks: &Receiver<Block>, orders: &Receiver<Order>) {
        let silence = vec![[0.0; 2]; (SILENCE_BLOCK * SAMPLE_RATE).as_secs() as usize];
        let mut silence_due = Instant::now();
        loop {
            select! {
                recv(orders) -> order => {
                    let Ok(order) = order else { return };
                    if let Err(unknown) = order(&mut self.improviser) {
                        self.exchange().trouble = Some(unknown.into());
                    }
                }
                recv(blocks) -> block => {
                    let Ok(block) = block else { return };
                    self.take(&block.samples, block.arrived);
                    silence_due = Instant::now() + STARVED_AFTER;
                }
                default(silence_due.saturating_duration_since(Instant::now())) => {
                    self.take(&silence, Instant::now());
                    silence_due = (silence_due + SILENCE_BLOCK).max(Instant::now() - STARVED_AFTER);
                }
            }
        }
    }

    fn exchange(&self) -> std::sync::MutexGuard<'_, Exchange> {
        self.exchange.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&mut self, samples: &[[f32; 2]], arrived: Instant) {
        let (delay_ms, blackout) = {
            let exchange = self.exchange();
            (exchange.delay_ms, exchange.blackout)
        };
        self.delayed.extend(samples);
        let due = self.delayed.len().saturating_sub((delay_ms * (SAMPLE_RATE / 1000)) as usize);
        let due: Vec<_> = self.delayed.drain(..due).collect();
        let is_stale = arrived.elapsed() > STALE_AFTER;
        if is_stale {
            self.improviser.skip(&due);
        } else {
            self.improviser.hear(&due, |pulse| self.bar_phase = pulse.bar_phase);
        }
        let shot = self.improviser.shot();
        // The recording takes the delayed sound, since its viewer has no delay to make up for.
        let trouble = self.recorder.as_mut().and_then(|it| it.take(&due, shot, blackout).err());

        let peak = samples.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        let fall = (-(samples.len() as f32) / SAMPLE_RATE as f32 / METER_FALL_SECONDS).exp();
        let mut exchange = self.exchange();
        exchange.shot = (!is_stale).then(|| shot.clone()).or(exchange.shot.take());
        exchange.trouble = trouble.or(exchange.trouble.take());
        exchange.reading = Reading {
            entry: Some(self.improviser.entry().clone()),
            level: peak.max(exchange.reading.level * fall),
            tempo: self
                .improviser
                .tempo()
                .filter(|_| self.improviser.is_tapped() || !self.improviser.is_silent()),
            bar_phase: f32::from(self.bar_phase) / 256.0,
            is_tapped: self.improviser.is_tapped(),
            is_recording: self.recorder.as_ref().is_some_and(Recorder::is_running),
            is_changing: self.improviser.is_changing(),
            input_lag: exchange.reading.input_lag.max(arrived.elapsed()),
            ..Reading::default()
        };
    }
}
