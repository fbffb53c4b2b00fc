//! A track on the map: the way ahead, the way behind, the rider, and posts that count the kilometres.

use std::sync::Arc;

use gyrelight_geo::flight::{Reading, Track};
use gyrelight_geo::{LonLat, smoothstep};
use gyrelight_map::things::{ACCENT, Color, Icon, Marker, Path, Route, Things};
use image::RgbaImage;

use super::cards::Card;

const ROUTE_PX: f32 = 7.0;
const AHEAD_PX: f32 = 4.0;
const AHEAD: Color = Color { a: 0.35, ..ACCENT };
const RIDER_PX: f32 = 24.0;
const POST_PX: f32 = 11.0;
const MAX_POSTS: f64 = 12.0;

/// A track, and where its parts are among the map's things.
pub struct Ride {
    track: Track,
    /// The ways behind follow it, one for each segment.
    first_route: usize,
    /// The posts follow it, and the rider comes last.
    first_marker: usize,
    /// The distance of each post.
    post_metres: Vec<f64>,
}

impl Ride {
    pub fn new(track: Track, things: &mut Things) -> Self {
        let path = |segment: &[Reading]| Path::new(&segment.iter().map(place).collect::<Vec<_>>());
        let paths: Vec<_> = track.segments().map(path).map(Arc::new).collect();
        let routes = || paths.iter().cloned().map(Route::new);
        let ahead =
            |route| Route { color: AHEAD, outline: Color::TRANSPARENT, width: AHEAD_PX, ..route };
        things.routes.extend(routes().map(ahead));
        // Labels are planned ahead of the rider, so a blank marker keeps them off it while it waits.
        let image = Arc::new(RgbaImage::new(1, 1));
        let icon = Icon::Image { image, height: RIDER_PX, anchor: [0.5; 2] };
        things.markers.push(Marker { icon, ..Marker::new(place(&track.at(0.0)), "") });
        let (first_route, first_marker) = (things.routes.len(), things.markers.len());
        things.routes.extend(routes().map(|route| Route { width: ROUTE_PX, ..route }));

        let dot = |diameter, place, text| Marker {
            icon: Icon::Dot { color: ACCENT, diameter },
            displaces_labels: false,
            ..Marker::new(place, text)
        };
        let post_metres = post_metres(track.end().metres);
        for &metres in &post_metres {
            let at = place(&track.at_metres(metres));
            things.markers.push(dot(POST_PX, at, format!("{} km", metres / 1000.0)));
        }
        things.markers.push(dot(RIDER_PX, LonLat::default(), String::new()));
        Self { track, first_route, first_marker, post_metres }
    }

    /// Brings the rider to a share of the way, and returns the gauges for there.
    pub fn stage(&self, things: &mut Things, share: f64, rider_opacity: f32) -> Vec<Card> {
        let reading = self.track.at(share);
        let behind = things.routes[self.first_route..].iter_mut();
        for (route, segment) in behind.zip(self.track.segments()) {
            let (from, to) = (segment[0].metres, segment[segment.len() - 1].metres);
            route.drawn = ((reading.metres - from) / (to - from).max(1.0)).clamp(0.0, 1.0);
        }
        let fade_metres = self.track.end().metres / 100.0;
        let (posts, rider) =
            things.markers[self.first_marker..].split_at_mut(self.post_metres.len());
        for (post, metres) in posts.iter_mut().zip(&self.post_metres) {
            post.opacity = smoothstep(metres - fade_metres, *metres, reading.metres) as f32;
        }
        (rider[0].place, rider[0].opacity) = (place(&reading), rider_opacity);
        Card::gauges(&reading, &self.track)
    }
}

fn place(reading: &Reading) -> LonLat {
    LonLat::from_world(reading.world).wrapped()
}

/// Every 1, 2, 5, 10, 20... kilometres, as few as will do.
fn post_metres(total: f64) -> Vec<f64> {
    let mut spacings = (3..20).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10_f64.powi(power)));
    let spacing = spacings.find(|spacing| total / spacing <= MAX_POSTS).unwrap_or(total);
    (1..=(total / spacing) as u32).map(|post| f64::from(post) * spacing).collect()
}

#[cfg(test)]
mod tests {
    use gyrelight_geo::flight::Fix;

    use super::*;

    #[test]
    fn posts_stand_at_round_distances_and_show_once_they_are_passed() {
        let fix = |lon| Fix { place: LonLat::new(lon, 0.0), elevation: None, time: None };
        let mut things = Things::default();
        let ride = Ride::new(Track::new(&[vec![fix(0.0), fix(0.2)]]).unwrap(), &mut things);
        ride.stage(&mut things, 0.25, 1.0);
        let shown =
            things.markers[ride.first_marker..].iter().filter(|marker| marker.opacity > 0.0);
        let shown: Vec<_> =
            shown.map(|it| (&*it.text, (it.place.lon * 111_195.0).round())).collect();
        assert_eq!(shown, [("2 km", 2000.0), ("4 km", 4000.0), ("", 5560.0)]);
    }
}
