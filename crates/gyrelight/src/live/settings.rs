//! What is remembered from one run to the next, in the platform's configuration folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gyrelight_media::{OutputFile, read_text};
use gyrelight_show::{Library, Taste};
use toml_edit::{DocumentMut, Value};

pub const MAX_DELAY_MS: u32 = 1000;

#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(alias = "favorites")]
    pub favourites: BTreeSet<String>,
    pub banned: BTreeSet<String>,
    pub delay_ms: u32,
    /// The monitor last chosen for full screen, from 1.
    pub monitor: Option<u32>,
    /// Commands by MIDI message, as in `"note 36" = "tap"`.
    pub midi: BTreeMap<String, String>,
}

pub fn folder() -> PathBuf {
    dirs::config_dir().unwrap_or_default().join("gyrelight")
}

pub fn path() -> PathBuf {
    folder().join("settings.toml")
}

impl Settings {
    /// Looks are spelt as `library` spells them. Those that it lacks may be in another day's files.
    pub fn load(path: &Path, library: &Library) -> Result<Self> {
        let mut settings = read(path)?.0;
        let respelt = |name: &String| library.look(name).map_or(name, |look| &look.name).clone();
        for list in [&mut settings.favourites, &mut settings.banned] {
            *list = list.iter().map(respelt).collect();
        }
        Ok(settings)
    }

    pub fn taste(&self) -> Taste {
        Taste { favourites: self.favourites.clone(), banned: self.banned.clone() }
    }

    /// Makes one change to the file as it is now, so that comments and another window's changes stay.
    pub fn update(path: &Path, change: impl FnOnce(&mut Self)) -> Result<()> {
        let (mut settings, mut document) = read(path)?;
        let before = settings.values();
        change(&mut settings);
        for ((key, old), (_, new)) in before.into_iter().zip(settings.values()) {
            let Some(mut new) =
                new.filter(|new| old.is_none_or(|old| old.to_string() != new.to_string()))
            else {
                continue;
            };
            let is_american = key == "favourites" && document.contains_key("favorites");
            let key = if is_american { "favorites" } else { key };
            if let Some(old) = document.get(key).and_then(|item| item.as_value()) {
                *new.decor_mut() = old.decor().clone();
            }
            document[key] = new.into();
        }
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(OutputFile::claim_to_edit(path)?.write(document.to_string())?)
    }

    fn values(&self) -> [(&'static str, Option<Value>); 4] {
        [
            ("favourites", Some(self.favourites.iter().collect())),
            ("banned", Some(self.banned.iter().collect())),
            ("delay_ms", Some(i64::from(self.delay_ms).into())),
            ("monitor", self.monitor.map(|number| i64::from(number).into())),
        ]
    }
}

fn read(path: &Path) -> Result<(Settings, DocumentMut)> {
    let text = if path.exists() { read_text(path)? } else { String::new() };
    let parse = || {
        let settings: Settings = toml_edit::de::from_str(&text)?;
        let delay = settings.delay_ms;
        ensure!(delay <= MAX_DELAY_MS, "delay_ms is {delay}, and the most is {MAX_DELAY_MS}");
        Ok((settings, text.parse()?))
    };
    parse().with_context(|| format!("mend or remove {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_keeps_the_rest_of_the_file_and_a_broken_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let text = "\u{feff}# mine\r\ndelay_ms = 40 # kitchen\r\nfavorites = ['AGATE']\r\n[midi]\r\n\"note 1\" = \"tap\"\r\n";
        std::fs::write(&path, text).unwrap();
        Settings::update(&path, |settings| {
            settings.delay_ms += 10;
            settings.banned.insert("silk".into());
            settings.favourites.insert("mine".into());
        })
        .unwrap();
        let settings = Settings::load(&path, &Library::built_in()).unwrap();
        let saved = read_text(&path).unwrap();
        assert_eq!(Vec::from_iter(settings.favourites), ["agate", "mine"]);
        assert!(settings.banned.contains("silk") && settings.midi["note 1"] == "tap");
        assert!(
            saved.starts_with("# mine") && saved.contains("delay_ms = 50 # kitchen"),
            "{saved}"
        );

        std::fs::write(&path, "\ndelay = 4").unwrap();
        let error = format!("{:#}", Settings::update(&path, |_| {}).unwrap_err());
        assert!(error.contains("line 2") && error.contains("delay_ms"), "{error}");
        assert_eq!(read_text(&path).unwrap(), "\ndelay = 4");

        std::fs::write(&path, b"# caf\xe9").unwrap();
        assert!(Settings::update(&path, |_| {}).unwrap_err().to_string().contains("not UTF-8"));
    }
}
