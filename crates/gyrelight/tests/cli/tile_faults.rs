//! Whatever a tile server, the cache or an archive does, a flight has the right frames or ends with the cause.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use crate::desk::{Desk, TINY, succeeds, unequal};
use crate::flights::{WORLD, fly};
use crate::server::{Request, Server, reply, reply_in_range};

const TOUR: &str = "[[stop]]\ncenter = [9, 44]\nzoom = 1\n[[stop]]\nzoom = 5\nseconds = 2\n";

fn desk_with_tour() -> Desk {
    let desk = Desk::new();
    desk.write("tour.toml", TOUR);
    desk
}

fn options(server: &Server) -> String {
    format!("tour.toml --fps 5 --tiles {}/world.pmtiles?key=secret", server.url)
}

/// Serves the archive's header and metadata and the first tiles well, so that trouble comes in mid-flight.
fn failing_later(answer: fn(&Request) -> Option<Vec<u8>>) -> Server {
    Server::start(move |request| match request.number {
        0..5 => reply_in_range(request, WORLD, "1"),
        _ => answer(request),
    })
}

fn cut_short(request: &Request) -> Option<Vec<u8>> {
    reply_in_range(request, WORLD, "1").map(|whole| whole[..whole.len() - 9].to_vec())
}

#[test]
fn passing_trouble_and_a_damaged_cache_change_no_frame() {
    let desk = desk_with_tour();
    let expected = fly(&desk, "tour.toml --fps 5");
    let server = Server::start(|request| match request.number {
        0 | 9 => cut_short(request),
        3 => reply(429, "Retry-After: 1\r\n", b""),
        5 => reply(503, "", b""),
        7 => Some(Vec::new()),
        _ => reply_in_range(request, WORLD, "1"),
    });
    assert_eq!(unequal(&fly(&desk, &options(&server)), &expected), [0; 0]);
    assert!(server.paths().len() > 10);

    let entries: Vec<_> = desk.cache().join("tiles").read_dir().unwrap().flatten().collect();
    assert!(entries.len() > 3);
    for (index, entry) in entries.iter().enumerate() {
        let mut bytes = std::fs::read(entry.path()).unwrap();
        assert!(!format!("{entry:?}{}", bytes.escape_ascii()).contains("secret"));
        let middle = bytes.len() / 2;
        match index % 3 {
            0 => bytes.clear(),
            1 => bytes.truncate(middle),
            _ => bytes[middle] ^= 1,
        }
        std::fs::write(entry.path(), bytes).unwrap();
    }
    assert_eq!(unequal(&fly(&desk, &options(&server)), &expected), [0; 0]);
}

#[test]
fn lasting_trouble_ends_the_flight_with_its_cause_and_no_video() {
    let trickling = Server::streaming(|request, mut stream| {
        let whole = reply_in_range(request, WORLD, "1").unwrap_or_default();
        thread::spawn(move || {
            whole.chunks(200).try_for_each(|piece| {
                stream.write_all(piece).map(|()| thread::sleep(Duration::from_millis(500)))
            })
        });
    });
    let cases = [
        (failing_later(|_| None), 3, "did not answer within 3s, after 2 attempts"),
        (trickling, 3, "the server sent only"),
        (failing_later(cut_short), 60, "cut short, after 4 attempts"),
        (failing_later(|_| reply(429, "Retry-After: 1\r\n", b"")), 60, "429"),
        (failing_later(|_| reply(429, "Retry-After: 900\r\n", b"")), 60, "a wait of 900 s"),
        (failing_later(|_| reply(403, "", b"")), 60, "check the address's key"),
        (failing_later(|_| reply(200, "", WORLD)), 60, "ignores range requests"),
        (failing_later(|request| reply_in_range(request, WORLD, "2")), 60, "changed on the server"),
    ];
    thread::scope(|scope| {
        for (server, timeout, cause) in &cases {
            scope.spawn(move || {
                let (desk, options) = (desk_with_tour(), options(server));
                let line = format!("map fly {options} {TINY} --tile-timeout {timeout} -o out.mp4");
                desk.refuses(&mut desk.command(&line), cause);
            });
        }
    });
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_flight_that_waits_for_a_server() {
    let (desk, server) = (desk_with_tour(), failing_later(|_| None));
    let names = desk.names();
    let line = format!("map fly {} {TINY} --tile-timeout 600 -o out.mp4", options(&server));
    let mut child = desk.command(&line).stderr(std::process::Stdio::piped()).spawn().unwrap();
    while server.paths().len() <= 5 && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(20));
    }
    crate::desk::succeeds(&mut desk.program("kill", &format!("-s INT {}", child.id())));
    let output = child.wait_with_output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(log.contains("interrupted") && !log.contains("secret"), "{log}");
    assert_eq!((output.status.code(), desk.names()), (Some(130), names));
}

#[test]
fn a_damaged_archive_ends_the_flight_with_its_name_and_no_video() {
    let desk = desk_with_tour();
    // A download that sets the file's length first leaves zeros where it stopped.
    let unfinished = [&WORLD[..WORLD.len() / 8], &vec![0; WORLD.len() - WORLD.len() / 8]].concat();
    let database = [&b"SQLite format 3\0\x10\0\x01\x01\0\x40\x20\x20"[..], &[7; 5000]].concat();
    for (name, bytes, cause) in [
        ("cut.pmtiles", &WORLD[..WORLD.len() - 1], "cut.pmtiles: the archive is cut short"),
        ("zeros.pmtiles", &unfinished, "zeros.pmtiles: tile "),
        ("empty.pmtiles", &[], "empty.pmtiles: "),
        ("noise.mbtiles", &database, "noise.mbtiles: it is damaged"),
    ] {
        desk.write(name, bytes);
        let line = format!("map fly tour.toml --fps 5 {TINY} --tiles {name} -o out.mp4");
        desk.refuses(&mut desk.command(&line), cause);
    }
}

#[test]
fn a_slow_server_is_asked_for_several_tiles_at_once_even_from_one_core() {
    let (desk, most) = (Desk::new(), Arc::new(AtomicUsize::new(0)));
    let (open, noted) = (Arc::new(AtomicUsize::new(0)), most.clone());
    let server = Server::streaming(move |_, mut stream| {
        noted.fetch_max(open.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        let open = open.clone();
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(500));
            open.fetch_sub(1, Ordering::SeqCst);
            stream.write_all(&reply(204, "", b"").unwrap_or_default())
        });
    });
    let tiles = format!("--tiles {}/{{z}}/{{x}}/{{y}}.pbf", server.url);
    let mut still =
        desk.command(&format!("map still --size 1100x600 --zoom 10 {tiles} -o out.png"));
    succeeds(still.env("RAYON_NUM_THREADS", "1"));
    assert!((4..=8).contains(&most.load(Ordering::SeqCst)), "{most:?}");
}
