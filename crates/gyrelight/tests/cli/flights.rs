//! `map fly`: its guarantees, and what it says to wrong input.

use std::time::Duration;

use crate::desk::{Desk, TINY, difference, frames_of, unequal};
use crate::server::{Server, reply_in_range};

pub const WORLD: &[u8] = include_bytes!("../../../tiles/assets/world.pmtiles");
pub const RIDE: &str = r#"<gpx><trk><name>Ride</name><trkseg>
<trkpt lat="46.00" lon="8.00"><ele>500</ele></trkpt>
<trkpt lat="46.01" lon="8.00"><ele>600</ele></trkpt>
<trkpt lat="46.01" lon="8.02"><ele>550</ele></trkpt>
</trkseg></trk></gpx>"#;
pub const RIDE_AS_GEOJSON: &str = r#"{ "type": "Feature", "properties": { "name": "Ride" }, "geometry":
{ "type": "LineString", "coordinates": [[8, 46, 500], [8, 46.01, 600], [8.02, 46.01, 550]] } }"#;
const DESCENT: &str = "[[stop]]\ncenter = [9, 44]\nzoom = 5.7\npitch = 58\ncaption = 'Down'\n
[[stop]]\nzoom = 7.8\nseconds = 4\neasing = 'linear'\n";

pub fn fly(desk: &Desk, options: &str) -> Vec<Vec<u8>> {
    frames_of(&desk.run(&format!("map fly {TINY} --pixel-ratio 0.25 -o - {options}")).stdout)
}

#[test]
fn a_tour_gives_the_same_frames_cold_warm_and_behind_a_slow_server() {
    let desk = Desk::new();
    desk.write("tour.toml", DESCENT.replace("5.7", "3"));
    desk.write("world.pmtiles", WORLD);
    let server = Server::start(|request| {
        std::thread::sleep(Duration::from_millis(request.number as u64 * 37 % 60));
        reply_in_range(request, WORLD, "1")
    });
    let local = fly(&desk, "tour.toml --fps 10 --tiles world.pmtiles");
    assert!(local.len() == 40 && difference(&local[0], &local[39]) > 1.0);
    let mut requests = Vec::new();
    for _ in ["cold", "warm"] {
        let served =
            fly(&desk, &format!("tour.toml --fps 10 --tiles {}/world.pmtiles", server.url));
        assert_eq!(unequal(&served, &local), [0; 0]);
        requests.push(server.paths().len());
    }
    assert!(requests[1] - requests[0] < requests[0] / 2, "{requests:?}");
}

#[test]
fn no_frame_of_the_unroll_changes_three_times_as_much_as_its_neighbours() {
    let desk = Desk::new();
    desk.write("descent.toml", DESCENT.replace("caption", "#"));
    let planet = "[[stop]]\nzoom = 0\ntransition = 0\n[[stop]]\ntransition = 1\ncenter = [40, 0]\n";
    desk.write("planet.toml", format!("{planet}seconds = 4\neasing = 'linear'"));
    for tour in ["descent.toml", "planet.toml"] {
        let frames = fly(&desk, &format!("{tour} --fps 30"));
        let changes: Vec<_> =
            frames.windows(2).map(|pair| difference(&pair[0], &pair[1])).collect();
        for (index, window) in changes.windows(9).enumerate() {
            let mut neighbours = [&window[..4], &window[5..]].concat();
            neighbours.sort_by(f64::total_cmp);
            let median = neighbours[3].midpoint(neighbours[4]);
            assert!(median > 0.0 && window[4] <= 3.0 * median, "{tour} at {index}: {window:?}");
        }
    }
}

#[test]
fn a_track_is_filmed_with_a_warning_whatever_its_format() {
    let desk = Desk::new();
    desk.write("ride.GPX", format!("\u{feff}{}", RIDE.replace('\n', "\r\n")));
    desk.write("ride.geojson", RIDE_AS_GEOJSON);
    let [gpx, geojson] =
        ["ride.GPX", "ride.geojson"].map(|it| fly(&desk, &format!("{it} --fps 1 --seconds 20")));
    assert_eq!((gpx.len(), unequal(&gpx, &geojson)), (20, vec![]));

    // With no map under it and no words at this height, what is drawn is the rider and the route.
    desk.write("bare.json", r#"{ "version": 8, "layers": [] }"#);
    let inked = [2, 9, 20].map(|at| {
        let options = "--style bare.json --projection flat --size 480x270 --seconds 20 --force";
        let said = desk.run(&format!("map fly ride.GPX {options} --at {at} -o frame.png")).stderr;
        assert!(String::from_utf8_lossy(&said).contains("--tiles openfreemap"));
        let picture = desk.picture("frame.png");
        picture
            .enumerate_pixels()
            .filter(|(_, y, pixel)| (50..200).contains(y) && pixel[3] > 128)
            .count()
    });
    assert!(2 * inked[0] < inked[1] && inked[1] < inked[2], "{inked:?}");
}

#[test]
fn shown_areas_are_not_taken_for_streets() {
    let desk = Desk::new();
    let ring = "[[-109, 37], [-102, 37], [-102, 41], [-109, 41], [-109, 37]]";
    desk.write("state.geojson", format!(r#"{{ "type": "Polygon", "coordinates": [{ring}] }}"#));
    let options = "--place Denver --show state.geojson --seconds 1 --at 1 -o out.png";
    let said = desk.run(&format!("map fly {TINY} {options}")).stderr;
    assert!(String::from_utf8_lossy(&said).contains("no street detail"));
}

#[test]
fn names_keep_clear_of_the_rider_during_the_dive() {
    let desk = Desk::new();
    desk.write("ride.gpx", RIDE);
    let [on_the_start, beside_it] = [0, 5].map(|ems| {
        let style = serde_json::json!({
            "version": 8,
            "sources": { "town": { "type": "geojson", "data": { "type": "Point", "coordinates": [8, 46] } } },
            "layers": [{
                "id": "name", "type": "symbol", "source": "town", "paint": { "text-color": "lime" },
                "layout": { "text-field": "HHHHHH", "text-offset": [ems, 0] },
            }],
        });
        desk.write("town.json", style.to_string());
        let options = "--style town.json --size 480x270 --seconds 20 --at 3 --force";
        desk.run(&format!("map fly ride.gpx {options} -o frame.png"));
        let picture = desk.picture("frame.png");
        picture.pixels().any(|pixel| pixel[1] > 200 && pixel[0] < 60 && pixel[2] < 60)
    });
    assert!(beside_it && !on_the_start);
}

#[test]
fn a_song_lies_under_a_flight_and_leaves_its_length_alone() {
    let desk = Desk::new();
    desk.write("tour.toml", DESCENT);
    let options = "tour.toml --music song.wav --dance --seconds 3.3 --fps 10";
    assert_eq!(fly(&desk, options).len(), 33);
    desk.run(&format!("map fly {TINY} {options} -o out.mp4"));
    let sound = desk.ffmpeg("-i out.mp4 -map 0:a -ac 1 -f s8 -").stdout;
    assert!(sound.len().abs_diff(158_400) < 2048 && sound.iter().any(|it| it.cast_signed() > 20));
}

#[test]
fn wrong_input_is_named_and_leaves_no_video() {
    let desk = Desk::new();
    let refuses = |options: &str, cause| {
        desk.refuses(&mut desk.command(&format!("map fly {TINY} -o out.mp4 {options}")), cause);
    };
    let feature =
        |line| format!(r#"{{ "geometry": {{ "type": "LineString", "coordinates": {line} }} }}"#);
    let features =
        [feature("[[0, 0], [1, 1]]"), feature("[[35.7, 139.7], [35.8, 139.8]]")].join(",");
    let swapped = format!(r#"{{ "type": "FeatureCollection", "features": [{features}] }}"#);
    for (name, text, cause) in [
        ("a.toml", "[[stop]]\n\nzom = 3", "line 3"),
        ("a.toml", "[[stop]]\nzoom = 3\npitch = 99", "a.toml: line 3: the pitch is 99"),
        ("a.toml", "[[stop]]\ncenter = [35.7, 139.7]", "did you mean 139.7,35.7"),
        (
            "a.toml",
            "[[stop]]\nplace = 'Lisbom'",
            "line 2: no place is named \"Lisbom\"; did you mean \"Lisbon",
        ),
        (
            "a.toml",
            "[[stop]]\neasing = 'liner'",
            "line 2: there is no easing named \"liner\"; use one of",
        ),
        ("a.toml", "[[stop]]\ntime = 2026-06-21T18:30:00", "line 2: write a date"),
        ("a.toml", "[[stop]]\norbit = 90", "line 2: an orbit"),
        ("a.toml", "[[stop]]\nhold = nan", "line 2: the hold is NaN"),
        ("a.toml", "[[stop]]", "takes no time"),
        ("a.toml", "version = 2", "line 1: the version is 2"),
        (
            "a.gpx",
            &RIDE.replace("\"46.00\"", "\"139.7\""),
            "line 2: lat is 139.7, but must be from -90 to 90; lat and lon may be swapped",
        ),
        ("a.gpx", &RIDE.replace("600", "high"), "line 3: <ele> is \"high\""),
        ("a.gpx", &RIDE.replace("</trkseg></trk></gpx>", ""), "line 5: the file is cut short"),
        ("a.gpx", "<gpx><wpt lat='1' lon='2'/></gpx>", "no track or route"),
        ("a.gpx", "<kml/>", "not <gpx>"),
        ("a.geojson", &swapped, "feature 2: the latitude in [35.7,139.7] is past 90"),
        ("a.geojson", "{\n\"type\": }", "line 2"),
        ("a.geojson", &feature("[[1, 1], [1, 1]]"), "one spot"),
        ("a.kml", "", "ends in .toml"),
    ] {
        desk.write(name, text);
        refuses(name, cause);
    }
    refuses("--place 35.7,139.7", "did you mean 139.7,35.7");
    refuses("--place 35.7", "write longitude and latitude");
    refuses("--place 25deMayoo", "did you mean \"25 de Mayo");
    refuses("--place 1,2 --seconds 0", "must be from 0.1");
    refuses("--place 1,2 --at 3", ".png");
    desk.write("out.mp4", "mine");
    refuses("--place 1,2", "--force");
}
