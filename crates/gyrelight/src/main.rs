//! Gyrelight's command line.

mod command;
mod console;
mod contact;
mod export;
mod format;
mod interrupt;
mod land;
#[cfg(feature = "window")]
mod live;
#[cfg(feature = "map")]
mod map;
mod options;
mod pictures;
mod playlist_file;
mod production;
mod song_film;
mod startup;
mod studio;
mod track;
#[cfg(feature = "window")]
mod window;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use gyrelight_media::Cancel;

use command::{analyze, compare, completions, doctor, join, list, manpages, render, sheet, still};

const FIRST_STEPS: &str = "\
`gyrelight demo` makes a video with no song at hand, `gyrelight render song.mp3` makes one of \
yours, and `gyrelight COMMAND --help` lists a command's options.";

#[derive(Parser)]
#[command(version, about, after_help = FIRST_STEPS, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Turn songs into music videos
    Render(render::RenderArgs),
    /// Join the parts that `--part K/N` made into one video
    Join(join::JoinArgs),
    /// Save one frame of a song's video
    Still(still::StillArgs),
    /// Save a contact sheet of a song's video
    Sheet(sheet::SheetArgs),
    /// Save frames of two videos side by side
    Compare(compare::CompareArgs),
    /// Print a song's tempo, bars and sections
    Analyze(analyze::AnalyzeArgs),
    /// Render a song that the program synthesises
    Demo(render::VideoArgs),
    /// Play songs in a window, with their shows. `gyrelight SONG` does the same
    #[cfg(feature = "window")]
    Play(live::PlayArgs),
    /// Show what the computer is playing, or a microphone hears, in a window
    #[cfg(feature = "window")]
    Listen(live::ListenArgs),
    #[cfg(not(feature = "window"))]
    #[command(hide = true, alias = "listen")]
    Play {
        #[arg(allow_hyphen_values = true)]
        ignored: Vec<OsString>,
    },
    /// Draw a globe that unrolls into a street map
    #[cfg(feature = "map")]
    #[command(subcommand)]
    Map(map::MapCommand),
    /// Print the names of the looks, surfaces and palettes, and of the parts of looks
    List(list::ListArgs),
    /// Check the graphics adapter, ffmpeg and its encoders
    Doctor,
    /// Print a script that completes commands and options in your shell
    Completions(completions::CompletionsArgs),
    /// Write the man pages into a folder
    Manpages(manpages::ManpagesArgs),
}

fn run(command: Command, cancel: &Cancel) -> Result<()> {
    match command {
        Command::Render(args) => render::render(&args, cancel),
        Command::Join(args) => join::run(&args, cancel),
        Command::Still(args) => still::run(&args, cancel),
        Command::Sheet(args) => sheet::run(&args, cancel),
        Command::Compare(args) => compare::run(&args, cancel),
        Command::Analyze(args) => analyze::run(&args, cancel),
        Command::Demo(args) => render::demo(&args, cancel),
        #[cfg(feature = "window")]
        Command::Play(args) => live::play(&args, cancel),
        #[cfg(feature = "window")]
        Command::Listen(args) => live::listen(&args, cancel),
        #[cfg(not(feature = "window"))]
        Command::Play { .. } => anyhow::bail!(
            "this build has no window; use `gyrelight render SONG`, or build with --features window"
        ),
        #[cfg(feature = "map")]
        Command::Map(command) => command.run(cancel),
        Command::List(args) => list::run(&args),
        Command::Doctor => doctor::run(cancel),
        Command::Completions(args) => completions::run(&args, Cli::command()),
        Command::Manpages(args) => manpages::run(&args, Cli::command()),
    }
}

/// A first argument that is a path, and no subcommand, is a song to play.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let is_song = |first: &OsString| {
        let (text, path) = (first.to_string_lossy(), Path::new(first));
        let is_taken = text.starts_with('-') || text == "help" || Command::has_subcommand(&text);
        !is_taken && (path.exists() || text.contains(['.', '/', '\\']))
    };
    if arguments.get(1).is_some_and(is_song) {
        arguments.insert(1, "play".into());
    }
    arguments
}

/// clap quotes a wrong argument, and a shell's `*` can make one of any file's name.
fn parse(arguments: &[OsString]) -> Cli {
    Cli::try_parse_from(arguments).unwrap_or_else(|mistake| {
        let quotable = arguments.iter().map(|argument| console::harmless(argument.display()));
        Cli::try_parse_from(quotable).err().unwrap_or(mistake).exit()
    })
}

fn main() -> ExitCode {
    let command = parse(&arguments()).command;
    // With no desktop, Mesa's layer for choosing a card prints an "error" of Wayland's that is none.
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code, reason = "the environment can be changed only before threads start")]
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].map(std::env::var_os)
        == [None, None, None]
    {
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    #[cfg(all(feature = "window", target_os = "linux"))]
    #[allow(unsafe_code, reason = "the environment can be changed only before threads start")]
    if matches!(command, Command::Play(_) | Command::Listen(_)) {
        // SAFETY: no other thread has been started yet.
        unsafe { live::provide_cookie() };
    }
    let cancel = interrupt::on_signal();
    let outcome = gyrelight_gpu::outlive_device(|| run(command, &cancel));
    match outcome.unwrap_or_else(|fault| Err(fault.into())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::error(&error);
            if cancel.is_cancelled() { interrupt::EXIT_STATUS.into() } else { ExitCode::FAILURE }
        }
    }
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
