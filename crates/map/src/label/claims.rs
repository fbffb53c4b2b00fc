//! The room that one label needs on the screen.

use glam::Vec2;
use gyrelight_tiles::style::Overlap;

use super::collision::{Claim, Grid};
use super::face::{Face, Part, Role, corners};
use super::layout::Label;
use super::project::Pinned;
use super::rules::Rules;

/// Chooses a face, and says whether its icon and its text show.
pub(super) fn claim_room(
    label: &Label,
    last_face: Option<usize>,
    pin: &Pinned<'_>,
    rules: &[Rules<'_>; 2],
    grid: &mut Grid,
) -> Option<(usize, [bool; 2])> {
    let room = |face: &Face, role: Role, overlap: Overlap| {
        let claims = claims(face[role as usize].as_ref()?, role, pin, &rules[role as usize])?;
        grid.has_room(&claims, overlap).then_some(claims)
    };
    let [icon_rules, text_rules] = rules;
    // Text that may overlap still prefers an anchor at which it need not.
    let overlaps = [Overlap::Never, text_rules.overlap];
    let overlaps =
        &overlaps[usize::from(label.faces.len() == 1 || text_rules.overlap == Overlap::Never)..];
    let faces = || {
        last_face
            .into_iter()
            .chain(0..label.faces.len())
            .filter_map(|index| Some((index, label.faces.get(index)?)))
    };
    let mut tries = overlaps.iter().flat_map(|overlap| faces().map(move |face| (face, *overlap)));
    let found =
        tries.find_map(|((index, face), overlap)| Some((index, room(face, Role::Text, overlap)?)));
    let (index, text) = found.map_or((0, None), |(index, claims)| (index, Some(claims)));
    let face = &label.faces[index];
    let won = [room(face, Role::Icon, icon_rules.overlap), text];
    let is_lacking =
        |role: usize| face[role].is_some() && won[role].is_none() && !rules[role].is_optional;
    let shown = won.each_ref().map(Option::is_some);
    if is_lacking(0) || is_lacking(1) || shown == [false; 2] {
        return None;
    }
    for (claims, rules) in won.iter().zip(rules).filter(|(_, rules)| rules.blocks_others) {
        grid.claim(claims.as_deref().unwrap_or_default(), rules.overlap);
    }
    Some((index, shown))
}

/// Whether every letter and icon that shows lies inside a picture of some size.
pub(super) fn is_whole(
    face: &Face,
    shown: [bool; 2],
    pin: &Pinned<'_>,
    rules: &[Rules<'_>; 2],
    size: Vec2,
) -> bool {
    let is_inside = |quad: [Vec2; 4]| quad.iter().all(|at| *at == at.clamp(Vec2::ZERO, size));
    (0..2).filter(|role| shown[*role]).all(|role| {
        let Some(part) = &face[role] else { return true };
        pin.plane(part, &rules[role]).is_some_and(|plane| {
            part.quads.iter().filter_map(|quad| plane.quad_on_screen(part, quad)).all(is_inside)
        })
    })
}

/// A part claims the room that it will need at the next whole zoom, so that growing never makes labels overlap.
fn claims(part: &Part, role: Role, pin: &Pinned<'_>, rules: &Rules<'_>) -> Option<Vec<Claim>> {
    let plane = pin.plane(part, rules)?;
    let scale = part.paint.size[1] * pin.perspective();
    let [top, right, bottom, left] = part.padding.map(|px| px * pin.perspective());
    if rules.follows_line && role == Role::Text {
        let size = (part.bounds[1] - part.bounds[0]) * part.paint.size[1] + 2.0 * part.padding[0];
        let radius = size.y / 2.0 * pin.perspective();
        let centers = plane.circle_centers(part, size.x, size.y / 2.0)?;
        return Some(
            centers.into_iter().map(|center| Claim { core: [center; 2], radius }).collect(),
        );
    }
    let mut core = [Vec2::MAX, Vec2::MIN];
    for corner in corners(part.bounds) {
        // An icon on a line claims an upright box, whichever way the line runs.
        let point = if rules.follows_line {
            pin.screen + corner * scale
        } else {
            plane.point_on_screen(part, corner, scale)?
        };
        core = [core[0].min(point), core[1].max(point)];
    }
    Some(vec![Claim {
        core: [core[0] - Vec2::new(left, top), core[1] + Vec2::new(right, bottom)],
        radius: 0.0,
    }])
}
