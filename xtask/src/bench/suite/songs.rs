//! What a song's length costs: from a ten-second clip to a mix of hours.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};
use gyrelight_show::Playlist;

use super::{Row, Suite, floors};
use crate::bench::cost::Cost;
use crate::programs::{Run, ffmpeg, file_url};

const SONG_SECONDS: u32 = 300;
/// On a card, every lane has been through a few scenes by then.
const MIX_DRAWING: Duration = Duration::from_secs(60);

impl Suite<'_> {
    /// The name of an MP3 of this length: the songs in turn, round and round.
    fn clip(&self, seconds: u32) -> Result<String> {
        let (album, name) = (self.path("album.mp3"), format!("{seconds}s.mp3"));
        if !album.exists() {
            let mut songs = self.args.songs.clone();
            if songs.is_empty() {
                songs.push(self.gyrelight.demo_song(self.scratch.path())?);
            }
            let mut encode = ffmpeg();
            songs.iter().for_each(|song| _ = encode.arg("-i").arg(file_url(song)));
            encode.words(&format!("-filter_complex concat=n={}:v=0:a=1", songs.len()));
            encode.words("-vn -ar 44100 -b:a 192k -compression_level 9").arg(&album).quietly()?;
        }
        if !self.path(&name).exists() {
            let mut cut = ffmpeg();
            cut.words("-stream_loop -1 -i").arg(&album).words(&format!("-t {seconds} -c copy"));
            cut.arg(self.path(&name)).quietly()?;
        }
        Ok(name)
    }

    /// A five-minute song that has been analysed, and has its playlist in `song.playlist.toml`.
    pub(super) fn song(&self) -> Result<String> {
        let song = self.clip(SONG_SECONDS)?;
        self.cost(&format!("render {song} --size 64x36 --to 0.1 --force -o song.mp4"))?;
        Ok(song)
    }

    pub(super) fn playlist(&self) -> Result<Playlist> {
        Ok(Playlist::parse(&fs::read_to_string(self.path("song.playlist.toml"))?)?)
    }

    pub(super) fn start(&mut self) -> Result<()> {
        let clip = self.clip(10)?;
        // The driver's cache of shaders is filled once for all.
        self.cost("demo --size 64x36 --fps 1 --force -o warm.mp4")?;
        let (gpu, decoder) = (floors::gpu_start()?, floors::decoder(&self.path(&clip))?);
        for (name, words, floor) in [
            ("list", "list".into(), None),
            ("doctor", "doctor".into(), gpu),
            ("completions", "completions bash".into(), None),
            ("analyze: 10 s", format!("analyze {clip}"), decoder),
            ("still: 10 s clip, first frame", format!("still {clip} --at 0 -o a.png"), gpu),
            ("sheet: 10 s clip", format!("sheet {clip} -o b.png"), gpu),
            ("render: one frame", format!("render {clip} --to 0.01 -o a.mp4"), gpu),
            ("render: 10 s clip at 360p", format!("render {clip} --size 640x360 -o b.mp4"), None),
            ("demo: one frame", "demo --to 0.01 -o c.mp4".into(), gpu),
            ("compare: 10 s at 360p", "compare b.mp4 b.mp4 -o c.png".into(), None),
        ] {
            self.report(Row { floor, ..Row::new(name, self.cost(&words)?) });
        }
        Ok(())
    }

    /// A still replays its scene from the start, and in a transition the scene before as well.
    pub(super) fn stills(&mut self) -> Result<()> {
        let (song, playlist) = (self.song()?, self.playlist()?);
        let mut ends: Vec<_> = (playlist.entries().array_windows())
            .map(|[before, after]| {
                (after.start - before.start, after.start + after.transition.unwrap_or(0.0))
            })
            .collect();
        ends.sort_by(|a, b| b.0.total_cmp(&a.0));
        let still = |at: f64| self.cost(&format!("still {song} --at {at} --force -o a.png"));
        let costs =
            ends.iter().take(4).map(|&(_, end)| still(end - 0.1)).collect::<Result<Vec<_>>>()?;
        let worst = costs.into_iter().max_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let (worst, last) = (worst.context("one scene")?, still(f64::from(SONG_SECONDS) - 1.0)?);
        let (floor, sheet) = (floors::gpu_start()?, self.cost(&format!("sheet {song} -o d.png"))?);
        self.report(Row { floor, ..Row::new("still: 5 min, after the longest scenes", worst) });
        self.report(Row { floor, ..Row::new("still: 5 min, at the end", last) });
        self.report(Row::new("sheet: 5 min", sheet));
        Ok(())
    }

    pub(super) fn mix(&mut self) -> Result<()> {
        let (hours, mut costs) = (self.args.hours, Vec::new());
        for seconds in [360.0, 3600.0].map(|unit| (hours * unit) as u32) {
            let mix = self.clip(seconds)?;
            let mut render = self.command(&format!("render {mix} -o {seconds}.mp4"));
            costs.push([
                self.cost(&format!("analyze {mix}"))?,
                self.cost(&format!("still {mix} --at {} --force -o a.png", seconds - 1))?,
                self.cost(&format!("sheet {mix} --force -o a.png"))?,
                Cost::of_at_most(&mut render, MIX_DRAWING)?,
            ]);
        }
        let decoder = floors::decoder(&self.path(&self.clip((hours * 3600.0) as u32)?))?;
        let rows = [
            ("analyze", decoder),
            ("still at the end", None),
            ("sheet", None),
            ("render, stopped after 60 s", None),
        ];
        for (index, (name, floor)) in rows.into_iter().enumerate() {
            let row = Row::new(format!("{name}: {hours} h"), costs[1][index]);
            self.report(Row { floor, tenth: Some(costs[0][index]), ..row });
        }
        Ok(())
    }
}
