//! Expressions, filters and stop functions, and what a wrong style is told.

use gyrelight_tiles::style::{LayerKind, Property};
use gyrelight_tiles::{Color, DataLayer, Shapes, Slicing};
use proptest::prelude::*;

use crate::*;

fn with_layer(mut layer: Value) -> Result<Basemap, TileError> {
    (layer["id"], layer["source"]) = ("mine".into(), "it".into());
    let source =
        json!({ "type": "geojson", "data": { "type": "FeatureCollection", "features": [] } });
    Basemap::from_json(
        &json!({ "version": 8, "sources": { "it": source }, "layers": [layer] }).to_string(),
    )
}

fn one_feature() -> DataLayer {
    let properties = json!({ "name": "Zürich", "rank": 3, "open": true, "tags": ["a", "b"] });
    let feature = json!({ "type": "Feature", "id": 7, "properties": properties, "geometry": { "type": "Point", "coordinates": [8, 47] } });
    let slicing = Slicing { buffer: 0.0, tolerance: 0.0, line_metrics: false };
    Shapes::from_geojson(&feature).expect("valid GeoJSON").slice(TileId::ROOT, slicing)
}

fn of_feature<T: gyrelight_tiles::style::PropertyType>(property: &Property<T>, zoom: f32) -> T {
    property.of(zoom, one_feature().features().next().expect("a feature"))
}

/// What a `text-field` shows for the feature at zoom 5.
fn text(value: &Value) -> Result<String, TileError> {
    let basemap = with_layer(json!({ "type": "symbol", "layout": { "text-field": value } }))?;
    let LayerKind::Symbol(symbol) = &basemap.style().layers[0].kind else { panic!("not a symbol") };
    Ok(of_feature(&symbol.text_field, 5.0).0.into_iter().map(|span| span.text).collect())
}

fn circle(paint: Value) -> gyrelight_tiles::style::Circle {
    let basemap = with_layer(json!({ "type": "circle", "paint": paint })).expect("a valid layer");
    let LayerKind::Circle(circle) = &basemap.style().layers[0].kind else { panic!("not a circle") };
    *circle.clone()
}

#[test]
fn expressions_give_what_the_specification_says() {
    let (name, rank) = (json!(["get", "name"]), json!(["get", "rank"]));
    for (expression, expected) in [
        (json!("{name} #{rank}{nothing}"), "Zürich #3"),
        (json!(["coalesce", ["get", "nothing"], ["upcase", name]]), "ZÜRICH"),
        (
            json!(["concat", ["length", name], ["slice", name, 1, -2], ["index-of", "r", name]]),
            "6üri2",
        ),
        (json!(["match", rank, [1, 2], "few", 3, "three", "many"]), "three"),
        (json!(["case", ["in", "b", ["get", "tags"]], ["at", 0, ["get", "tags"]], "none"]), "a"),
        (json!(["step", ["zoom"], "far", 5, "near"]), "near"),
        (json!(["interpolate", ["exponential", 2], rank, 1, 0, 4, 70]), "30"),
        (
            json!(["round", ["interpolate", ["cubic-bezier", 0.42, 0, 1, 1], rank, 0, 0, 6, 100]]),
            "32",
        ),
        (
            json!([
                "let",
                "x",
                rank,
                ["let", "x", ["+", ["var", "x"], 1], ["*", ["var", "x"], ["id"]]]
            ]),
            "28",
        ),
        (json!(["to-number", name, "2.5"]), "2.5"),
        (
            json!([
                "concat",
                ["%", -7, rank],
                ["round", -1.5],
                ["typeof", rank],
                ["geometry-type"]
            ]),
            "-1-2numberPoint",
        ),
        (json!(["to-string", ["to-color", "hsl(120, 100%, 50%)"]]), "rgba(0,255,0,1)"),
        (json!(["format", name, { "font-scale": 2 }, "!", "?", {}]), "Zürich!?"),
        (json!(["coalesce", ["image", "absent"], ["get", ["concat", "na", "me"]]]), "Zürich"),
        (json!(["join", ["semiliteral", [name, ["to-string", rank]]], "/"]), "Zürich/3"),
        (json!(["typeof", ["get", "tags"]]), "array<string, 2>"),
        (json!(["to-number", "inf", "0x1F"]), "31"),
        (json!(["concat", 1e21, " ", 1.5e-7, " ", ["/", -1, 0]]), "1e+21 1.5e-7 -Infinity"),
        (json!(["to-string", ["in", "a", ["!", ["get", "open"]]]]), "false"),
        // A failure at run time leaves the default.
        (json!(["+", name, 1]), ""),
    ] {
        assert_eq!(text(&expression).unwrap(), expected, "{expression}");
    }
}

#[test]
fn filters_old_and_new_choose_features() {
    let alps =
        json!({ "type": "Polygon", "coordinates": [[[5, 44], [15, 44], [15, 48], [5, 48]]] });
    for (filter, passes) in [
        (
            json!([
                "all",
                ["==", "$type", "Point"],
                ["in", "rank", 2, 3],
                ["!has", "nothing"],
                ["==", "$id", 7]
            ]),
            true,
        ),
        (json!(["!in", "name", "Bern", "Zürich"]), false),
        (json!(["==", "rank", "3"]), false),
        (json!(["==", "nothing", null]), false),
        (json!(["!in", "nothing", 1, null]), true),
        (json!(["!=", "rank", null]), true),
        // Comparing unlike things is false in the old syntax, and an error in the new.
        (json!(["none", ["<", "name", 5]]), true),
        (json!(["!", ["<", ["get", "name"], 5]]), false),
        (json!(["any", ["==", ["get", "open"], false], [">=", ["zoom"], 5]]), true),
        (json!(["within", alps]), true),
    ] {
        let basemap = with_layer(json!({ "type": "circle", "filter": filter })).unwrap();
        let data = one_feature();
        assert_eq!(
            basemap.style().layers[0].select(data.features(), 5.0).len(),
            usize::from(passes),
            "{filter}"
        );
    }
}

#[test]
fn stop_functions_match_their_expressions_and_say_what_they_depend_on() {
    let stop = |zoom, value, radius| json!([{ "zoom": zoom, "value": value }, radius]);
    for (function, radius, dependence) in [
        (json!(["+", 1, 1]), 2.0, [false, false]),
        (json!({ "base": 2, "stops": [[3, 0], [6, 70]] }), 30.0, [true, false]),
        (
            json!({ "type": "interval", "property": "rank", "stops": [[0, 1], [3, 9]] }),
            9.0,
            [false, true],
        ),
        (
            json!({ "type": "categorical", "property": "name", "stops": [["Bern", 1]], "default": 4 }),
            4.0,
            [false, true],
        ),
        (json!({ "type": "identity", "property": "name" }), 5.0, [false, true]),
        (
            json!({ "property": "rank", "stops": [stop(0, 0, 0), stop(0, 6, 2), stop(10, 0, 0), stop(10, 6, 6)] }),
            2.0,
            [true, true],
        ),
        (
            json!({ "base": 2, "property": "rank", "stops": [stop(4, 0, 0), stop(4, 6, 2), stop(6, 0, 0), stop(6, 6, 8)] }),
            2.0,
            [true, true],
        ),
    ] {
        let property = circle(json!({ "circle-radius": function })).radius;
        let found = (
            of_feature(&property, 5.0),
            [property.zoom_mix(5.0, 4.0, 6.0) > 0.0, property.varies_with_feature()],
        );
        assert_eq!(found, (radius, dependence), "{function}");
    }
}

#[test]
fn mixing_with_a_grey_in_hcl_keeps_the_other_colours_hue() {
    let color = circle(json!({ "circle-color": ["interpolate-hcl", ["linear"], ["zoom"], 0, "white", 10, "green"] })).color;
    let Color { r, g, b, .. } = color.at(5.0);
    assert!(g > r + 0.1 && g > b + 0.1, "{r} {g} {b}");
}

#[test]
fn a_wrong_style_names_its_file_layer_and_property() {
    let folder = tempfile::tempdir().unwrap();
    for (key, value, cause) in [
        ("paint", json!({ "fill-color": "bleu" }), "fill-color: expected a colour, found \"bleu\""),
        ("paint", json!({ "fill-opacity": ["step", ["zoom"], 0, 5, "1"] }), "expected a number"),
        ("paint", json!({ "fill-opacity": ["step", ["zoom"], 0, 5, 1, 4, 0] }), "rising order"),
        ("paint", json!({ "fill-translate-anchor": "Map" }), "one of \"map\" \"viewport\""),
        ("filter", json!(["equals", 1, 1]), "filter: there is no \"equals\" operator"),
        ("source", json!("other"), "not one of the style's"),
        ("type", json!("fil"), "use background, fill"),
    ] {
        let mut style = style_of(json!({ "type": "vector", "url": "gyrelight://world" }));
        style["layers"][0][key] = value;
        fails_with(
            open_style(&write(folder.path(), "mine.json", style.to_string())),
            &["mine.json", "layer \"sea\"", cause],
        );
    }
    fails_with(
        open_style(&write(folder.path(), "cut.json", "{\n\"version\": 8,")),
        &["cut.json", "line 2"],
    );
    fails_with(open_style("dusk"), &["dusk", "day and night"]);
}

#[test]
fn a_style_saved_on_windows_reads_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let text =
        "\u{feff}{\r\n\"version\": 8, \"name\": \"Été\", \"zoom\": 3, \"layers\": []\r\n}\r\n";
    for bytes in
        [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        assert_eq!(
            open_style(&write(folder.path(), "style.json", bytes)).unwrap().style().camera.zoom,
            Some(3.0)
        );
    }
}

#[test]
fn whatever_is_unsupported_is_named_once() {
    let layer = |id, kind| json!({ "id": id, "type": kind, "paint": { "background-sparkle": 1, "background-opacity": ["elevation"] } });
    let layers = [
        layer("a", "background"),
        layer("b", "background"),
        layer("c", "hillshade"),
        layer("d", "hillshade"),
    ];
    let basemap =
        Basemap::from_json(&json!({ "version": 8, "layers": layers }).to_string()).unwrap();
    let warnings = basemap.take_warnings();
    assert_eq!((warnings.len(), basemap.style().layers.len()), (3, 2));
    assert!(
        ["elevation", "background-sparkle", "hillshade"]
            .iter()
            .zip(&warnings)
            .all(|(name, warning)| warning.contains(name))
    );
}

#[test]
fn variables_cannot_make_a_short_expression_endless() {
    let doubled = (0..40).fold(json!(["var", "x"]), |body, _| {
        json!(["let", "x", ["+", ["var", "x"], ["var", "x"]], body])
    });
    fails_with(text(&json!(["let", "x", ["zoom"], doubled])), &["too large"]);
}

fn expressions() -> impl Strategy<Value = Value> {
    const OPERATORS: &str = "literal get has zoom case match step interpolate linear let var format coalesce at in index-of \
        slice length array to-number to-color to-rgba rgba concat split join == < ! all - / ^ within image";
    let operator = || prop::sample::select(OPERATORS.split(' ').collect::<Vec<_>>());
    let leaves = prop::sample::select(vec![
        json!(null),
        json!(true),
        json!(-1),
        json!(2.5),
        json!("name"),
        json!("tags"),
        json!({}),
    ]);
    leaves.prop_recursive(4, 40, 5, move |inner| {
        (operator(), prop::collection::vec(inner, 0..5))
            .prop_map(|(name, arguments)| [json!(name)].into_iter().chain(arguments).collect())
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_expression_gives_text_or_an_error_that_names_its_property(expression in expressions()) {
        if let Err(error) = text(&expression) {
            prop_assert!(error.to_string().starts_with("layer \"mine\": text-field: "), "{error}");
        }
    }
}

#[test]
fn a_short_expression_cannot_grow_a_text_without_end() {
    let compile = |name: Value| {
        let layer =
            json!({ "id": "a", "type": "background", "paint": { "background-pattern": name } });
        gyrelight_tiles::style::Style::from_json(&json!({ "version": 8, "layers": [layer] }))
    };
    let squared =
        |inner| json!(["let", "a", inner, ["join", ["split", ["var", "a"], ""], ["var", "a"]]]);
    let quoted = |inner| json!(["to-string", ["split", inner, ""]]);
    assert!(compile((0..8).fold(json!("abcd"), |inner, _| squared(inner))).is_ok());
    assert!(compile((0..50).fold(json!("abcd"), |inner, _| quoted(inner))).is_ok());
    let copies: Vec<_> =
        [json!("concat")].into_iter().chain(vec![json!(["var", "a"]); 9000]).collect();
    fails_with(compile(json!(["let", "a", "x".repeat(1 << 20), copies])), &["too large"]);
}
