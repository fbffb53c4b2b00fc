//! What the map's window does with clicks, dropped files and the panel's requests.

use std::path::PathBuf;

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender};
use egui::Event;
use gyrelight_map::things::GeoJson;
use gyrelight_map::{Camera, MapWidget, Size, TileError};
use gyrelight_tiles::Place;

use super::panel::{Panel, Request, fresh_key};
use super::tour;
use crate::map::scout::Scout;
use crate::map::shown;

pub struct Viewer {
    pub widget: MapWidget,
    pub panel: Panel,
    tour: PathBuf,
    /// Dropped files are read on other threads, so that a large one does not freeze the map.
    read_files: (Sender<Result<GeoJson>>, Receiver<Result<GeoJson>>),
    /// The closest view of the place that was searched for, once the tiles have been asked.
    scouted: Option<Receiver<Result<Camera, TileError>>>,
}

impl Viewer {
    pub fn new(widget: MapWidget, tour: PathBuf) -> Self {
        Self {
            widget,
            panel: Panel::default(),
            tour,
            read_files: crossbeam_channel::unbounded(),
            scouted: None,
        }
    }

    /// Takes in the files that have been read, the view that has been scouted and the basemap's warnings.
    pub fn take_news(&mut self) {
        let map = &mut self.widget.map;
        for file in self.read_files.1.try_iter() {
            match file {
                Ok(layer) => {
                    map.steering.fly_to(map.steering.framing(layer.bounds));
                    map.add(layer);
                }
                Err(error) => self.panel.trouble(error),
            }
        }
        match self.scouted.as_ref().and_then(|scouted| scouted.try_recv().ok()) {
            Some(Ok(camera)) => map.steering.fly_to(camera),
            Some(Err(error)) => self.panel.trouble(error),
            None => {}
        }
        map.map()
            .basemap()
            .take_warnings()
            .into_iter()
            .for_each(|warning| self.panel.trouble(warning));
    }

    pub fn lay_out(&mut self, context: &egui::Context) {
        let response = context.root_ui(|ui| self.widget.interact(ui));
        let map = &mut self.widget.map;
        if let Some(pixel) = MapWidget::clicked_pixel(&response) {
            self.panel.identify(map.steering.view().unproject(pixel), map.identify(pixel));
        }
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            self.panel.flash(format_args!("Reading {}", file.path().display()));
            let sender = self.read_files.0.clone();
            std::thread::spawn(move || sender.send(shown::read(file.path())).ok());
        }
        // A slow server's answer must not take the camera from someone who has moved on.
        let is_input = |event: &Event| {
            let is_gesture = matches!(event, Event::MouseWheel { .. } | Event::Zoom(_));
            is_gesture || fresh_key(event).is_some()
        };
        if response.dragged() || context.input(|input| input.events.iter().any(is_input)) {
            self.scouted = None;
        }
        match self.panel.show(context, map.steering.camera()) {
            Some(Request::Fly(camera)) => map.steering.fly_to(camera),
            Some(Request::Visit(place)) => self.visit(place),
            Some(Request::AddStop) => match tour::add_stop(&self.tour, map.steering.camera()) {
                Ok(count) => {
                    self.panel.flash(format_args!("Added stop {count} to {}", self.tour.display()))
                }
                Err(error) => self.panel.trouble(error),
            },
            None => {}
        }
    }

    /// Sets off at once, while another thread asks the tiles where the place is and how close they go.
    fn visit(&mut self, place: Place) {
        let map = &mut self.widget.map;
        let (from, size) = (map.steering.camera(), map.steering.view().size().as_uvec2());
        let as_turned = move |to: Camera| Camera { center: to.center, zoom: to.zoom, ..from };
        let scout = Scout::new(map.map(), Size::new(size.x, size.y));
        map.steering.fly_to(as_turned(scout.without_streets(place.camera())));
        let (sender, scouted) = crossbeam_channel::bounded(1);
        std::thread::spawn(move || sender.send(scout.closest_view(&place).map(as_turned)).ok());
        self.scouted = Some(scouted);
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::sync::Arc;

    use egui::Key;
    use gyrelight_map::{Basemap, BasemapOptions, Gpu, Map};
    use gyrelight_tiles::Gazetteer;

    use super::*;

    #[derive(Debug)]
    struct Dropped(PathBuf);

    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &Path {
            &self.0
        }

        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }

    #[test]
    fn a_dropped_track_is_shown_and_flown_to() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("Walk.GPX");
        let points = r#"<trkpt lat="46" lon="7"/><trkpt lat="46.02" lon="7.04"/>"#;
        std::fs::write(&path, format!("<gpx><trk><trkseg>{points}</trkseg></trk></gpx>"))?;
        let widget = MapWidget::new(&Gpu::headless()?, Map::built_in()?, Camera::default());
        let mut viewer = Viewer::new(widget, folder.path().join("tour.toml"));

        let context = egui::Context::default();
        crate::window::set_fonts(&context);
        let input =
            egui::RawInput { dropped_files: vec![Arc::new(Dropped(path))], ..Default::default() };
        context.run_pass(input, |context| viewer.lay_out(context)).textures_delta.clear();
        let read = viewer.read_files.1.recv_timeout(std::time::Duration::from_secs(60))?;
        viewer.read_files.0.send(read).ok();
        viewer.take_news();
        viewer.widget.map.advance(10.0);

        let camera = viewer.widget.map.steering.camera();
        assert_eq!(viewer.widget.map.things().routes.len(), 1);
        assert!((camera.center.lon - 7.02).abs() < 1e-6 && camera.zoom > 12.0, "{camera:?}");
        Ok(())
    }

    fn press(viewer: &mut Viewer, context: &egui::Context, key: Key) {
        let modifiers = egui::Modifiers::NONE;
        let event = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        let input = egui::RawInput { events: vec![event], ..Default::default() };
        context.run_pass(input, |context| viewer.lay_out(context)).textures_delta.clear();
    }

    #[test]
    fn a_held_key_adds_one_stop() -> Result<()> {
        let (folder, context) = (tempfile::tempdir()?, egui::Context::default());
        let widget = MapWidget::new(&Gpu::headless()?, Map::built_in()?, Camera::default());
        let mut viewer = Viewer::new(widget, folder.path().join("tour.toml"));
        crate::window::set_fonts(&context);
        (0..3).for_each(|_| press(&mut viewer, &context, Key::T));
        assert_eq!(std::fs::read_to_string(&viewer.tour)?.matches("[[stop]]").count(), 1);
        Ok(())
    }

    #[test]
    fn a_search_goes_as_close_as_the_tiles_do_unless_the_user_takes_over() -> Result<()> {
        let (folder, context) = (tempfile::tempdir()?, egui::Context::default());
        crate::window::set_fonts(&context);
        // The street tile that holds Lisbon's middle, with one empty layer.
        let lisbon = Gazetteer::built_in()?.find("Lisbon")?.clone();
        let at = (lisbon.center.to_world() * 16_384.0).as_uvec2();
        let tile = folder.path().join(format!("14-{}-{}.pbf", at.x, at.y));
        std::fs::write(tile, b"\x1a\x05\x0a\x01a\x78\x02")?;
        let streets = format!("{}/{{z}}-{{x}}-{{y}}.pbf", folder.path().display());

        let gpu = Gpu::headless()?;
        for (tiles, key, zooms) in [
            (None, None, 7.0..9.0),
            (Some(&streets), None, 14.9..15.1),
            (Some(&streets), Some(Key::Escape), 7.0..9.0),
        ] {
            let options = BasemapOptions { tiles: tiles.cloned(), ..Default::default() };
            let map = Map::new(Basemap::open(&options)?.into(), Default::default())?;
            let widget = MapWidget::new(&gpu, map, Camera::default());
            let mut viewer = Viewer::new(widget, PathBuf::new());
            viewer.visit(lisbon.clone());
            while viewer.scouted.as_ref().is_some_and(Receiver::is_empty) {
                std::thread::yield_now();
            }
            key.into_iter().for_each(|key| press(&mut viewer, &context, key));
            viewer.take_news();
            viewer.widget.map.advance(10.0);
            let camera = viewer.widget.map.steering.camera();
            assert!(zooms.contains(&camera.zoom) && camera.center.lon < -9.0, "{camera:?}");
        }
        Ok(())
    }
}
