//! The map's files as people save and name them.

use serde_json::json;

use crate::desk::{Desk, TINY, frames_of, succeeds, unequal};
use crate::flights::{RIDE, RIDE_AS_GEOJSON, WORLD, fly};

const TOUR: &str = "[[stop]]\ncenter = [8, 46]\nzoom = 7\ncaption = \"\"\"\nZürich\n$(x) %s\"\"\"\n
[[stop]]\nplace = 'Bern'\nseconds = 1\neasing = 'linear'\ntime = 2026-06-21T12:00:00Z\n";
const STYLE: &str = r#"{ "version": 8,
"sources": { "it": { "type": "vector", "url": "gyrelight://world" } },
"layers": [{ "id": "é", "type": "line", "source": "it", "source-layer": "water", "paint": { "line-color": "cyan" } }] }"#;
const FILES: [(&str, &str); 4] =
    [("toml", TOUR), ("json", STYLE), ("gpx", RIDE), ("geojson", RIDE_AS_GEOJSON)];

/// Flies with one file of each kind, all of one name.
fn fly_files(desk: &Desk, stem: &str, save: impl Fn(&str) -> Vec<u8>) -> Vec<Vec<u8>> {
    FILES.iter().for_each(|(kind, text)| desk.write(format!("{stem}.{kind}"), save(text)));
    desk.write(format!("{stem}.pmtiles"), WORLD);
    let mut command = desk.command(&format!("map fly {TINY} --pixel-ratio 0.25 --fps 3 -o -"));
    let named = [("tiles", "pmtiles"), ("style", "json"), ("show", "gpx"), ("show", "geojson")];
    command.args(named.map(|(option, kind)| format!("--{option}={stem}.{kind}")));
    frames_of(&succeeds(command.arg("--").arg(format!("{stem}.toml"))).stdout)
}

#[test]
fn files_give_the_same_frames_however_they_are_saved_and_named() {
    let desk = Desk::new();
    let plain = fly_files(&desk, "plain", |text| text.into());
    assert!(plain.len() == 3 && plain[0] != plain[2]);
    let on_windows = |text: &str| format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', "\r\n"));
    let wide = |text: &str| on_windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(unequal(&fly_files(&desk, "-a b: 100%20 #1?", wide), &plain), [0; 0]);
    let marked = |text: &str| on_windows(text).into();
    assert_eq!(unequal(&fly_files(&desk, "file:東京 'رحلة' {a}", marked), &plain), [0; 0]);
}

#[test]
fn a_tours_words_and_times_may_be_spelled_in_other_ways() {
    let desk = Desk::new();
    desk.write("plain.toml", TOUR);
    let retyped = (TOUR.replace("center", "centre").replace("'Bern'", "' BERN, switzerland'"))
        .replace("'linear'", "'Linear'")
        .replace("2026-06-21T12:00:00Z", "'2026-06-21 14:00+02:00'");
    desk.write("retyped.TOML", retyped);
    let [plain, retyped] =
        ["plain.toml", "retyped.TOML"].map(|it| fly(&desk, &format!("{it} --fps 3")));
    assert_eq!(unequal(&retyped, &plain), [0; 0]);
}

#[test]
fn a_places_name_stays_text_in_a_files_name_and_in_the_terminal() {
    let desk = Desk::new();
    let dive = |place: &str| {
        let mut command = desk.command(&format!("map fly {TINY} --seconds 1 --fps 1 --place"));
        command.arg(place).output().expect("the program starts")
    };
    assert!(dive("'São/../Paulo'; ").status.success());
    assert_eq!(desk.names(), ["São-Paulo.mp4", "song.wav"]);
    let said = String::from_utf8(dive("No\u{1b}[2Jwhere").stderr).unwrap();
    assert!(said.contains("no place is named") && !said.contains('\u{1b}'), "{said}");
}

#[test]
fn force_spares_the_pictures_that_other_files_name() {
    let desk = Desk::new();
    let pictures = ["pin.png", "face.png", "bumps.png", "sprite.png", "0-0-0.png"];
    for name in pictures {
        image::RgbaImage::new(512, 512).save(desk.path(name)).unwrap();
    }
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    desk.write("model.bin", corners.map(f32::to_le_bytes).concat());
    let model = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "model.bin", "byteLength": 36 }], "images": [{ "uri": "bumps.png" }],
    });
    desk.write("model.gltf", model.to_string());
    let named =
        [("marker-image", "pin.png"), ("avatar-image", "face.png"), ("marker-model", "model.gltf")];
    let point = json!({ "type": "Point", "coordinates": [0, 0] });
    let features = named.map(
        |(key, name)| json!({ "type": "Feature", "geometry": point, "properties": { key: name } }),
    );
    desk.write(
        "things.json",
        json!({ "type": "FeatureCollection", "features": features }).to_string(),
    );
    let style = json!({
        "version": 8, "sprite": "sprite", "layers": [{ "id": "it", "type": "raster", "source": "it" }],
        "sources": { "it": { "type": "raster", "tiles": ["{z}-{x}-{y}.png"], "maxzoom": 0 } },
    });
    desk.write("style.json", style.to_string());
    desk.write("sprite.json", "{}");
    for command in ["still --zoom 1", "fly --place 1,2 --zoom 1 --at 0"] {
        for name in pictures {
            let options = format!("{TINY} --style style.json --show things.json -o {name} --force");
            desk.refuses(
                &mut desk.command(&format!("map {command} {options}")),
                "one of the inputs",
            );
        }
    }
}
