//! `still`, `sheet` and `compare`, and the options that change what is drawn.

use std::collections::HashSet;

use image::{Rgba, RgbaImage, imageops};

use crate::desk::{Desk, TINY};

#[test]
fn a_sheets_frames_are_the_stills_at_their_times() {
    let desk = Desk::with_playlist("p.toml");
    let options = "song.wav --size 85x47 --playlist p.toml";
    desk.run(&format!("sheet {options} --frames 2 --columns 2 --from 2 --to 10 -o sheet.png"));
    desk.run(&format!("still {options} --at 8 -o still.png"));
    let (sheet, still) = (desk.picture("sheet.png"), desk.picture("still.png"));
    assert_eq!(still.dimensions(), (85, 47));
    assert!(imageops::crop_imm(&sheet, 97, 6, 85, 47).to_image() == still);
    let caption = imageops::crop_imm(&sheet, 97, 53, 85, 22).to_image();
    assert!(caption.pixels().any(|pixel| pixel[0] > 128));
}

#[test]
fn a_pinned_screen_shows_only_the_palette_files_colours() {
    let desk = Desk::new();
    let lines: String = (0..=255).map(|index| format!("{index} {} 7\r\n", index / 2)).collect();
    desk.write("Mine.MAP", format!("\u{feff}{lines}"));
    desk.run(&format!(
        "still song.wav --at 5 {TINY} --surface screen --palette Mine.MAP --classic -o a.png"
    ));
    let colours: HashSet<_> = desk.picture("a.png").pixels().map(|pixel| pixel.0).collect();
    assert!(colours.len() > 8);
    assert!(
        colours.iter().all(|&colour| colour == [colour[0], colour[0] / 2, 7, 255]),
        "{colours:?}"
    );
}

#[test]
fn each_option_that_adds_to_the_picture_changes_it() {
    let desk = Desk::new();
    desk.write("words.lrc", "[00:01.00]Hello\n[00:06.00]\n");
    RgbaImage::from_fn(32, 32, |x, y| Rgba([8 * x as u8, 255, 8 * y as u8, 255]))
        .save(desk.path("art.png"))
        .unwrap();
    let still = |options: &str| {
        desk.run(&format!("still song.wav --at 2.5 --size 256x144 --force -o a.png {options}"));
        desk.picture("a.png")
    };
    let plain = still("");
    for options in
        ["--title Song", "--logo art.png", "--lyrics words.lrc", "--cover art.png", "--seed 5"]
    {
        assert!(still(options) != plain, "{options}");
    }
    assert!(still("--title Song --no-titles") == plain);
}

#[test]
fn compare_shows_the_same_times_of_both_videos() {
    let desk = Desk::new();
    // Brightness tells the time. The videos differ in length and in rate.
    for (name, source) in [("a.mp4", "r=10:d=4"), ("b.mp4", "r=25:d=5")] {
        desk.ffmpeg(&format!(
            "-f lavfi -i color=s=64x36:{source},geq=lum=16+40*T:cb=128:cr=128 {name}"
        ));
    }
    desk.run("compare a.mp4 b.mp4 --frames 2 -o both.png");
    let sheet = desk.picture("both.png");
    for (y, seconds) in [(20, 1.0), (84, 3.0)] {
        for x in [30, 100] {
            let shown = f64::from(sheet.get_pixel(x, y)[1]) * 219.0 / 255.0 / 40.0;
            assert!((shown - seconds).abs() < 0.08, "{shown} s at {x}, {y}");
        }
    }
}

#[test]
fn compare_leaves_a_cell_blank_where_only_the_sound_goes_on() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=white:s=64x36:d=2 -f lavfi -i anullsrc=d=4 a.mp4");
    desk.run("compare a.mp4 a.mp4 --frames 2 -o both.png");
    let sheet = desk.picture("both.png");
    assert_eq!([20, 84].map(|y| sheet.get_pixel(30, y)[1] > 128), [true, false]);
}
