//! Seeded random schemas and instances. A JSON Schema validator, not hookgen, judges the instances.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::hard_schemas::Trial;

const KEYS: &[&str] = &[
    "id",
    "name",
    "type",
    "toolName",
    "tool_name",
    "value",
    "items",
    "class",
    "größe",
    "a b",
    "$x",
    "2d",
];

/// `HOOKGEN_SEED` picks another batch.
pub fn trials() -> Vec<(String, Trial)> {
    let seed = std::env::var("HOOKGEN_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut rng = Rng::with_seed(seed);
    let trials: Vec<_> = (0..20)
        .map(|index| (format!("random{index}"), trial(&mut rng)))
        .collect();
    let count =
        |pick: fn(&Trial) -> usize| trials.iter().map(|(_, trial)| pick(trial)).sum::<usize>();
    assert!(count(|trial| trial.roundtrip.len()) > 200 && count(|trial| trial.reject.len()) > 100);
    trials
}

fn trial(rng: &mut Rng) -> Trial {
    let shape = Shape::Object(object(rng, 3, ""));
    let defs = |lenient| json!({"Payload": shape.schema(lenient)});
    let validator = |lenient| {
        jsonschema::validator_for(&json!({"$ref": "#/$defs/Payload", "$defs": defs(lenient)}))
            .unwrap()
    };
    let (strict, lenient) = (validator(false), validator(true));
    let mut trial = Trial {
        defs: defs(false),
        roundtrip: vec![],
        reject: vec![],
        tolerate: vec![],
        except: vec![],
    };
    for round in 0..40 {
        let mut value = shape.instance(rng, &shape, 4);
        if round % 3 > 0 {
            damage(rng, &mut value);
        }
        match (strict.is_valid(&value), lenient.is_valid(&value)) {
            (true, _) => trial.roundtrip.push(value),
            (false, true) => trial.tolerate.push(value),
            (false, false) => trial.reject.push(value),
        }
    }
    trial
}

enum Shape {
    Scalar(&'static str),
    Instant,
    Any,
    Enum,
    /// The payload again.
    Recursion,
    Nullable(Box<Shape>),
    List(Box<Shape>),
    Map(Box<Shape>),
    Object(Object),
    Tagged(Vec<Object>),
    Untagged(Vec<Shape>),
}

struct Object {
    /// Each key, whether it is required, and its shape.
    fields: Vec<(String, bool, Shape)>,
    extra: Option<Box<Shape>>,
    is_closed: bool,
    is_split_by_all_of: bool,
}

fn shape(rng: &mut Rng, depth: u32) -> Shape {
    let inner = |rng: &mut Rng| Box::new(shape(rng, depth - 1));
    match rng.u32(..if depth == 0 { 7 } else { 15 }) {
        kind @ 0..4 => Shape::Scalar(["string", "integer", "number", "boolean"][kind as usize]),
        4 => Shape::Instant,
        5 => Shape::Any,
        6 => Shape::Enum,
        7 => Shape::Nullable(inner(rng)),
        8 => Shape::List(inner(rng)),
        9 => Shape::Map(inner(rng)),
        10 if rng.bool() => Shape::List(Box::new(Shape::Recursion)),
        10 => Shape::Nullable(Box::new(Shape::Recursion)),
        11 | 12 => Shape::Object(object(rng, depth - 1, "")),
        13 => Shape::Tagged(
            (0..rng.u32(2..4))
                .map(|_| object(rng, depth - 1, ""))
                .collect(),
        ),
        _ => {
            let objects = ["left", "right"].map(|side| Shape::Object(object(rng, depth - 1, side)));
            let mut variants = Vec::from([
                Shape::Scalar("string"),
                Shape::Scalar("integer"),
                Shape::List(inner(rng)),
            ]);
            variants.extend(objects);
            rng.shuffle(&mut variants);
            variants.truncate(rng.usize(2..5));
            Shape::Untagged(variants)
        }
    }
}

fn object(rng: &mut Rng, depth: u32, prefix: &str) -> Object {
    let count = rng.usize(1..3) + depth as usize;
    let keys = rng.choose_multiple(KEYS, count);
    let fields = keys
        .iter()
        .map(|key| (format!("{prefix}{key}"), rng.bool(), shape(rng, depth)))
        .collect();
    let style = rng.u32(..6);
    Object {
        fields,
        extra: (style == 0).then(|| Box::new(shape(rng, 0))),
        is_closed: style == 1,
        is_split_by_all_of: style == 2,
    }
}

impl Shape {
    /// The JSON Schema. The lenient one allows what the packages promise to tolerate, too.
    fn schema(&self, lenient: bool) -> Value {
        match self {
            Self::Scalar(name) => json!({"type": name}),
            Self::Instant => {
                json!({"type": if lenient { "number" } else { "integer" }, "format": "unix-millis"})
            }
            Self::Any => json!(true),
            Self::Enum if lenient => json!({"type": "string"}),
            Self::Enum => json!({"enum": KEYS[..3]}),
            Self::Recursion => json!({"$ref": "#/$defs/Payload"}),
            Self::Nullable(inner) => json!({"anyOf": [inner.schema(lenient), {"type": "null"}]}),
            Self::List(item) => json!({"type": "array", "items": item.schema(lenient)}),
            Self::Map(item) => {
                json!({"type": "object", "additionalProperties": item.schema(lenient)})
            }
            Self::Object(object) => object.schema(lenient, None),
            Self::Tagged(variants) => {
                let mut all: Vec<Value> = variants
                    .iter()
                    .zip(KEYS)
                    .map(|(variant, tag)| variant.schema(lenient, Some(tag)))
                    .collect();
                let unknown = json!({"type": "string", "not": {"enum": KEYS[..variants.len()]}});
                all.extend(lenient.then(|| json!({"type": "object", "properties": {"tag": unknown}, "required": ["tag"]})));
                json!({"oneOf": all})
            }
            Self::Untagged(variants) => {
                json!({"anyOf": variants.iter().map(|variant| variant.schema(lenient)).collect::<Value>()})
            }
        }
    }

    fn instance(&self, rng: &mut Rng, payload: &Self, depth: u32) -> Value {
        let count = if depth == 0 { 0 } else { rng.usize(..3) };
        let below = depth.saturating_sub(1);
        match self {
            Self::Scalar("string") => (0..count * 3)
                .map(|_| rng.char(..))
                .collect::<String>()
                .into(),
            Self::Scalar("integer") => (rng.i64(-(1 << 53) + 1..1 << 53) >> rng.u32(..54)).into(),
            Self::Scalar("number") => ((rng.f64() - 0.5) * 10_f64.powi(rng.i32(-20..15))).into(),
            Self::Scalar(_) => rng.bool().into(),
            Self::Instant => rng.i64(-1 << 45..1 << 47).into(),
            Self::Any => junk(rng),
            Self::Enum => KEYS[rng.usize(..3)].into(),
            Self::Recursion => payload.instance(rng, payload, below),
            Self::Nullable(_) if count == 0 => Value::Null,
            Self::Nullable(inner) => inner.instance(rng, payload, below),
            Self::List(item) => (0..count)
                .map(|_| item.instance(rng, payload, below))
                .collect(),
            Self::Map(item) => KEYS[..count]
                .iter()
                .map(|key| (*key, item.instance(rng, payload, below)))
                .collect(),
            Self::Object(object) => object.instance(rng, payload, below),
            Self::Tagged(variants) => {
                let index = rng.usize(..variants.len());
                let mut value = variants[index].instance(rng, payload, below);
                value["tag"] = KEYS[index].into();
                value
            }
            Self::Untagged(variants) => {
                variants[rng.usize(..variants.len())].instance(rng, payload, depth)
            }
        }
    }
}

impl Object {
    fn schema(&self, lenient: bool, tag: Option<&str>) -> Value {
        let mut properties =
            Map::from_iter(tag.map(|tag| ("tag".to_owned(), json!({"const": tag}))));
        let mut required = Vec::from_iter(tag.map(|_| "tag"));
        for (key, is_required, shape) in &self.fields {
            let schema = shape.schema(lenient);
            properties.insert(
                key.clone(),
                if lenient && !is_required {
                    json!({"anyOf": [schema, {"type": "null"}]})
                } else {
                    schema
                },
            );
            required.extend(is_required.then_some(key.as_str()));
        }
        if self.is_split_by_all_of {
            return json!({"type": "object", "allOf": [{"properties": properties}, {"required": required}]});
        }
        let extra = self
            .extra
            .as_ref()
            .map_or(json!(lenient || !self.is_closed), |extra| {
                extra.schema(lenient)
            });
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": extra})
    }

    fn instance(&self, rng: &mut Rng, payload: &Shape, depth: u32) -> Value {
        let mut value = json!({});
        for (key, is_required, shape) in &self.fields {
            if *is_required || rng.bool() {
                value[key] = shape.instance(rng, payload, depth);
            }
        }
        if !self.is_closed && rng.bool() {
            value["more"] = self
                .extra
                .as_deref()
                .unwrap_or(&Shape::Any)
                .instance(rng, payload, depth);
        }
        value
    }
}

fn junk(rng: &mut Rng) -> Value {
    let all = [
        json!(null),
        json!(false),
        json!(0),
        json!(2.0),
        json!(2.5),
        json!("junk"),
        json!([]),
        json!([null]),
        json!({}),
        json!({"k": 1}),
    ];
    rng.choice(all).unwrap()
}

/// Removes, adds or replaces one part of an object.
fn damage(rng: &mut Rng, value: &mut Value) {
    let child = match value {
        Value::Object(entries) if !entries.is_empty() && rng.u32(..4) == 0 => {
            let key = entries
                .keys()
                .nth(rng.usize(..entries.len()))
                .unwrap()
                .clone();
            entries.remove(&key);
            return;
        }
        Value::Object(entries) => {
            let key = entries
                .keys()
                .nth(rng.usize(..=entries.len()))
                .map_or("added", String::as_str)
                .to_owned();
            entries.entry(key).or_insert(Value::Null)
        }
        Value::Array(items) if !items.is_empty() => &mut items[0],
        _ => return *value = junk(rng),
    };
    if rng.u32(..3) == 0 {
        *child = junk(rng)
    } else {
        damage(rng, child)
    }
}
