//! What frames cost: by size, surface and look, to an encoder, and a second time.

use std::fs;

use anyhow::Result;
use gyrelight_gpu::Size;

use super::{Row, Suite, floors};
use crate::bench::cost::Cost;
use crate::programs::{Run, entries, text};

pub(super) const FULL_HD: Size = Size::new(1920, 1080);
pub(super) const SIZES: [Size; 4] =
    [Size::new(640, 360), FULL_HD, Size::new(1080, 1920), Size::new(3840, 2160)];
/// Past the titles and the intro.
const FROM_SECONDS: f64 = 60.0;

/// The command for a run of frames, without its output.
fn render(song: &str, size: Size, frames: u32) -> String {
    let to = FROM_SECONDS + f64::from(frames) / 60.0;
    format!("render {song} --force --size {size} --from {FROM_SECONDS} --to {to}")
}

impl Suite<'_> {
    /// As many frames as have the pixels of a run at 1080p, within reason.
    pub(super) fn frames_at(&self, size: Size) -> u32 {
        let pixels = |size: Size| f64::from(size.width * size.height);
        (f64::from(self.frames) * (pixels(FULL_HD) / pixels(size)).clamp(0.5, 3.0)) as u32
    }

    pub(super) fn read_back(&self, name: String, command: &str, frames: u32) -> Result<Row> {
        Ok(Row { frames: Some(frames), ..Row::new(name, self.cost(&format!("{command} -o -"))?) })
    }

    pub(super) fn sizes(&mut self) -> Result<()> {
        let song = self.song()?;
        for size in SIZES {
            let frames = 2 * self.frames_at(size);
            let row =
                self.read_back(format!("frames: {size}"), &render(&song, size, frames), frames)?;
            let tenth = self.cost(&(render(&song, size, frames / 10) + " -o -"))?;
            self.report(Row { floor: floors::readback(size, frames)?, tenth: Some(tenth), ..row });
        }
        Ok(())
    }

    pub(super) fn looks(&mut self) -> Result<()> {
        let (song, catalogues) = (self.song()?, self.command("list --json").json()?);
        let names = |kind| entries(&catalogues, kind).iter().map(|entry| text(&entry["name"]));
        // A look's own cost is in its ticks, which tiny frames leave exposed.
        let mut looks = Vec::new();
        for look in names("looks") {
            let tiny = render(&song, Size::new(64, 36), 120);
            let cost = self.cost(&format!("{tiny} --look {look} --surface screen -o -"))?;
            looks.push((cost.drawing_seconds, look));
        }
        looks.sort_by(|a, b| b.0.total_cmp(&a.0));
        let costliest = looks.iter().take(3).map(|&(_, look)| ("look", look));
        let frames = self.frames.min(600);
        for (kind, name) in names("surfaces").map(|name| ("surface", name)).chain(costliest) {
            let command = format!("{} --{kind} {name}", render(&song, FULL_HD, frames));
            self.report(self.read_back(format!("frames: {kind} {name}"), &command, frames)?);
        }
        Ok(())
    }

    pub(super) fn encoder(&mut self) -> Result<()> {
        let song = self.song()?;
        for size in SIZES {
            // On a card that is two minutes: a short song.
            let frames = self.frames_at(size) * if size == FULL_HD { 4 } else { 1 };
            let command = render(&song, size, frames);
            self.against_encoder(format!("H.264: {size}"), &command, "--fresh", frames)?;
        }
        Ok(())
    }

    /// Times `command` to an MP4, with `options` added, and x264 alone on the frames that it draws.
    pub(super) fn against_encoder(
        &mut self,
        name: String,
        command: &str,
        options: &str,
        frames: u32,
    ) -> Result<()> {
        let cost = self.cost(&format!("{command} {options} -o video.mp4"))?;
        self.cost(&format!("{command} -o frames.y4m"))?;
        let floor = floors::encoder(&self.path("frames.y4m"), frames)?;
        fs::remove_file(self.path("frames.y4m"))?;
        self.report(Row { frames: Some(frames), floor, ..Row::new(name, cost) });
        Ok(())
    }

    pub(super) fn reuse(&mut self) -> Result<()> {
        let song = self.song()?;
        // On a software adapter, a whole song at 1080p60 would take ten minutes.
        let format = if self.frames < 600 { "--size 320x180 --fps 15" } else { "--size 1920x1080" };
        let render = format!("render {song} {format} --force");
        for (name, options) in [
            ("whole", "--fresh"),
            ("again, unchanged", "--reuse-playlist"),
            ("after one scene is rerolled", "--reroll 2:30"),
        ] {
            let cost = self.cost(&format!("{render} {options} -o whole.mp4"))?;
            self.report(Row::new(format!("5 min, {format}: {name}"), cost));
        }
        for part in 1..=2 {
            self.cost(&format!(
                "{render} --playlist whole.playlist.toml --part {part}/2 -o {part}.mp4"
            ))?;
        }
        let join = self.cost("join 1.mp4 2.mp4 -o joined.mp4")?;
        let (copy, ()) = Cost::of_work(|| {
            fs::write(self.path("copy"), fs::read(self.path("joined.mp4"))?)?;
            Ok(fs::File::open(self.path("copy"))?.sync_all()?)
        })?;
        self.report(Row {
            floor: Some(("a copy", copy.seconds)),
            ..Row::new("join: two parts", join)
        });
        Ok(())
    }
}
