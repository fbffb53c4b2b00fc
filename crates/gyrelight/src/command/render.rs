//! `render` and `demo`: songs in, videos out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use gyrelight_media::{Cancel, Destination, FrameRate, Overwrite, VideoFormat};
use gyrelight_show::format_time;

use crate::console;
use crate::export::{self, Export};
use crate::format::{Format, SpanArgs};
use crate::options::{EncodingArgs, SharingArgs};
use crate::production::{ShowArgs, Source};
use crate::song_film::SongFilm;
use crate::studio::Studio;

const SHORT_FADE_SECONDS: f64 = 0.4;

#[derive(Args, Debug)]
pub struct RenderArgs {
    /// Sound or video files, such as MP3, FLAC, WAV, Ogg, M4A or MP4
    #[arg(value_name = "SONG", required = true)]
    songs: Vec<PathBuf>,
    #[command(flatten)]
    video: VideoArgs,
}

#[derive(Args, Debug)]
pub struct VideoArgs {
    /// The video, a folder for it, or - for Y4M on standard output [default: the song's name, here]
    #[arg(short, long, value_name = "OUT.mp4")]
    output: Option<PathBuf>,
    /// Frames per second, as in 30, 29.97 or 24000/1001
    #[arg(long, value_name = "RATE", default_value_t = FrameRate::SIXTY)]
    fps: FrameRate,
    #[command(flatten)]
    show: ShowArgs,
    #[command(flatten)]
    span: SpanArgs,
    #[command(flatten)]
    encoding: EncodingArgs,
    #[command(flatten)]
    sharing: SharingArgs,
    /// Draw every frame, and reuse none from an earlier render
    #[arg(long, help_heading = "Encoding")]
    fresh: bool,
}

pub fn demo(args: &VideoArgs, cancel: &Cancel) -> Result<()> {
    Renderer::new(args, &[], cancel)?.render(Source::Demo)
}

/// One song's failure does not cost the others their videos.
pub fn render(RenderArgs { songs, video: args }: &RenderArgs, cancel: &Cancel) -> Result<()> {
    let renderer = Renderer::new(args, songs, cancel)?;
    if let [song] = &songs[..] {
        return renderer.render(Source::File(song));
    }
    renderer.check_batch(songs)?;
    let mut failures = 0;
    for (index, song) in songs.iter().enumerate() {
        console::note(format_args!("song {} of {}: {}", index + 1, songs.len(), song.display()));
        if let Err(error) = renderer.render(Source::File(song)) {
            cancel.check()?;
            console::error(&error);
            failures += 1;
        }
    }
    ensure!(failures == 0, "{failures} of {} songs failed", songs.len());
    Ok(())
}

struct Renderer<'a> {
    args: &'a VideoArgs,
    format: VideoFormat,
    studio: Studio,
    overwrite: Overwrite,
    cancel: &'a Cancel,
}

impl<'a> Renderer<'a> {
    fn new(args: &'a VideoArgs, songs: &[PathBuf], cancel: &'a Cancel) -> Result<Self> {
        ensure!(
            args.sharing.part.is_none() || args.show.playlist.reroll.is_empty(),
            "every part would reroll the scene anew; reroll it once with `gyrelight sheet`, and \
             render the parts with --reuse-playlist"
        );
        let size = args.show.frame.size();
        let format = VideoFormat::new(size.width, size.height, args.fps)?;
        let studio = args.show.studio()?;
        Ok(Self { args, format, overwrite: args.show.overwrite(&studio, songs), studio, cancel })
    }

    fn output_for(&self, source: Source) -> Result<PathBuf> {
        let VideoArgs { output, show, sharing, .. } = self.args;
        export::output_path(output.as_deref(), &show.video_name(source), sharing.part)
    }

    fn check_batch(&self, songs: &[PathBuf]) -> Result<()> {
        let VideoArgs { output, show, .. } = self.args;
        let outputs = songs.iter().map(|song| self.output_for(Source::File(song)));
        let outputs = outputs.collect::<Result<Vec<_>>>()?;
        ensure!(
            output.as_deref().is_none_or(Path::is_dir),
            "with several songs, -o must name a folder; end a new one's name with a slash"
        );
        ensure!(
            !show.titles.name_one_song()
                && show.playlist.playlist.is_none()
                && show.playlist.reroll.is_empty(),
            "--title, --lyrics, --playlist and --reroll belong to one song; render it on its own"
        );
        let mut names = HashSet::new();
        for output in outputs {
            // Some file systems ignore letter case.
            let is_new = names.insert(output.to_string_lossy().to_lowercase());
            ensure!(
                is_new,
                "two of the songs would both become {}; render one of them on its own",
                output.display()
            );
        }
        Ok(())
    }

    fn render(&self, source: Source) -> Result<()> {
        let VideoArgs { fps, show, span, encoding, sharing, fresh, .. } = self.args;
        let started = Instant::now();
        if let Source::File(song) = source {
            ensure!(
                !song.is_dir(),
                "{0} is a folder; name its songs, as in {1}",
                song.display(),
                song.join("*.mp3").display()
            );
        }
        let output = self.output_for(source)?;
        let destination = export::claim(&output, &self.overwrite)?;
        let piped = matches!(destination, Destination::Stdout);

        // A part follows the whole video's playlist, and the first part hands that on to `join`.
        let whole = output.with_file_name(show.video_name(source));
        let named = if piped || sharing.part.is_some() { &whole } else { &output };
        let mut production = show.produce(&self.studio, source, &[named], self.cancel)?;
        if !piped && sharing.part.is_none_or(|part| part.number == 1) {
            production.keep_playlist_beside(&output, &self.overwrite)?;
        }
        let (gpu, track) = (&production.gpu, &production.track);
        let mut cut = span.cut(show.frame.format, &track.analysis)?;
        let frames = fps.frames_in(cut.shown.clone());
        if cut.looped {
            // The frame after the last must be the first again, at any rate.
            cut.piece = fps.time_of(frames.start)..fps.time_of(frames.end);
        }
        let fade = if show.frame.format == Format::Short { SHORT_FADE_SECONDS } else { 0.0 };
        let sound = track.soundtrack(*fps, &frames, fade);
        let export = Export {
            format: self.format,
            encoding: encoding.encoding(),
            frames,
            sound: Some(sound),
            sharing: sharing.sharing(!fresh),
        };

        let frames = export.own_frames()?;
        let film = SongFilm::new(&self.studio, track, &production.scenes, &cut)?;
        let written = export.run(gpu, &film, destination, self.cancel, export::metered())?;
        console::note(format_args!(
            "rendered {} to {} as {} frames of {} in {}",
            format_time(fps.time_of(frames.start)),
            format_time(fps.time_of(frames.end).min(cut.shown.end)),
            frames.end - frames.start,
            show.frame.size(),
            format_time(started.elapsed().as_secs_f64()),
        ));
        written.map(|path| console::result(path.display())).transpose()?;
        production.save_playlists()
    }
}
