//! The types that properties have, and how an expression's value becomes each.

use crate::{Color, Span, Value};

/// A type that a property can have.
pub trait PropertyType: Clone {
    /// What a style must write, for error messages.
    const DESCRIPTION: &'static str;
    /// Whether a stop function of this type blends between its stops unless told otherwise.
    const INTERPOLATES: bool = false;
    const IS_COLOR: bool = false;

    fn from_value(value: &Value) -> Option<Self>;
}

impl PropertyType for f32 {
    const DESCRIPTION: &'static str = "a number";
    const INTERPOLATES: bool = true;

    fn from_value(value: &Value) -> Option<Self> {
        value.as_number().map(|number| number as Self).filter(|number| number.is_finite())
    }
}

impl PropertyType for bool {
    const DESCRIPTION: &'static str = "true or false";

    fn from_value(value: &Value) -> Option<Self> {
        value.as_bool()
    }
}

impl PropertyType for Color {
    const DESCRIPTION: &'static str = "a colour";
    const INTERPOLATES: bool = true;
    const IS_COLOR: bool = true;

    fn from_value(value: &Value) -> Option<Self> {
        value.to_color()
    }
}

/// The name of an image or a font.
impl PropertyType for String {
    const DESCRIPTION: &'static str = "a name";

    fn from_value(value: &Value) -> Option<Self> {
        matches!(value, Value::String(_) | Value::Number(_)).then(|| value.to_text().into_owned())
    }
}

impl<T: PropertyType> PropertyType for Option<T> {
    const DESCRIPTION: &'static str = T::DESCRIPTION;
    const INTERPOLATES: bool = T::INTERPOLATES;
    const IS_COLOR: bool = T::IS_COLOR;

    fn from_value(value: &Value) -> Option<Self> {
        if value.as_str() == Some("") { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: PropertyType> PropertyType for Vec<T> {
    const DESCRIPTION: &'static str = "a list";

    fn from_value(value: &Value) -> Option<Self> {
        value.as_array()?.iter().map(T::from_value).collect()
    }
}

impl<const N: usize> PropertyType for [f32; N] {
    const DESCRIPTION: &'static str = match N {
        2 => "two numbers",
        3 => "three numbers",
        _ => "four numbers",
    };
    const INTERPOLATES: bool = true;

    fn from_value(value: &Value) -> Option<Self> {
        Vec::from_value(value)?.try_into().ok()
    }
}

/// A label's text, in spans.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text(pub Vec<Span>);

impl PropertyType for Text {
    const DESCRIPTION: &'static str = "text";

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Formatted(spans) => Some(Self(spans.clone())),
            Value::Null | Value::Array(_) | Value::Object(_) => None,
            _ => Some(Self(vec![Span { text: value.to_text().into_owned(), ..Span::default() }])),
        }
    }
}

/// Pixels at the top, right, bottom and left, written as in CSS with one to four numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Padding(pub [f32; 4]);

impl PropertyType for Padding {
    const DESCRIPTION: &'static str = "one to four numbers";
    const INTERPOLATES: bool = true;

    fn from_value(value: &Value) -> Option<Self> {
        Some(Self(
            match f32::from_value(value).map(|all| vec![all]).or_else(|| Vec::from_value(value))?[..]
            {
                [all] => [all; 4],
                [vertical, horizontal] => [vertical, horizontal, vertical, horizontal],
                [top, horizontal, bottom] => [top, horizontal, bottom, horizontal],
                [top, right, bottom, left] => [top, right, bottom, left],
                _ => return None,
            },
        ))
    }
}
