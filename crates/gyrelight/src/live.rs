//! `play` and `listen`: the show in a window.

mod command;
mod draft;
mod engine;
mod exporting;
mod keys;
mod listener;
mod loader;
pub mod notices;
pub mod panel;
mod player;
mod queue;
mod recorder;
mod remote;
mod session;
mod settings;
mod situation;
mod sound;
mod source;
mod status;
mod thumbnails;
mod watcher;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use gyrelight_media::{Cancel, Destination, FrameRate, Overwrite, VideoFormat};

use crate::console;
use crate::options::EncodingArgs;
use crate::studio::{LookArgs, Studio, TitleArgs};
use crate::window::{Shell, WindowArgs};
use exporting::ExportSettings;
use listener::Listener;
use loader::Direction;
use player::Player;
use recorder::Recorder;
use remote::RemoteArgs;
use session::Session;
use settings::MAX_DELAY_MS;
use situation::Situation;
use sound::{Wanted, capture, playback::Playback};

#[cfg(target_os = "linux")]
pub use sound::cookie::provide_cookie;

const NO_DISPLAY_REMEDY: &str = "make a video with `gyrelight render SONG`";

#[derive(Args, Debug)]
struct SessionArgs {
    /// Hold the picture back, for Bluetooth speakers [default: as last set in the panel]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_DELAY_MS)))]
    delay: Option<u32>,
    /// Print the window's state as a line of JSON, four times a second
    #[arg(long)]
    status: bool,
    #[command(flatten)]
    window: WindowArgs,
    #[command(flatten)]
    remote: RemoteArgs,
    #[command(flatten)]
    look: LookArgs,
}

#[derive(Args, Debug)]
pub struct PlayArgs {
    /// Sound files, folders of them, and M3U lists
    #[arg(value_name = "SONG")]
    songs: Vec<PathBuf>,
    /// Start again after the last song
    #[arg(long)]
    repeat: bool,
    /// Play with no sound, and need no sound device
    #[arg(long)]
    mute: bool,
    /// The size of the videos that the panel exports
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = crate::options::parse_size)]
    export_size: gyrelight_gpu::Size,
    /// The frame rate of the videos that the panel exports
    #[arg(long, value_name = "RATE", default_value_t = FrameRate::SIXTY)]
    export_fps: FrameRate,
    #[command(flatten)]
    direction: Direction,
    #[command(flatten)]
    session: SessionArgs,
    #[command(flatten)]
    titles: TitleArgs,
    #[command(flatten)]
    encoding: EncodingArgs,
}

#[derive(Args, Debug)]
#[command(mut_arg("cover", |cover| cover.hide(true).value_parser(no_cover_here)))]
#[command(mut_arg("no_cover", |no_cover| no_cover.hide(true)))]
pub struct ListenArgs {
    /// Follow a microphone or line input: part of its name, or `default` [default: the system's sound]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Print the names of the inputs, and stop
    #[arg(long)]
    devices: bool,
    /// Save what is shown and heard as a video, at --size
    #[arg(long, value_name = "OUT.mp4")]
    record: Option<PathBuf>,
    /// The recording's frames per second
    #[arg(long, value_name = "RATE", default_value = "30", requires = "record")]
    fps: FrameRate,
    /// Replace a recording that exists
    #[arg(long, requires = "record")]
    force: bool,
    /// Make the same choices as another run with this seed [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    session: SessionArgs,
    #[command(flatten)]
    encoding: EncodingArgs,
}

fn no_cover_here(_: &str) -> Result<PathBuf, &'static str> {
    Err("cover art belongs to a song; use it with `gyrelight play SONG`")
}

pub fn play(args: &PlayArgs, cancel: &Cancel) -> Result<()> {
    let songs = queue::expand(&args.songs, console::warn)?;
    ensure!(
        songs.len() <= 1 || !args.titles.name_one_song() && args.direction.playlist.is_none(),
        "--title, --lyrics and --playlist belong to one song; play it on its own"
    );
    let format =
        VideoFormat::new(args.export_size.width, args.export_size.height, args.export_fps)?;
    let export = ExportSettings { format, encoding: args.encoding.encoding() };
    let situation = Situation::new(Studio::load(&args.session.look, &args.titles)?, &args.session)?;
    let shell = Shell::connect(NO_DISPLAY_REMEDY)?;
    let playback = Playback::open(args.mute)?;
    let player = Player::new(songs, args, playback, export, &situation, cancel);
    Session::run(shell, |_| Ok(Box::new(player)), situation, &args.session, cancel)
}

pub fn listen(args: &ListenArgs, cancel: &Cancel) -> Result<()> {
    if args.devices {
        let names = sound::input_names();
        ensure!(
            !names.is_empty(),
            "there are no sound inputs; connect one, or start the sound server"
        );
        return Ok(names.iter().try_for_each(console::result)?);
    }
    let studio = Studio::load(&args.session.look, &TitleArgs::default())?;
    let overwrite = Overwrite { force: args.force, inputs: studio.inputs().collect() };
    let situation = Situation::new(studio, &args.session)?;
    let shell = Shell::connect(NO_DISPLAY_REMEDY)?;
    let wanted = args.device.clone().map_or(Wanted::SystemSound, Wanted::Input);
    let (link, blocks) = capture::open(wanted)?;
    let claim = |path: &PathBuf| {
        let size = args.session.window.size;
        let format = VideoFormat::new(size.width, size.height, args.fps)?;
        ensure!(
            !args.session.status || path.as_os_str() != "-",
            "--status and --record - both need standard output; drop one"
        );
        Ok((Destination::claim(path, &overwrite)?, format))
    };
    let recording = args.record.as_ref().map(claim).transpose()?;
    // The recorder starts once the window is open, so that a failure to open leaves nothing behind.
    let start = |situation: &Situation| -> Result<Box<dyn source::Source>> {
        let record =
            |(destination, format)| Recorder::start(destination, format, &args.encoding.encoding());
        let (recorder, hears_system) = (recording.map(record).transpose()?, args.device.is_none());
        Ok(Box::new(Listener::new(link, hears_system, blocks, recorder, args.seed, situation)))
    };
    Session::run(shell, start, situation, &args.session, cancel)
}
