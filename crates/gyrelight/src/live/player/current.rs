//! The song that is playing, and the show for it as it now stands.

use std::sync::Arc;

use anyhow::Result;
use gyrelight_media::SAMPLE_RATE;
use gyrelight_music::TICK_RATE;
use gyrelight_show::live::Follower;
use gyrelight_show::{Entry, Library, Playlist, Scene, Stage};

use crate::live::draft::Draft;
use crate::live::loader::Loaded;
use crate::live::situation::Situation;
use crate::live::source::Reading;

/// How much sound the meter looks back over.
const METER_FRAMES: usize = 4096;
/// The next scene warms up unseen about this long before a change.
const WARM_UP_SECONDS: f64 = 0.5;

pub struct Current {
    pub loaded: Arc<Loaded>,
    /// The draft, with the locks put in.
    pub shown: Playlist,
    pub library: Library,
    pub scenes: Vec<Scene>,
    pub stage: Stage,
    pub follower: Follower,
}

impl Current {
    pub fn new(loaded: Arc<Loaded>, playlist: &Playlist, situation: &Situation) -> Result<Self> {
        let mut shown = playlist.clone();
        let library = shown.library(&situation.studio.library)?;
        let mut changes = Vec::new();
        for (index, entry) in shown.entries().iter().enumerate() {
            let locked = situation.locks.applied_to(entry, &library)?;
            changes.extend((locked != *entry).then_some((index, locked)));
        }
        if !changes.is_empty() {
            shown.replace(&changes, &situation.studio.library)?;
        }
        let scenes = situation.studio.scenes(&loaded.track, &shown)?;
        let follower = Follower::new(loaded.track.song(), scenes.clone(), situation.stage);
        Ok(Self { loaded, shown, library, scenes, stage: situation.stage, follower })
    }

    pub fn duration(&self) -> f64 {
        self.loaded.track.analysis.duration
    }

    /// The entry at a time, with its look named.
    pub fn entry_at(&self, seconds: f64) -> Entry {
        let entry = &self.shown.entries()[self.shown.scene_at(seconds)];
        let look = entry.look_in(&self.loaded.track.analysis, &self.library).ok();
        Entry { look: look.map(|look| look.name.clone()), ..entry.clone() }
    }

    pub fn reading(&self, seconds: f64, paused: bool) -> Result<Reading> {
        let track = &self.loaded.track;
        let mut recent = vec![[0.0; 2]; if paused { 0 } else { METER_FRAMES }];
        track
            .sound
            .read((seconds * f64::from(SAMPLE_RATE)) as i64 - METER_FRAMES as i64, &mut recent)?;
        let pulse = track.analysis.pulse((seconds * f64::from(TICK_RATE)) as i64);
        let changes = |scene: &Scene| {
            let end = scene.start + scene.transition + WARM_UP_SECONDS;
            scene.start > 0.0 && (scene.start - WARM_UP_SECONDS..end).contains(&seconds)
        };
        Ok(Reading {
            subtitle: track.tags.artist.clone().unwrap_or_default(),
            entry: Some(self.entry_at(seconds)),
            seconds,
            level: recent.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak)),
            tempo: track.analysis.tempo,
            bar_phase: f32::from(pulse.bar_phase) / 256.0,
            is_changing: self.scenes.iter().any(changes),
            ..Reading::default()
        })
    }
}

/// A first draft. Banned looks are re-rolled in the director's playlist, but not in the user's own.
pub fn first_draft(loaded: &Loaded, situation: &Situation) -> Result<Draft> {
    let mut playlist = loaded.playlist.clone();
    if loaded.followed.is_none() {
        reroll_where(&mut playlist, loaded, situation, |_, entry| is_banned(entry, situation))?;
    }
    Ok(Draft::new(playlist, loaded.followed.clone()))
}

fn is_banned(entry: &Entry, situation: &Situation) -> bool {
    entry.look.as_ref().is_some_and(|look| situation.settings.banned.contains(look))
}

pub fn reroll_where(
    playlist: &mut Playlist,
    loaded: &Loaded,
    situation: &Situation,
    is_chosen: impl Fn(usize, &Entry) -> bool,
) -> Result<()> {
    let (library, pins, taste) =
        (&situation.studio.library, situation.locks.pins(), situation.settings.taste());
    let mut changes = Vec::new();
    for (index, _) in
        playlist.entries().iter().enumerate().filter(|(index, entry)| is_chosen(*index, entry))
    {
        changes.push((
            index,
            playlist.alternative(index, &loaded.track.analysis, library, &pins, &taste)?,
        ));
    }
    if !changes.is_empty() {
        playlist.replace(&changes, library)?;
    }
    Ok(())
}
