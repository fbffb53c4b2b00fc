//! GeoJSON as a layer: points become markers, lines become routes, and polygons join the style.

mod properties;

use std::collections::HashMap;
use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use glam::DVec2;
use gyrelight_geo::LonLat;
use gyrelight_gpu::BoxError;
use gyrelight_tiles::{Basemap, GeometryKind, Shape, Shapes, Way, feature_name};
use image::{DynamicImage, RgbaImage};
use serde_json::Value as Json;

use super::path::bounds_of;
use super::{Avatar, Color, Icon, Marker, Mesh, Model, Path, Route, Things};
use properties::{area_style, color, file_named, number};

/// A great circle is up to a thousand points, however few it is written with.
const MAX_ROUTE_POINTS: usize = 10_000_000;
/// Pictures are kept no larger than an avatar is drawn at the highest pixel ratio.
const PICTURE_SIDE_PX: u32 = 512;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct GeoJsonError(String);

/// The contents of a GeoJSON document, styled by its features' properties.
///
/// Append `things` to a renderer's, and pass `areas` to [`Map::overlaid`](crate::Map::overlaid).
pub struct GeoJson {
    pub things: Things,
    /// The polygons, if there are any. They are cut into tiles, so that they bend with the ground.
    pub areas: Option<Basemap>,
    /// The north-west and south-east corners of it all, in world coordinates.
    pub bounds: [DVec2; 2],
    /// The pictures and models that it names, and the models' own pictures.
    pub files: Vec<PathBuf>,
}

impl GeoJson {
    /// Reads a feature collection, a feature or a geometry. The pictures and models that it names
    /// are found from `folder`, and `read_picture` decodes the pictures.
    pub fn read(
        document: &Json,
        folder: &FilePath,
        read_picture: &dyn Fn(&FilePath) -> Result<RgbaImage, BoxError>,
    ) -> Result<Self, GeoJsonError> {
        let mut reader = Reader {
            folder,
            read_picture,
            pictures: HashMap::new(),
            meshes: HashMap::new(),
            things: Things::default(),
            areas: Vec::new(),
            corners: Vec::new(),
            route_points: 0,
        };
        let features =
            document["features"].as_array().map_or(std::slice::from_ref(document), Vec::as_slice);
        for (feature, number) in features.iter().zip(1..) {
            reader
                .add(feature)
                .map_err(|cause| GeoJsonError(format!("feature {number}: {cause}")))?;
        }
        if reader.corners.is_empty() {
            return Err(GeoJsonError("it has no points, lines or polygons to show".into()));
        }
        let areas =
            (!reader.areas.is_empty()).then(|| Basemap::from_json(&area_style(&reader.areas)));
        let areas = areas.transpose().map_err(|cause| GeoJsonError(cause.to_string()))?;
        let named =
            reader.pictures.keys().chain(reader.meshes.keys()).map(|name| folder.join(name));
        let files = named.chain(reader.meshes.values().flat_map(|mesh| mesh.image_files.clone()));
        Ok(Self {
            files: files.collect(),
            things: reader.things,
            areas,
            bounds: bounds_of(reader.corners),
        })
    }

    /// A GPX file's segments as routes, and its waypoints as markers.
    pub fn from_way(way: &Way) -> Result<Self, GeoJsonError> {
        let (mut things, mut corners) = (Things::default(), Vec::new());
        for segment in way.segments.iter().filter(|segment| segment.len() > 1) {
            let path = Path::new(&segment.iter().map(|fix| fix.place).collect::<Vec<_>>());
            corners.extend(path.bounds);
            things.routes.push(Route::new(path));
        }
        for (place, name) in &way.waypoints {
            corners.push(place.wrapped().to_world());
            things.markers.push(Marker::new(*place, name));
        }
        if things.is_empty() {
            return Err(GeoJsonError("it has no track, route or waypoint to show".into()));
        }
        Ok(Self { things, areas: None, bounds: bounds_of(corners), files: Vec::new() })
    }
}

struct Reader<'a> {
    folder: &'a FilePath,
    read_picture: &'a dyn Fn(&FilePath) -> Result<RgbaImage, BoxError>,
    pictures: HashMap<&'a str, Arc<RgbaImage>>,
    meshes: HashMap<&'a str, Arc<Mesh>>,
    things: Things,
    areas: Vec<&'a Json>,
    corners: Vec<DVec2>,
    route_points: usize,
}

impl<'a> Reader<'a> {
    fn add(&mut self, feature: &'a Json) -> Result<(), BoxError> {
        let (Shapes(shapes), properties) = (Shapes::from_geojson(feature)?, &feature["properties"]);
        for shape in &shapes {
            for part in shape.parts() {
                let points: Vec<_> = part.collect();
                self.corners.extend(bounds_of(points.iter().copied()));
                match shape.kind {
                    GeometryKind::Point => {
                        for point in points {
                            self.add_point(LonLat::from_world(point), properties, shape)?;
                        }
                    }
                    GeometryKind::Line => self.add_line(points, properties, shape)?,
                    GeometryKind::Polygon => {}
                }
            }
        }
        self.areas.extend(
            shapes.iter().any(|shape| shape.kind == GeometryKind::Polygon).then_some(feature),
        );
        Ok(())
    }

    fn add_point(
        &mut self,
        place: LonLat,
        properties: &'a Json,
        shape: &Shape,
    ) -> Result<(), BoxError> {
        if let Some(avatar) = self.avatar(place, properties)? {
            self.things.avatars.push(avatar);
        } else if let Some(name) = file_named(properties, "marker-model")? {
            let mesh = cached(&mut self.meshes, name, || Ok(Mesh::open(&self.folder.join(name))?))?;
            let model = Model::new(mesh, place);
            self.things.models.push(Model {
                heading: number(properties, "marker-heading", -360.0, 360.0)?
                    .unwrap_or(model.heading),
                scale: number(properties, "marker-scale", 0.0, 1e7)?.unwrap_or(model.scale),
                ..model
            });
        } else {
            let icon = match self.picture(properties, "marker-image")? {
                Some(image) => Icon::Image { image, height: 32.0, anchor: [0.5, 0.5] },
                None => Icon::Dot { color: color(properties, "marker-color")?, diameter: 14.0 },
            };
            let attributes = Some(shape.attributes.clone());
            self.things.markers.push(Marker {
                icon,
                attributes,
                ..Marker::new(place, title(properties))
            });
        }
        Ok(())
    }

    fn add_line(
        &mut self,
        points: Vec<DVec2>,
        properties: &'a Json,
        shape: &Shape,
    ) -> Result<(), BoxError> {
        let path = Arc::new(match properties["great-circle"] == true {
            true => Path::arcs(&points.into_iter().map(LonLat::from_world).collect::<Vec<_>>()),
            false => Path::from_world(points),
        });
        self.route_points += path.points.len();
        if self.route_points > MAX_ROUTE_POINTS {
            return Err(
                format!("the lines up to here need more than {MAX_ROUTE_POINTS} points").into()
            );
        }
        self.corners.extend(path.bounds);
        if let Some(avatar) = self.avatar(LonLat::default(), properties)? {
            let seconds = 0.0..number(properties, "avatar-seconds", 0.0, 1e6)?.unwrap_or(10.0);
            self.things.avatars.push(Avatar { path: path.clone(), seconds, ..avatar });
        }
        let mut route = Route::new(path);
        route.color = color(properties, "stroke")?;
        route.color.a *= number(properties, "stroke-opacity", 0.0, 1.0)?.unwrap_or(1.0) as f32;
        route.width = number(properties, "stroke-width", 0.0, 100.0)?
            .map_or(route.width, |width| width as f32);
        if route.color.a < 1.0 || route.width < 3.0 {
            route.outline = Color::TRANSPARENT;
        }
        route.attributes = Some(shape.attributes.clone());
        self.things.routes.extend((route.width > 0.0).then_some(route));
        Ok(())
    }

    fn avatar(&mut self, place: LonLat, properties: &'a Json) -> Result<Option<Avatar>, BoxError> {
        let picture = self.picture(properties, "avatar-image")?;
        if picture.is_none() && properties["avatar"] != true {
            return Ok(None);
        }
        let color = color(properties, "marker-color")?;
        Ok(Some(Avatar { picture, color, ..Avatar::new(place, title(properties)) }))
    }

    fn picture(
        &mut self,
        properties: &'a Json,
        key: &str,
    ) -> Result<Option<Arc<RgbaImage>>, BoxError> {
        let read = |name| {
            cached(&mut self.pictures, name, || {
                (self.read_picture)(&self.folder.join(name)).map(reduced)
            })
        };
        file_named(properties, key)?.map(read).transpose()
    }
}

fn cached<'a, T>(
    known: &mut HashMap<&'a str, Arc<T>>,
    name: &'a str,
    read: impl FnOnce() -> Result<T, BoxError>,
) -> Result<Arc<T>, BoxError> {
    if !known.contains_key(name) {
        known.insert(name, Arc::new(read()?));
    }
    Ok(known[name].clone())
}

fn reduced(picture: RgbaImage) -> RgbaImage {
    if picture.width().max(picture.height()) <= PICTURE_SIDE_PX {
        return picture;
    }
    DynamicImage::from(picture).thumbnail(PICTURE_SIDE_PX, PICTURE_SIDE_PX).into()
}

fn title(properties: &Json) -> &str {
    feature_name(properties).unwrap_or_default()
}
