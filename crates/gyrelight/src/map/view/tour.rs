//! Adds the window's view to a tour file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gyrelight_geo::{Camera, LonLat};
use gyrelight_media::{OutputFile, read_text};
use toml_edit::DocumentMut;

/// Appends a stop, keeping what the file already says, and returns how many it now has.
pub fn add_stop(path: &Path, camera: Camera) -> Result<usize> {
    let Camera { center: LonLat { lon, lat }, zoom, pitch, bearing } = camera;
    let bearing = bearing % 360.0;
    let file = OutputFile::claim_to_edit(path)?;
    let before = if path.exists() { read_text(path)? } else { "version = 1\n".to_owned() };
    let text = format!(
        "{}\n\n[[stop]]\ncenter = [{lon:.6}, {lat:.6}]\nzoom = {zoom:.2}\npitch = {pitch:.1}\nbearing = {bearing:.1}\n",
        before.trim_end()
    );
    let not_a_tour = || {
        format!("{} is not a tour, so it is left alone; name another with --tour", path.display())
    };
    let tour: DocumentMut = text.parse().with_context(not_a_tour)?;
    let stops = tour
        .get("stop")
        .and_then(|stops| stops.as_array_of_tables())
        .map_or(0, |stops| stops.len());
    ensure!(
        stops > 1 || tour.iter().all(|(key, _)| matches!(key, "version" | "stop")),
        not_a_tour()
    );
    file.write(text)?;
    Ok(stops)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tour_keeps_its_text_and_other_files_are_left_alone() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("tour.toml");
        let mine = "# Mine\nversion = 1\n[[stop]]\nzoom = 3 # far";
        std::fs::write(&path, mine)?;
        assert_eq!(add_stop(&path, Camera::default())?, 2);
        assert!(read_text(&path)?.starts_with(mine));
        for other in ["[package]\nname = \"x\"\n", "a shopping list"] {
            std::fs::write(&path, other)?;
            assert!(add_stop(&path, Camera::default()).is_err());
            assert_eq!(read_text(&path)?, other);
        }
        Ok(())
    }

    #[test]
    fn a_view_that_has_turned_full_circle_can_be_flown_to() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("tour.toml");
        add_stop(&path, Camera { bearing: 400.0, ..Camera::default() })?;
        let nowhere = |_: &str| Ok(Camera::default());
        let tour = gyrelight_tiles::Tour::parse(&read_text(&path)?, Camera::default(), &nowhere)?;
        assert_eq!(tour.stops[0].camera.bearing, 40.0);
        Ok(())
    }

    #[cfg(unix)]
    #[test]
    fn stops_go_to_the_file_that_a_link_leads_to_even_before_it_exists() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let link = folder.path().join("tour.toml");
        std::os::unix::fs::symlink("real.toml", &link)?;
        for count in 1..=2 {
            assert_eq!(add_stop(&link, Camera::default())?, count);
            assert!(link.is_symlink() && folder.path().join("real.toml").is_file());
        }
        Ok(())
    }
}
