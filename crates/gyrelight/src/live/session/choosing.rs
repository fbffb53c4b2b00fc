//! The commands that choose a part of the scene, lock it, or pass judgement on a look.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use gyrelight_show::Library;
use gyrelight_show::live::Aspect;
use gyrelight_sim::same_name;

use super::Session;
use crate::live::command::Choice;
use crate::live::settings::Settings;
use crate::live::situation::Situation;

impl Session {
    fn library(&self) -> &Library {
        self.source.library().unwrap_or(&self.situation.studio.library)
    }

    pub(super) fn choose(&mut self, aspect: Aspect, choice: &Choice) -> Result<()> {
        let Some(mut entry) = self.reading.entry.clone() else { return Ok(()) };
        let library = self.library();
        let mut names = aspect.choices(library);
        let present = aspect.of(&entry, library).to_owned();
        let banned = &self.situation.settings.banned;
        names.retain(|name| aspect != Aspect::Look || *name == present || !banned.contains(*name));
        if names.is_empty() {
            return Ok(());
        }
        aspect.set(&mut entry, &choice.among(&names, &present), library)?;
        let name = aspect.of(&entry, library).to_owned();
        if name == present {
            return Ok(());
        }
        if self.situation.locks.0.contains_key(&aspect) {
            self.check_lockable(aspect, &name)?;
        }
        self.situation.notices.flash(format_args!("{}: {name}", aspect.name()));
        // The next command may come before the source has reported this one.
        self.reading.entry = Some(entry.clone());
        match self.situation.locks.0.get_mut(&aspect) {
            Some(locked) => {
                *locked = name;
                self.source.follow_rules(&self.situation)
            }
            None => self.source.replace_scene(entry, &self.situation),
        }
    }

    /// A lock outlasts the look and the song, so it cannot hold what only they know by name.
    fn check_lockable(&self, aspect: Aspect, name: &str) -> Result<()> {
        let library = &self.situation.studio.library;
        let is_known = self
            .reading
            .entry
            .clone()
            .is_some_and(|mut it| aspect.set(&mut it, name, library).is_ok());
        ensure!(
            is_known,
            "the {} `{name}` belongs to this look or song, and cannot be locked; choose another first",
            aspect.name()
        );
        Ok(())
    }

    pub(super) fn toggle_lock(&mut self, aspect: Aspect) -> Result<()> {
        let Some(entry) = &self.reading.entry else { return Ok(()) };
        let name = aspect.of(entry, self.library()).to_owned();
        if !self.situation.locks.0.contains_key(&aspect) {
            self.check_lockable(aspect, &name)?;
        }
        let Situation { locks, notices, .. } = &mut self.situation;
        if locks.0.remove(&aspect).is_some() {
            notices.flash(format_args!("{} unlocked", aspect.name()));
        } else {
            notices.flash(format_args!("{} locked to {name}", aspect.name()));
            locks.0.insert(aspect, name);
        }
        self.source.follow_rules(&self.situation)
    }

    /// Makes a look a favourite or bans it, or takes that back. No look is both.
    pub(super) fn judge(&mut self, look: Option<String>, bans: bool) -> Result<()> {
        let showing = self.reading.entry.as_ref().and_then(|entry| entry.look.clone());
        let Some(look) = look.or(showing) else { return Ok(()) };
        let look = self.library().look(&look)?.name.clone();
        let Settings { favourites, banned, .. } = &self.situation.settings;
        let adds = !if bans { banned } else { favourites }.contains(&look);
        self.change_settings(|Settings { favourites, banned, .. }| {
            let lists: [(&mut BTreeSet<_>, bool); 2] = [(favourites, !bans), (banned, bans)];
            for (list, is_chosen) in lists {
                list.retain(|name| !same_name(name, &look));
                list.extend((adds && is_chosen).then(|| look.clone()));
            }
        });
        let verdict = if bans { "banned" } else { "a favourite" };
        self.situation
            .notices
            .flash(format_args!("{look} is {}{verdict}", if adds { "" } else { "no longer " }));
        self.source.follow_rules(&self.situation)?;
        let dropped =
            (adds && bans).then(|| self.source.drop_look(&look, &self.situation)).transpose()?;
        self.just_banned = dropped.map(|changed_scenes| (look, changed_scenes));
        Ok(())
    }
}
