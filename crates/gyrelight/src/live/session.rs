//! A window's session: one source, and the panel, keys and remotes that command it.

mod choosing;
mod obeying;

use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::Receiver;
use gyrelight_gpu::Picture;
use gyrelight_media::Cancel;
use gyrelight_show::live::View;

use super::command::Command;
use super::panel::{Panel, Sight};
use super::situation::Situation;
use super::source::{Reading, Source};
use super::status::Status;
use super::watcher::Watcher;
use super::{SessionArgs, keys, remote};
use crate::window::{App, Controls, Shell};

/// Slow enough that no rate of key presses makes a strobe of it.
const BLACKOUT_SECONDS: f32 = 0.5;
/// A delay that is being dragged is saved once it has rested this long.
const SAVE_DELAY_AFTER: Duration = Duration::from_millis(500);

pub struct Session {
    source: Box<dyn Source>,
    situation: Situation,
    view: View,
    reading: Reading,
    panel: Panel,
    commands: Vec<Command>,
    remotes: Receiver<Result<Command>>,
    watcher: Watcher,
    status: Option<Status>,
    cancel: Cancel,
    is_blacked_out: bool,
    advanced: Instant,
    delay_changed: Option<Instant>,
    /// The look that Undo would let back in, and whether banning it changed any scene.
    just_banned: Option<(String, bool)>,
}

impl Session {
    pub(super) fn run(
        shell: Shell,
        start_source: impl FnOnce(&Situation) -> Result<Box<dyn Source>>,
        mut situation: Situation,
        args: &SessionArgs,
        cancel: &Cancel,
    ) -> Result<()> {
        let remotes = remote::start(&args.remote, &situation.settings)?;
        let start = |gpu: &_, controls: &mut Controls| {
            if let Some(number) =
                situation.settings.monitor.filter(|_| args.window.monitor.is_none())
            {
                // The projector of last time may not be plugged in today.
                controls.choose_monitor(&number.to_string()).ok();
                controls.set_fullscreen(controls.is_fullscreen());
            }
            situation.notices.flash("Move the mouse for the panel, or press ? for the keys");
            Ok(Self {
                source: start_source(&situation)?,
                watcher: Watcher::new(situation.studio.inputs().collect()),
                view: View::new(gpu).rehearsing(situation.stage),
                reading: Reading::default(),
                panel: Panel::default(),
                commands: Vec::new(),
                status: args.status.then(Status::default),
                cancel: cancel.clone(),
                is_blacked_out: false,
                advanced: Instant::now(),
                delay_changed: None,
                just_banned: None,
                situation,
                remotes,
            })
        };
        shell.run(&args.window, start, |mut session| {
            let saved = session.save_delay(Duration::ZERO);
            session.source.finish().and(saved)
        })
    }

    fn reload(&mut self) -> Result<()> {
        let before = self.situation.studio.clone();
        self.situation.reload()?;
        if let Err(error) = self.source.follow_rules(&self.situation) {
            self.situation.studio = before;
            return Err(error);
        }
        self.situation.notices.clear_trouble();
        self.situation.notices.tell("Reloaded the edited files");
        Ok(())
    }

    /// Says what has changed between the last reading and this one.
    fn remark_on(&mut self, reading: &Reading, controls: &Controls) {
        if reading.title != self.reading.title {
            controls.set_title(&format!("{} – Gyrelight", reading.title));
        }
        let (Some(before), Some(now)) = (&self.reading.connection, &reading.connection) else {
            return;
        };
        let notices = &mut self.situation.notices;
        if now.connected && now != before {
            notices.clear_trouble();
            notices.tell(format_args!("Using {}", now.device));
        } else if before.connected && !now.connected {
            notices.trouble(format_args!("lost {}; waiting for a sound device", now.device));
        }
    }
}

impl App for Session {
    fn advance(&mut self, controls: &mut Controls) -> Result<()> {
        if let Some(status) = &mut self.status {
            let sight =
                Sight::new(&*self.source, &self.situation, &self.reading, self.is_blacked_out);
            status.observe(&sight, controls, self.panel.is_open());
        }
        let local = std::mem::take(&mut self.commands).into_iter().map(Ok);
        let remote: Vec<_> = self.remotes.try_iter().take(self.remotes.len()).collect();
        let mut outcomes: Vec<_> =
            local.chain(remote).map(|command| self.obey(command?, controls)).collect();
        outcomes.push(self.save_delay(SAVE_DELAY_AFTER));
        outcomes.extend(self.watcher.has_changed().then(|| self.reload()));
        for error in outcomes.into_iter().filter_map(Result::err) {
            self.situation.notices.trouble(error);
        }
        if self.cancel.is_cancelled() || self.source.is_over() && !self.panel.is_open() {
            controls.close();
            return Ok(());
        }

        let step = std::mem::replace(&mut self.advanced, Instant::now()).elapsed().as_secs_f32()
            / BLACKOUT_SECONDS;
        let step = if self.is_blacked_out { step } else { -step };
        self.situation.blackout = (self.situation.blackout + step).clamp(0.0, 1.0);
        self.view.blackout = self.situation.blackout;
        self.situation.fit(controls.size());
        let reading = self.source.advance(&mut self.view, &mut self.situation)?;
        self.remark_on(&reading, controls);
        self.reading = reading;
        Ok(())
    }

    fn interface(&mut self, context: &egui::Context, controls: &mut Controls) {
        context.input(|input| {
            self.commands.extend(input.events.iter().filter_map(keys::command));
            let dropped: Vec<_> =
                input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect();
            self.commands.extend((!dropped.is_empty()).then_some(Command::Open(dropped)));
        });
        let sight = Sight::new(&*self.source, &self.situation, &self.reading, self.is_blacked_out);
        self.panel.show(context, &sight, controls, &mut self.commands);
        let before_audience =
            controls.is_fullscreen() || self.is_blacked_out && !self.panel.is_open();
        self.panel.show_notices(context, self.situation.notices.visible(before_audience));
    }

    fn is_still(&self) -> bool {
        self.reading.is_still && self.view.blackout == f32::from(self.is_blacked_out)
    }

    fn picture(&mut self) -> (&mut dyn Picture, f64) {
        (&mut self.view, self.reading.seconds)
    }
}
