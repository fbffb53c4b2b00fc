//! The control panel. It only reads the state, and answers with commands.

mod gallery;
mod help;
mod icons;
mod sidebar;
pub mod theme;
mod timeline;
mod transport;

use std::time::{Duration, Instant};

use egui::{Align2, Area, Context, CursorIcon, Id, Margin, Order, Rect, RichText, Ui, pos2, vec2};
use gyrelight_show::Library;

use super::command::Command;
use super::notices::Notice;
use super::player::Deck;
use super::situation::Situation;
use super::source::{Reading, Source};
use super::thumbnails::Thumbnails;
use crate::window::Controls;
use timeline::Timeline;

const HIDE_AFTER: Duration = Duration::from_secs(3);
/// Under the pointer it stays for longer, since someone may be reading it.
const HIDE_UNDER_POINTER_AFTER: Duration = Duration::from_secs(20);
const FADE_SECONDS: f32 = 0.15;
const GAP: f32 = 12.0;
const SIDEBAR_WIDTH: f32 = 324.0;
/// In a sidebar that is at least this high, only the looks scroll.
const SHORTEST_FIXED_SIDEBAR: f32 = 520.0;
const TRANSPORT_HEIGHT: f32 = 160.0;
/// In a window with less room than this beside the sidebar, the transport goes under it.
const NARROWEST_TRANSPORT: f32 = 480.0;

/// Everything that the panel shows.
pub struct Sight<'a> {
    pub situation: &'a Situation,
    pub reading: &'a Reading,
    pub library: &'a Library,
    pub deck: Option<Deck<'a>>,
    plays_songs: bool,
    is_blacked_out: bool,
}

impl<'a> Sight<'a> {
    pub fn new(
        source: &'a dyn Source,
        situation: &'a Situation,
        reading: &'a Reading,
        is_blacked_out: bool,
    ) -> Self {
        let library = source.library().unwrap_or(&situation.studio.library);
        Self {
            situation,
            reading,
            library,
            deck: source.deck(),
            plays_songs: source.plays_songs(),
            is_blacked_out,
        }
    }
}

#[derive(Default)]
pub struct Panel {
    /// Opened by its key, it stays until it is closed.
    is_held: bool,
    hide_at: Option<Instant>,
    shows_help: bool,
    is_styled: bool,
    thumbnails: Thumbnails,
    timeline: Timeline,
}

impl Panel {
    pub fn is_open(&self) -> bool {
        self.is_held || self.hide_at.is_some_and(|at| Instant::now() < at)
    }

    pub fn toggle(&mut self) {
        (self.is_held, self.hide_at) = (!self.is_open(), None);
    }

    pub fn toggle_help(&mut self) {
        self.shows_help = !self.shows_help;
    }

    /// Closes the topmost thing, and says whether there was one.
    pub fn dismiss(&mut self) -> bool {
        if std::mem::take(&mut self.shows_help) {
            return true;
        }
        let was_open = self.is_open();
        (self.is_held, self.hide_at) = (false, None);
        was_open
    }

    pub fn show(
        &mut self,
        context: &Context,
        sight: &Sight,
        controls: &Controls,
        commands: &mut Vec<Command>,
    ) {
        if !std::mem::replace(&mut self.is_styled, true) {
            context.all_styles_mut(theme::apply);
        }
        // In full screen a nudged mouse must not put the panel before an audience.
        let is_stirred = context.input(|input| {
            input.pointer.delta().length() > 0.0 || input.pointer.any_down() || input.is_scrolling()
        });
        if is_stirred && !controls.is_fullscreen() {
            let wait =
                if context.is_pointer_over_egui() { HIDE_UNDER_POINTER_AFTER } else { HIDE_AFTER };
            self.hide_at = Some(Instant::now() + wait);
        }
        if !self.is_open() {
            context.set_cursor_icon(CursorIcon::None);
        }
        let opacity =
            context.animate_bool_with_time(Id::unique("panel"), self.is_open(), FADE_SECONDS);
        if opacity > 0.0 {
            self.lay_out(context, sight, controls, commands, opacity);
        }
        if self.shows_help {
            help::show(context, sight.plays_songs);
        }
        // Keys belong to the show, so no widget may keep them.
        context.memory_mut(|memory| memory.focused().map(|id| memory.surrender_focus(id)));
    }

    fn lay_out(
        &mut self,
        context: &Context,
        sight: &Sight,
        controls: &Controls,
        commands: &mut Vec<Command>,
        opacity: f32,
    ) {
        let room = context.content_rect().shrink(GAP);
        let mut side = room.with_min_x((room.right() - SIDEBAR_WIDTH).max(room.left()));
        if let Some(deck) = &sight.deck {
            let mut bottom = room.with_min_y(room.bottom() - TRANSPORT_HEIGHT);
            if side.left() - GAP - room.left() >= NARROWEST_TRANSPORT {
                bottom.max.x = side.left() - GAP;
            } else {
                side.max.y = bottom.top() - GAP;
            }
            card(context, "transport", bottom, opacity, |ui| {
                transport::show(ui, deck, sight.reading.seconds, commands);
                self.timeline.show(ui, deck, sight, commands);
            });
        }
        self.thumbnails.collect(context);
        card(context, "sidebar", side, opacity, |ui| {
            let scrolls_whole = side.height() < SHORTEST_FIXED_SIDEBAR;
            if !scrolls_whole {
                sidebar::show(ui, sight, controls, commands);
            }
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                if scrolls_whole {
                    sidebar::show(ui, sight, controls, commands);
                }
                gallery::show(ui, sight, &mut self.thumbnails, commands);
            });
        });
    }

    pub fn show_notices<'a>(&self, context: &Context, notices: impl Iterator<Item = &'a Notice>) {
        let notices: Vec<_> = notices.collect();
        if notices.is_empty() {
            return;
        }
        let area = Area::new(Id::unique("notices")).anchor(Align2::LEFT_TOP, vec2(GAP, GAP));
        area.interactable(false).fade_in(false).order(Order::Foreground).show(context, |ui| {
            ui.set_max_width(
                (context.content_rect().width() - SIDEBAR_WIDTH - 3.0 * GAP).clamp(200.0, 640.0),
            );
            for notice in notices {
                let colour = if notice.is_trouble { theme::WARNING } else { theme::TEXT };
                let frame = theme::card().inner_margin(Margin::symmetric(12, 8));
                frame.show(ui, |ui| ui.label(RichText::new(&notice.text).color(colour)));
            }
        });
    }
}

/// Fills `rect` with a dark card, unless the window has left it too little room to use.
fn card(context: &Context, name: &str, rect: Rect, opacity: f32, contents: impl FnOnce(&mut Ui)) {
    let frame = theme::card();
    let inside = rect.size() - frame.total_margin().sum();
    if inside.min_elem() < 100.0 {
        return;
    }
    let area = Area::new(Id::unique(name)).fixed_pos(pos2(rect.left(), rect.top()));
    area.constrain(false).fade_in(false).show(context, |ui| {
        ui.set_opacity(opacity);
        ui.set_clip_rect(rect);
        frame.show(ui, |ui| {
            ui.set_width(inside.x);
            ui.set_height(inside.y);
            contents(ui);
        });
    });
}
