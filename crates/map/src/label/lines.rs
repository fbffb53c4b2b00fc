//! Makes the lines that labels follow: pieces of one road joined, and cut at the tile's edge.

use std::collections::HashMap;

use glam::Vec2;
use gyrelight_tiles::mesh::clip_to_tile;

/// Joins lines that have the same text and meet end to start. The joined line takes the place of
/// the piece that it starts with, and the other pieces are left empty.
pub(super) fn join(lines: &mut [(&str, &mut Vec<Vec2>)]) {
    let key =
        |text, point: Option<&Vec2>| (text, point.map(|point| point.to_array().map(f32::to_bits)));
    let (mut by_start, mut by_end) = (HashMap::new(), HashMap::new());
    for index in 0..lines.len() {
        let text = lines[index].0;
        let before = by_end.remove(&key(text, lines[index].1.first()));
        let after = by_start
            .remove(&key(text, lines[index].1.last()))
            .filter(|after| Some(*after) != before);
        let chain: Vec<usize> = [before, Some(index), after].into_iter().flatten().collect();
        for piece in &chain[1..] {
            let points = std::mem::take(lines[*piece].1);
            lines[chain[0]].1.extend(points.iter().skip(1));
        }
        by_start.insert(key(text, lines[chain[0]].1.first()), chain[0]);
        by_end.insert(key(text, lines[chain[0]].1.last()), chain[0]);
    }
}

/// The stretches of a line that lie inside the tile.
pub(super) fn clip(line: &[Vec2]) -> Vec<Vec<Vec2>> {
    let mut pieces: Vec<Vec<Vec2>> = Vec::new();
    for &[from, to] in line.array_windows().filter(|[from, to]| from != to) {
        let (from, to) = (from.as_dvec2(), to.as_dvec2());
        if let Some((enter, leave)) = clip_to_tile(from, to) {
            let [start, end] = [enter, leave].map(|t| from.lerp(to, t).round().as_vec2());
            match pieces.last_mut() {
                Some(piece) if piece.last() == Some(&start) => piece.push(end),
                _ => pieces.push(vec![start, end]),
            }
        }
    }
    pieces.iter_mut().for_each(Vec::dedup);
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    fn along_x(xs: &[f32]) -> Vec<Vec2> {
        xs.iter().map(|x| Vec2::new(*x, 10.0)).collect()
    }

    #[test]
    fn pieces_of_one_road_join_in_any_order() {
        let [mut a, mut b, mut c, mut other] =
            [[0.0, 1.0], [2.0, 3.0], [1.0, 2.0], [3.0, 4.0]].map(|xs| along_x(&xs));
        join(&mut [("Main", &mut a), ("Main", &mut b), ("Main", &mut c), ("Side", &mut other)]);
        assert_eq!((a, b.len(), c.len(), other.len()), (along_x(&[0.0, 1.0, 2.0, 3.0]), 0, 0, 2));
    }

    #[test]
    fn a_line_that_leaves_and_returns_is_two() {
        let mut line = along_x(&[100.0, -100.0]);
        line.extend([Vec2::new(-100.0, 50.0), Vec2::new(300.0, 50.0)]);
        assert_eq!(
            clip(&line),
            [along_x(&[100.0, 0.0]), vec![Vec2::new(0.0, 50.0), Vec2::new(300.0, 50.0)]]
        );
    }
}
