//! What lies over the map's window: the search box, what a click has found, help and notices.

use std::fmt::Display;

use egui::{Align2, Area, Context, Event, Id, Key, RichText, TextEdit, Ui, vec2};
use gyrelight_geo::{Camera, LonLat};
use gyrelight_map::Found;
use gyrelight_tiles::{Gazetteer, Place, parse_place};

use crate::live::notices::Notices;
use crate::live::panel::theme;

const GAP: f32 = 10.0;
const WIDTH: f32 = 260.0;
const MATCHES: usize = 6;
const MOST_FOUND: usize = 5;
const MOST_PROPERTIES: usize = 8;
/// The least zoom at which a typed longitude and latitude is shown.
const SPOT_ZOOM: f64 = 9.0;

const HELP: [(&str, &str); 9] = [
    ("Drag, arrows", "Move"),
    ("Wheel, pinch, + and -", "Zoom"),
    ("Right drag, Shift+arrows", "Turn and tilt"),
    ("N", "North up, no tilt"),
    ("Click", "Identify"),
    ("/", "Search"),
    ("T", "Add the view to the tour"),
    ("Drop a file", "Show GeoJSON or GPX"),
    ("F, Q", "Full screen, quit"),
];

pub enum Request {
    Fly(Camera),
    Visit(Place),
    AddStop,
}

#[derive(Default)]
pub struct Panel {
    query: String,
    matches: Vec<Place>,
    /// Decoded at the first search.
    gazetteer: Option<Gazetteer>,
    clicked: Option<LonLat>,
    found: Vec<Found>,
    shows_help: bool,
    notices: Notices,
    shows_notices: bool,
    is_styled: bool,
}

impl Panel {
    pub fn found(&self) -> &[Found] {
        &self.found
    }

    pub fn identify(&mut self, clicked: Option<LonLat>, found: Vec<Found>) {
        (self.clicked, self.found) = (clicked, found);
    }

    pub fn flash(&mut self, text: impl Display) {
        self.notices.flash(text);
        self.shows_notices = true;
    }

    pub fn trouble(&mut self, text: impl Display) {
        self.notices.trouble(text);
        self.shows_notices = true;
    }

    /// Whether something is up that must be drawn, or taken down, with no more input.
    pub fn shows_notices(&self) -> bool {
        self.shows_notices
    }

    /// Whether a key was pressed as a command rather than typed. Holding it down counts once.
    pub fn pressed(&self, context: &Context, key: Key) -> bool {
        let is_it = |event: &Event| fresh_key(event) == Some(key);
        !context.text_edit_focused()
            && context.input(|input| input.events.iter().any(is_it) && !input.modifiers.command)
    }

    pub fn show(&mut self, context: &Context, camera: Camera) -> Option<Request> {
        if !std::mem::replace(&mut self.is_styled, true) {
            context.all_styles_mut(theme::apply);
        }
        if self.pressed(context, Key::Escape) {
            (self.clicked, self.found, self.matches, self.shows_help) = Default::default();
        }
        self.shows_help ^=
            self.pressed(context, Key::H) || self.pressed(context, Key::Questionmark);
        let mut request = self.pressed(context, Key::T).then_some(Request::AddStop);
        card(context, Align2::LEFT_TOP, |ui| {
            ui.horizontal(|ui| {
                request = self.search_box(ui, camera).or(request.take());
                if ui.button("Add to tour").clicked() {
                    request = Some(Request::AddStop);
                }
                self.shows_help ^= ui.button("?").clicked();
            });
            let chosen =
                self.matches.iter().position(|place| ui.button(place.to_string()).clicked());
            if let Some(index) = chosen {
                request = Some(self.choose(index));
            }
            if self.shows_help {
                table(ui, 160.0, HELP);
            }
        });
        if self.clicked.is_some() || !self.found.is_empty() {
            card(context, Align2::RIGHT_TOP, |ui| self.describe(ui));
        }
        let notices: Vec<_> = self.notices.visible(false).collect();
        self.shows_notices = !notices.is_empty();
        if self.shows_notices {
            card(context, Align2::CENTER_BOTTOM, |ui| {
                ui.set_max_width((context.content_rect().width() - 6.0 * GAP).min(2.0 * WIDTH));
                for notice in notices {
                    ui.colored_label(
                        if notice.is_trouble { theme::WARNING } else { theme::TEXT },
                        &notice.text,
                    );
                }
            });
        }
        request
    }

    fn search_box(&mut self, ui: &mut Ui, camera: Camera) -> Option<Request> {
        let edit =
            TextEdit::singleline(&mut self.query).hint_text("A place, or LON,LAT").char_limit(100);
        let response = ui.add(edit.desired_width(0.7 * WIDTH).margin(vec2(8.0, 4.0)));
        // Focus comes after the box has run, so that the slash is not typed into it.
        if self.pressed(ui.ctx(), Key::Slash) {
            self.query.clear();
            response.request_focus();
        }
        if response.changed() {
            self.search();
        }
        if !response.lost_focus() || !ui.input(|input| input.key_pressed(Key::Enter)) {
            return None;
        }
        match parse_place(&self.query) {
            Ok(center) => {
                let camera = Camera { center, zoom: camera.zoom.max(SPOT_ZOOM), ..camera };
                return camera
                    .validate()
                    .map(|()| Request::Fly(camera))
                    .map_err(|error| self.trouble(error))
                    .ok();
            }
            Err(_) if !self.matches.is_empty() => return Some(self.choose(0)),
            Err(cause) => self.trouble(format!("no place is called {:?}; {cause}", self.query)),
        }
        None
    }

    fn search(&mut self) {
        if self.gazetteer.is_none() {
            self.gazetteer = Gazetteer::built_in().map_err(|error| self.trouble(error)).ok();
        }
        let gazetteer = self.gazetteer.iter().filter(|_| !self.query.trim().is_empty());
        self.matches =
            gazetteer.flat_map(|it| it.search(&self.query)).take(MATCHES).cloned().collect();
    }

    fn choose(&mut self, index: usize) -> Request {
        let place = std::mem::take(&mut self.matches).swap_remove(index);
        self.query = place.to_string();
        Request::Visit(place)
    }

    fn describe(&self, ui: &mut Ui) {
        ui.set_max_width(WIDTH);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        if let Some(LonLat { lon, lat }) = self.clicked {
            ui.weak(format!("{lon:.5},{lat:.5}"));
        }
        for found in self.found.iter().take(MOST_FOUND) {
            ui.label(theme::heading(&found.kind));
            if !found.name.is_empty() {
                ui.label(RichText::new(&found.name).heading());
            }
            // Tiles repeat each name in dozens of languages.
            let others = found.properties.iter().filter(|(key, _)| !key.starts_with("name"));
            table(
                ui,
                90.0,
                others.take(MOST_PROPERTIES).map(|(key, value)| (key, value.to_text())),
            );
        }
    }
}

/// The key that has gone down, unless this is one of its repeats.
pub fn fresh_key(event: &Event) -> Option<Key> {
    match event {
        Event::Key { key, pressed: true, repeat: false, .. } => Some(*key),
        _ => None,
    }
}

fn card(context: &Context, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let area = Area::new(Id::unique(corner)).anchor(corner, -GAP * corner.to_sign()).fade_in(false);
    area.show(context, |ui| theme::card().inner_margin(8).show(ui, contents));
}

fn table(
    ui: &mut Ui,
    key_width: f32,
    rows: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        for (key, value) in rows {
            ui.horizontal(|ui| {
                ui.scope(|ui| {
                    ui.set_width(key_width);
                    ui.weak(key.as_ref());
                });
                ui.label(value.as_ref());
            });
        }
    });
}
