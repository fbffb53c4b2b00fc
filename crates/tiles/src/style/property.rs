//! A layer's property: a constant, or an expression of the zoom and the feature.

use serde_json::Value as Json;

use super::expression::{self, Environment, Expected, Expr, Inputs, ParseError, Reads};
use super::{PropertyType, legacy};
use crate::{Feature, Value};

#[derive(Clone)]
pub struct Property<T> {
    /// The constant value, or what stands in where the expression fails.
    value: T,
    expression: Option<Expr>,
    reads: Reads,
    is_set: bool,
}

impl<T: PropertyType> Property<T> {
    /// The value for a zoom. Where it depends on a feature, this is the default.
    pub fn at(&self, zoom: f32) -> T {
        self.evaluate(&Inputs { zoom, ..Inputs::default() })
    }

    pub fn of(&self, zoom: f32, feature: Feature<'_>) -> T {
        self.evaluate(&Inputs { zoom, feature: Some(feature), ..Inputs::default() })
    }

    /// The value of a `line-gradient` at a share of the line's length.
    pub fn along(&self, line_progress: f32) -> T {
        self.evaluate(&Inputs { line_progress, ..Inputs::default() })
    }

    pub fn varies_with_feature(&self) -> bool {
        self.reads.feature
    }

    /// Whether the style gives this property at all.
    pub fn is_set(&self) -> bool {
        self.is_set
    }

    /// How to blend the values at zooms `lower` and `upper` for a `zoom` between them, in 0..1.
    pub fn zoom_mix(&self, zoom: f32, lower: f32, upper: f32) -> f32 {
        let curve = self.expression.as_ref().and_then(Expr::top_curve).filter(|_| self.reads.zoom);
        curve.map_or(0.0, |curve| {
            curve.progress(zoom.into(), lower.into(), upper.into()).clamp(0.0, 1.0) as f32
        })
    }

    fn evaluate(&self, inputs: &Inputs<'_>) -> T {
        let value = self
            .expression
            .as_ref()
            .and_then(|expression| T::from_value(&*expression.evaluate(inputs)?));
        value.unwrap_or_else(|| self.value.clone())
    }

    pub(super) fn unset(value: T) -> Self {
        Self { value, expression: None, reads: Reads::default(), is_set: false }
    }

    /// With `tokens`, `{name}` in a plain string stands for that property of the feature.
    pub(super) fn parse(
        json: &Json,
        default: T,
        tokens: bool,
        environment: &Environment,
    ) -> Result<Self, ParseError> {
        let mut value = default;
        let is_expression =
            |name| expression::is_operator(name) || T::from_value(&json.into()).is_none();
        let rewritten = if json.is_object() {
            value = json
                .get("default")
                .and_then(|default| T::from_value(&default.into()))
                .unwrap_or(value);
            &legacy::function(json, T::INTERPOLATES, tokens)?
        } else if json[0].as_str().is_some_and(is_expression) {
            json
        } else {
            &legacy::literal(json, tokens)
        };
        let accepts = |value: &Value| T::from_value(value).is_some();
        let expected = Expected { description: T::DESCRIPTION, accepts, is_color: T::IS_COLOR };
        Ok(match expression::compile(rewritten, expected, environment)? {
            (Expr::Literal(constant), _) => {
                Self { is_set: true, ..Self::unset(T::from_value(&constant).unwrap_or(value)) }
            }
            (expression, reads) => {
                Self { value, expression: Some(expression), reads, is_set: true }
            }
        })
    }
}

/// Which features a layer draws.
#[derive(Clone)]
pub struct Filter(Property<bool>);

impl Filter {
    pub fn accepts(&self, zoom: f32, feature: Feature<'_>) -> bool {
        let inputs = Inputs { zoom, feature: Some(feature), ..Inputs::default() };
        self.0
            .expression
            .as_ref()
            .map_or(self.0.value, |expression| expression.holds(&inputs) == Some(true))
    }

    pub(super) fn parse(json: &Json, environment: &Environment) -> Result<Self, ParseError> {
        if json.is_null() || json.as_array().is_some_and(Vec::is_empty) {
            return Ok(Self(Property::unset(true)));
        }
        Property::parse(&legacy::filter(json), false, false, environment).map(Self)
    }
}
