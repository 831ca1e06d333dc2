//! JSON, without white space and with like objects as rows.

use proptest::prelude::*;
use serde_json::{Deserializer, Map, Value, json};

use super::{for_all, reshaped, value};

fn scalar() -> impl Strategy<Value = Value> {
    let tricky = prop::sample::select(&["…", "\\u003c", "<\n>", "rows of {", "}:\n"][..]);
    prop_oneof![
        value().prop_map(Value::from),
        tricky.prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        Just(Value::Null),
        Just(json!([1, {"a": []}])),
    ]
}

/// Objects with the same keys, whose values are shared or their own.
fn records() -> impl Strategy<Value = Value> {
    let field = (value(), scalar(), prop::collection::vec(scalar(), 8), any::<bool>());
    (prop::collection::vec(field, 1..5), 1..8_usize).prop_map(|(fields, count)| {
        let record = |at: usize| {
            let fields = fields.iter().map(|(key, usual, own, is_shared)| {
                (key.clone(), if *is_shared { usual } else { &own[at] }.clone())
            });
            Value::Object(fields.collect())
        };
        (0..count).map(record).collect()
    })
}

/// Takes one value and the mark after it off the start of `text`.
fn take_value(text: &mut &str) -> Value {
    let mut values = Deserializer::from_str(text).into_iter();
    let value = values.next().unwrap().unwrap();
    *text = text.get(values.byte_offset() + 1..).unwrap_or_default();
    value
}

fn expand(view: &str) -> Value {
    let Some(rows) = view.strip_prefix("[rows of {") else {
        return serde_json::from_str(view).unwrap();
    };
    let (mut pattern, rows) = rows.split_once(":\n").unwrap();
    let mut fields = Vec::new();
    while !pattern.is_empty() {
        let key = take_value(&mut pattern).as_str().unwrap().to_owned();
        let rest = pattern.strip_prefix('…').inspect(|rest| pattern = rest.split_at(1).1);
        fields.push((key, rest.is_none().then(|| take_value(&mut pattern))));
    }
    let record = |mut row: &str| {
        let field = |(key, shared): &(String, Option<Value>)| {
            (key.clone(), shared.clone().unwrap_or_else(|| take_value(&mut row)))
        };
        Value::Object(fields.iter().map(field).collect::<Map<_, _>>())
    };
    rows.lines().map(record).collect()
}

#[test]
fn a_compact_document_has_the_same_values() {
    for_all(records(), |records| {
        let view = reshaped("aws orders list", &format!("{records:#}\n"));
        view.inspect(|view| assert_eq!(expand(view), records, "\n{view}")).is_some()
    });
}
