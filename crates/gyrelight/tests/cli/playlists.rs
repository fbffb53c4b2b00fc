//! Playlists are saved, reused and rerolled, and an edit is never lost.

use crate::desk::{Desk, TINY};

fn render(options: &str) -> String {
    format!("render song.wav {TINY} --classic --fps 1 {options}")
}

#[test]
fn the_saved_playlist_gives_the_same_video_again() {
    let desk = Desk::new();
    desk.run(&render("--seed 7 -o first.y4m"));
    let first = std::fs::read(desk.path("first.y4m")).unwrap();
    assert!(desk.run(&render("--playlist first.playlist.toml -o -")).stdout == first);
    assert!(desk.run(&render("--seed 8 -o -")).stdout != first);
    assert_eq!(desk.names(), ["first.playlist.toml", "first.y4m", "song.wav"]);
}

#[test]
fn force_replaces_a_generated_playlist_but_not_an_edited_one() {
    let desk = Desk::new();
    desk.run(&render("--seed 1"));
    let generated = desk.text("song.playlist.toml");
    desk.run(&render("--seed 2 --force"));
    assert_ne!(desk.text("song.playlist.toml"), generated);

    let edited = generated + "# I like this one\n";
    desk.write("song.playlist.toml", &edited);
    desk.refuses(&mut desk.command(&render("--force")), "has been edited");
    desk.run(&render("--force --reuse-playlist"));
    assert_eq!(desk.text("song.playlist.toml"), edited);
}

#[test]
fn a_playlist_kept_elsewhere_can_be_edited_and_rendered_again() {
    let desk = Desk::with_playlist("mine.toml");
    desk.run(&render("--playlist mine.toml"));
    desk.write("mine.toml", desk.text("mine.toml").replace("tunnel", "ring"));
    desk.run(&render("--playlist mine.toml --force"));
    assert!(desk.text("song.playlist.toml").contains("\"ring\""));
}

#[test]
fn a_reroll_changes_one_scene_in_place_and_only_if_the_render_succeeds() {
    let desk = Desk::with_playlist("song.playlist.toml");
    let before = desk.text("song.playlist.toml");
    desk.refuses(&mut desk.command(&render("--reroll 5")), "from 1 to 4");
    desk.refuses(&mut desk.command(&render("--reroll 3 --encoder abacus")), "abacus");
    assert_eq!(desk.text("song.playlist.toml"), before);

    desk.run(&render("--reroll 0:08"));
    let after = desk.text("song.playlist.toml");
    let same: Vec<_> =
        before.split("[[scene]]").zip(after.split("[[scene]]")).map(|(a, b)| a == b).collect();
    assert_eq!(same, [true, true, true, false, true], "{after}");
}

#[test]
fn force_spares_the_cover_that_a_playlist_remembers() {
    let desk = Desk::new();
    image::RgbaImage::new(8, 8).save(desk.path("cover.png")).unwrap();
    desk.run(&render("--cover cover.png"));
    let still = format!("still song.wav {TINY} --reuse-playlist --at 1 -o cover.png --force");
    desk.refuses(&mut desk.command(&still), "one of the inputs");
}
