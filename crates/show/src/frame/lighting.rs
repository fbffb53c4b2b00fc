//! How much light falls on a point of a surface, and how much it gives off.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::shot::Part;
use crate::surface::{Form, Material, Point, smoothstep};

const AMBIENT: f32 = 0.28;
const KEY_LIGHT: f32 = 1.15;
const EMISSION: f32 = 0.24;
/// What is left of the light on the side that faces away from it.
const SHADOW: f32 = 0.32;

/// How a point stands to the light and the eye, on whichever side of the surface is seen.
pub(super) struct Facing {
    diffuse: f32,
    /// From 0 in full shadow to 1.
    daylight: f32,
    grazing: f32,
    /// From 0 where the inside is seen to 1.
    outside: f32,
    glint: Vec2,
}

impl Facing {
    /// Over the viewer's left shoulder.
    const TO_LIGHT: Vec3 = vec3(-0.48, 0.6, 0.64);

    #[inline(always)]
    pub fn at(position: Vec3, normal: Vec3) -> Self {
        let to_eye = -position.normalize_or(Vec3::NEG_Z);
        let halfway = (to_eye + Self::TO_LIGHT).normalize_or(Vec3::Z);
        let across = Vec3::Y.cross(halfway).normalize_or(Vec3::X);
        let (towards_light, towards_eye) = (normal.dot(Self::TO_LIGHT), normal.dot(to_eye));
        // The side that is seen changes at a silhouette, so its sign is eased through zero there.
        let seen_side = towards_eye / (towards_eye.abs() + 0.08);
        Self {
            // A rounded `abs`, which leaves no crease along the terminator.
            diffuse: (towards_light * towards_light + 0.01).sqrt() - 0.1,
            daylight: smoothstep(-0.35, 0.8, towards_light * seen_side),
            grazing: 1.0 - towards_eye.abs(),
            outside: smoothstep(-0.3, 0.0, towards_eye),
            glint: vec2(normal.dot(across), normal.dot(halfway.cross(across))),
        }
    }
}

pub(super) struct Lighting {
    material: Material,
    glow: f32,
    form: Form,
}

impl Lighting {
    pub fn of(part: &Part) -> Self {
        let motion = part.snapshot.motion;
        Self {
            material: part.scene().surface.material(),
            form: part.scene().surface.form(),
            glow: 0.65 + 0.3 * motion.energy + 1.3 * motion.punch,
        }
    }

    pub fn glint(&self, facing: &Facing) -> Vec2 {
        if self.form.glossy { facing.glint } else { Vec2::ONE }
    }

    #[inline(always)]
    pub fn shade(&self, facing: &Facing, point: &Point) -> Vec3 {
        match self.material {
            Material::Exact => Vec3::X,
            Material::Reactive | Material::Land => {
                let lit = AMBIENT + (1.0 - AMBIENT) * facing.diffuse;
                let daylight = if self.form.surrounds { 1.0 } else { facing.daylight };
                let shadowed = lit * (SHADOW + (KEY_LIGHT - SHADOW) * daylight);
                // Darker limbs part one coil from the next, and a darker inside shows an opening.
                let relief = match self.form.closed {
                    true => 1.0 - 0.7 * facing.grazing.powi(2),
                    false => 0.55 + 0.45 * facing.outside,
                };
                let surface = vec2(shadowed, EMISSION * self.glow) * point.openness * relief;
                let clear = surface.extend(self.form.rim_haze * facing.grazing.powi(4));
                // Thin fog is dark, and the thickest is the light at the end of a tunnel.
                let haze = Vec3::Z * (0.05 + 1.6 * point.fog.powi(6)) * self.glow;
                clear.lerp(haze, point.fog)
            }
        }
    }
}
