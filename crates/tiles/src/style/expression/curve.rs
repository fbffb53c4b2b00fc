//! `step` and `interpolate`.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::{Expr, Inputs};
use crate::color::ColorSpace;
use crate::error::fail;
use crate::{TileError, Value};

#[derive(Clone)]
pub(crate) struct Curve {
    pub input: Expr,
    pub easing: Easing,
    pub space: ColorSpace,
    /// Ascending and never empty. A step's first stop is minus infinity.
    pub stops: Vec<(f64, Expr)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Easing {
    Step,
    /// Linear when the base is 1.
    Exponential(f64),
    CubicBezier([f64; 4]),
}

impl Easing {
    pub fn parse(json: &Json) -> Result<Self, TileError> {
        let numbers: Vec<f64> =
            json.as_array().into_iter().flatten().filter_map(Json::as_f64).collect();
        Ok(match (json[0].as_str(), &numbers[..]) {
            (Some("linear"), _) => Self::Exponential(1.0),
            (Some("exponential"), &[base]) => Self::Exponential(base),
            (Some("cubic-bezier"), &[x1, y1, x2, y2]) => Self::CubicBezier([x1, y1, x2, y2]),
            _ => fail!(
                "expected [\"linear\"], [\"exponential\", base] or [\"cubic-bezier\", x1, y1, x2, y2], found {json}"
            ),
        })
    }
}

impl Curve {
    pub fn evaluate<'a>(&'a self, inputs: &Inputs<'a>) -> Option<Cow<'a, Value>> {
        let input = self.input.evaluate(inputs)?.as_number().filter(|input| !input.is_nan())?;
        let after = self.stops.partition_point(|(stop, _)| *stop <= input);
        let (lower, from) = &self.stops[after.saturating_sub(1)];
        let from = from.evaluate(inputs)?;
        match self.stops.get(after) {
            Some((upper, to)) if after > 0 && !self.is_step() => {
                mix(&from, &*to.evaluate(inputs)?, self.progress(input, *lower, *upper), self.space)
                    .map(Cow::Owned)
            }
            _ => Some(from),
        }
    }

    fn is_step(&self) -> bool {
        self.easing == Easing::Step
    }

    /// How far `input` is from `lower` to `upper`, eased.
    pub fn progress(&self, input: f64, lower: f64, upper: f64) -> f64 {
        let (done, span) = (input - lower, upper - lower);
        match self.easing {
            _ if span == 0.0 => 0.0,
            Easing::Step => 0.0,
            Easing::Exponential(1.0) => done / span,
            Easing::Exponential(base) => (base.powf(done) - 1.0) / (base.powf(span) - 1.0),
            Easing::CubicBezier(handles) => cubic_bezier(handles, done / span),
        }
    }
}

/// The space in which each of the `interpolate` operators mixes colours.
pub(super) fn blend_space(operator: &str) -> Option<ColorSpace> {
    Some(match operator {
        "interpolate" => ColorSpace::Rgb,
        "interpolate-lab" => ColorSpace::Lab,
        "interpolate-hcl" => ColorSpace::Hcl,
        "interpolate-oklab" => ColorSpace::Oklab,
        "interpolate-oklch" => ColorSpace::Oklch,
        _ => return None,
    })
}

/// CSS's easing curve. Its x only rises, so bisection finds the parameter.
fn cubic_bezier([x1, y1, x2, y2]: [f64; 4], x: f64) -> f64 {
    let along = |first: f64, second: f64, t: f64| {
        3.0 * (1.0 - t) * t * ((1.0 - t) * first + t * second) + t * t * t
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..24 {
        let middle = f64::midpoint(low, high);
        if along(x1, x2, middle) < x { low = middle } else { high = middle }
    }
    along(y1, y2, f64::midpoint(low, high))
}

fn mix(from: &Value, to: &Value, t: f64, space: ColorSpace) -> Option<Value> {
    match (from, to) {
        (Value::Number(from), Value::Number(to)) => Some(Value::Number(from + (to - from) * t)),
        (Value::Array(from), Value::Array(to)) if from.len() == to.len() => from
            .iter()
            .zip(to)
            .map(|(from, to)| mix(from, to, t, space))
            .collect::<Option<_>>()
            .map(Value::Array),
        _ => Some(Value::Color(from.to_color()?.mix(to.to_color()?, t as f32, space))),
    }
}
