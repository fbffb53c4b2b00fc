//! `map view`, in a real window, under a real pointer and keys.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

use crate::desk::{Desk, TINY};
use crate::flights::WORLD;
use crate::rig::{Rig, until};
use crate::server::{Server, reply_in_range};

fn number(status: &Value, pointer: &str) -> f64 {
    status.pointer(pointer).and_then(Value::as_f64).unwrap_or(f64::NAN)
}

#[test]
fn the_window_is_steered_searched_and_left_to_rest() -> Result<()> {
    let (rig, desk) = (Rig::start("480x320")?, Desk::new());
    desk.write(
        "well.geojson",
        r#"{ "type": "Feature", "properties": { "name": "Well", "marker-color": "lime" },
             "geometry": { "type": "Point", "coordinates": [20, 10] } }"#,
    );
    let options = "--size 480x320 --center 20,10 --zoom 3 --zoom-range 2,4 --show well.geojson";
    let window =
        rig.open(desk.command(&format!("map view {options}")).env("WINIT_X11_SCALE_FACTOR", "1"))?;
    let act = |input: &str, holds: &dyn Fn(&Value) -> bool| {
        rig.xdotool(input)?;
        window.wait(&format!("the effect of {input}"), |status| {
            status["still"] == true && holds(status)
        })
    };
    window.wait("the map", |status| status["still"] == true)?;
    rig.xdotool("search --name Gyrelight windowfocus --sync")?;
    until("the marker", || (rig.screenshot().ok()?[160 * 480 + 240] == [0, 255, 0]).then_some(()))?;
    act("mousemove 240 160 sleep 0.2 click 1", &|status| status["found"][0]["name"] == "Well")?;

    // Two seconds with no frame, which a window that only slows down would never reach.
    until("the window to rest", || {
        let before = window.wait("rest", |status| status["idle"] == true).ok()?;
        thread::sleep(Duration::from_secs(2));
        (window.wait("a status", |_| true).ok()?["frames"] == before["frames"]).then_some(())
    })?;

    // The wheel zooms at the pointer, which is east of the middle, and stops at the range's end.
    let zoomed = act("key Escape mousemove 400 160 sleep 0.2 click --repeat 6 4", &|status| {
        status["zoom"] == 4.0
    })?;
    let lon = number(&zoomed, "/center/0");
    assert!((25.0..30.0).contains(&lon), "{zoomed}");

    let drag = |button, to| {
        rig.xdotool(&format!("mousemove 240 200 sleep 0.2 mousedown {button}"))?;
        let frames = number(&window.wait("a status", |_| true)?, "/frames");
        window.wait("the press", |status| number(status, "/frames") > frames + 1.0)?;
        rig.xdotool(&format!("mousemove {to}"))
    };
    drag(1, "340 200")?;
    window.wait("the drag", |status| number(status, "/center/0") < lon - 3.0)?;
    rig.xdotool("mouseup 1")?;
    drag(3, "340 100")?;
    window.wait("the turn", |status| {
        number(status, "/bearing") > 25.0 && number(status, "/pitch") > 25.0
    })?;
    act("mouseup 3 key n", &|status| {
        number(status, "/bearing").abs() + number(status, "/pitch") < 0.01
    })?;
    act("key shift+Up", &|status| number(status, "/pitch") > 9.0)?;

    let frames = number(&act("key slash", &|_| true)?, "/frames");
    window.wait("the search box", |status| number(status, "/frames") > frames + 1.0)?;
    rig.xdotool("type tokyo")?;
    let tokyo = act("key Return", &|status| (number(status, "/center/0") - 139.7).abs() < 0.2)?;
    assert_eq!(tokyo["zoom"], 4.0);
    assert!(!desk.path("tour.toml").exists(), "typing a T added a stop");

    rig.xdotool("key t")?;
    until("the tour", || desk.path("tour.toml").exists().then_some(()))?;
    assert!(desk.text("tour.toml").contains("center = [139."));
    assert_eq!(window.close()?, "");
    desk.run(&format!(
        "map fly tour.toml --seconds 1 --at 0 {TINY} --show well.geojson -o out.png"
    ));
    Ok(())
}

#[test]
fn the_window_is_steered_and_closed_while_its_server_keeps_it_waiting() -> Result<()> {
    let (rig, desk, is_held) =
        (Rig::start("320x240")?, Desk::new(), Arc::new(AtomicBool::new(false)));
    // The server says when it holds a request: one that came just before the hold may be the one.
    let is_waiting = Arc::new(AtomicBool::new(false));
    let (held, waiting) = (is_held.clone(), is_waiting.clone());
    let server = Server::start(move |request| {
        while held.load(Ordering::SeqCst) {
            waiting.store(true, Ordering::SeqCst);
            thread::sleep(Duration::from_millis(20));
        }
        waiting.store(false, Ordering::SeqCst);
        reply_in_range(request, WORLD, "1")
    });
    let tiles = format!("--tiles {}/world.pmtiles --tile-timeout 600", server.url);
    let window = rig.open(
        &mut desk.command(&format!("map view --size 320x240 --center 20,10 --zoom 1.25 {tiles}")),
    )?;
    window.wait("the map", |status| status["still"] == true)?;
    rig.xdotool("search --name Gyrelight windowfocus --sync")?;
    let zoom_in = |to: f64| {
        is_held.store(true, Ordering::SeqCst);
        rig.xdotool("key plus plus")?;
        until("a request", || is_waiting.load(Ordering::SeqCst).then_some(()))?;
        // A press stops a glide, so the click waits for its end.
        window.wait("the glide", |status| number(status, "/zoom") > to - 1.005)?;
        rig.xdotool("mousemove 160 120 sleep 0.2 click 1 key plus plus")?;
        window.wait("the zoom", |status| {
            status["still"] == false && number(status, "/zoom") > to - 0.01
        })
    };
    zoom_in(3.25)?;
    is_held.store(false, Ordering::SeqCst);
    window.wait("the tiles", |status| status["still"] == true)?;
    zoom_in(5.25)?;
    assert_eq!(window.close()?, "");
    Ok(())
}
