//! One OLD and one NEW schema that hold every kind of change, each in hooks of its own.

use serde_json::{Value, json};

/// Changes of one property. `?` marks an optional one, and `-` its absence.
const PROPERTY_CHANGES: &str = "
    null? strings, strings null?, null? nullable?,
    - string?, - string, - constant, - mode?, string? -, string -, constant -,
    string string?, string? string, integer integer?, integer? integer, strings strings?,
    strings? strings, mode mode?, string nullable, nullable string, string? nullable?,
    nullable? string?, nullable string?, string? nullable, any notNull, notNull? any?,
    integer number, number integer, integer? number?, number? integer?, integers numbers,
    number instant, string integer, boolean integer, string any, any string, string? notNull?,
    string strings, strings nullables, map anyMap, anyMap thing, thing other, string mode,
    mode string, inline string, string inline, string either, either string, thing either,
    constant otherConstant, constant string, string constant, mode constant";

fn forms() -> Value {
    let list = |item| json!({"type": "array", "items": {"type": item}});
    let named = |name| json!({"$ref": format!("#/$defs/{name}")});
    json!({
        "any": {}, "notNull": {"not": {"type": "null"}}, "null": {"type": "null"},
        "boolean": {"type": "boolean"}, "integer": {"type": "integer"}, "number": {"type": "number"},
        "instant": {"type": "integer", "format": "unix-millis"},
        "string": {"type": "string"}, "nullable": {"type": ["string", "null"]},
        "nullableInteger": {"type": ["integer", "null"]},
        "constant": {"const": "a"}, "otherConstant": {"const": "b"},
        "strings": list(json!("string")), "nullables": list(json!(["string", "null"])),
        "integers": list(json!("integer")), "numbers": list(json!("number")),
        "map": {"type": "object", "additionalProperties": {"type": "string"}},
        "anyMap": {"type": "object"}, "inline": {"enum": ["a", "b"]},
        "mode": named("Mode"), "thing": named("Thing"), "other": named("Other"), "either": named("Either"),
    })
}

fn object(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required})
}

fn holding(schema: Value) -> Value {
    object(json!({"item": schema}), &["item"])
}

fn property(form: &str) -> Value {
    match form.strip_suffix('?') {
        _ if form == "-" => object(json!({}), &[]),
        Some(form) => object(json!({"item": forms()[form]}), &[]),
        None => holding(forms()[form].clone()),
    }
}

/// The two schemas. A payload's change is made in the input of `<name>In` and in the output of
/// `<name>Out`.
pub struct Schemas {
    pub old: Value,
    pub new: Value,
}

impl Schemas {
    fn new() -> Self {
        let thing = object(json!({"id": {"type": "string"}}), &["id"]);
        let kept = ["mode", "thing", "other", "either"]
            .map(|form| (form.to_owned(), forms()[form].clone()));
        let schema = json!({
            "x-hooks": {"keeper": {"input": object(Value::from_iter(kept), &[])}},
            "$defs": {
                "Empty": {"type": "object"}, "Mode": {"enum": ["a", "b"]}, "Thing": thing, "Other": thing,
                "Either": {"oneOf": [{"type": "string"}, {"$ref": "#/$defs/Thing"}]},
            },
        });
        Self {
            old: schema.clone(),
            new: schema,
        }
    }

    fn hook(&mut self, name: &str, old: Value, new: Value) {
        for (schema, hook) in [(&mut self.old, old), (&mut self.new, new)] {
            if !hook.is_null() {
                schema["x-hooks"][name] = hook;
            }
        }
    }

    fn payload(&mut self, name: &str, old: Value, new: Value) {
        self.one_way(name, "In", old.clone(), new.clone());
        self.one_way(name, "Out", old, new);
    }

    fn one_way(&mut self, name: &str, way: &str, old: Value, new: Value) {
        let hook = |payload| match way {
            "In" => json!({"input": payload}),
            _ => json!({"input": {"$ref": "#/$defs/Empty"}, "output": payload}),
        };
        self.hook(&format!("{name}{way}"), hook(old), hook(new));
    }

    fn property(&mut self, old: &str, new: &str) {
        let word = |form: &str| {
            let form = form.replace('-', "nothing").replace('?', "Opt");
            form[..1].to_uppercase() + &form[1..]
        };
        self.payload(
            &format!("from{}To{}", word(old), word(new)),
            property(old),
            property(new),
        );
    }

    /// Defines a type in both schemas, and gives a reference to it.
    fn define(&mut self, name: &str, old: Value, new: Value) -> Value {
        self.old["$defs"][name] = old;
        self.new["$defs"][name] = new;
        json!({"$ref": format!("#/$defs/{name}")})
    }

    /// Every form of a property against every other, in `parts` pairs of schemas.
    pub fn matrix(parts: usize) -> Vec<Self> {
        let names = forms().as_object().unwrap().clone();
        let all: Vec<String> = names
            .keys()
            .flat_map(|it| [it.clone(), format!("{it}?")])
            .collect();
        let mut schemas: Vec<Self> = (0..parts).map(|_| Self::new()).collect();
        for (index, old) in all.iter().enumerate() {
            for new in all.iter().filter(|new| *new != old) {
                schemas[index % parts].property(old, new);
            }
        }
        schemas
    }

    pub fn of_every_kind() -> Self {
        let mut all = Self::new();
        for change in PROPERTY_CHANGES.split(',') {
            let (old, new) = change.trim().split_once(' ').unwrap();
            all.property(old, new);
        }
        all.names();
        all.values();
        all.definitions();
        all.hooks();
        all
    }

    fn names(&mut self) {
        let one = |wire: &str, name: &str, required: &[&str]| {
            object(json!({wire: {"type": "string", "x-name": name}}), required)
        };
        self.payload(
            "publicName",
            one("cwd", "cwd", &[]),
            one("cwd", "folder", &[]),
        );
        self.payload("publicCase", one("a_b", "a_b", &[]), one("a_b", "aB", &[]));
        self.payload(
            "wireOptional",
            one("cwd", "folder", &[]),
            one("dir", "folder", &[]),
        );
        self.payload(
            "wireRequired",
            one("cwd", "folder", &["cwd"]),
            one("dir", "folder", &["dir"]),
        );
        self.payload("wireCase", one("a_b", "a_b", &[]), one("aB", "aB", &[]));
        let clash = json!({"tool-name": {"type": "string"}, "toolName": {"type": "boolean"}});
        self.payload(
            "clash",
            one("tool-name", "tool-name", &[]),
            object(clash, &[]),
        );
        let deprecated = object(json!({"item": {"type": "string", "deprecated": true}}), &[]);
        self.payload("deprecation", property("string?"), deprecated);
    }

    fn values(&mut self) {
        let listing = |values: &[&str]| holding(json!({"enum": values}));
        self.payload("valueAdded", listing(&["a"]), listing(&["a", "b"]));
        self.payload("valueRemoved", listing(&["a", "b"]), listing(&["a"]));
        self.payload(
            "valueRespelled",
            listing(&["a", "deny"]),
            listing(&["a", "Deny"]),
        );

        let tagged = |tags: &[&str]| {
            let variant = |tag: &&str| {
                object(
                    json!({"kind": {"const": tag}, *tag: {"type": "string"}}),
                    &["kind", tag],
                )
            };
            json!({"oneOf": Value::from_iter(tags.iter().map(variant))})
        };
        let (two, three) = (tagged(&["a", "b"]), tagged(&["a", "b", "c"]));
        self.payload("tagAdded", holding(two.clone()), holding(three.clone()));
        self.payload("tagRemoved", holding(three), holding(two.clone()));
        self.payload("payloadSplit", tagged(&["a"])["oneOf"][0].clone(), two);
        let plain = |types: &[&str]| holding(json!({"type": types}));
        let (two, three) = (
            plain(&["string", "integer"]),
            plain(&["string", "integer", "boolean"]),
        );
        self.payload("variantAdded", two.clone(), three.clone());
        self.payload("variantRemoved", three, two.clone());
        self.payload("variantWidened", two, plain(&["string", "number"]));

        let with_extra = |extra: Value, added: Value| {
            let mut schema = object(added, &[]);
            schema["properties"]["id"] = json!({"type": "string"});
            schema["additionalProperties"] = extra;
            schema
        };
        let extra = |form: &str| with_extra(forms()[form].clone(), json!({}));
        self.payload("extraTyped", extra("any"), extra("string"));
        self.payload("extraWidened", extra("integer"), extra("number"));
        let beside =
            |form: &str| with_extra(forms()["string"].clone(), json!({"item": forms()[form]}));
        self.payload("extraSuited", extra("string"), beside("string"));
        self.payload("extraUnsuited", extra("string"), beside("integer"));
    }

    fn definitions(&mut self) {
        let (before, after) = (
            self.define("Before", property("string"), property("string")),
            self.define("After", property("string"), property("string")),
        );
        self.payload("renamedType", holding(before), holding(after));
        let thing = forms()["thing"].clone();
        let copy = self.old["$defs"]["Thing"].clone();
        self.payload("unshared", thing.clone(), copy.clone());
        self.payload("shared", copy, thing);

        // A type that went both ways would give its one change the verdicts of both.
        for way in ["In", "Out"] {
            let to = |name: &str| json!({"$ref": format!("#/$defs/{name}{way}")});
            let node = |leaf: &str| {
                let children = json!({"type": "array", "items": to("Tree")});
                object(json!({"children": children, "leaf": {"type": leaf}}), &[])
            };
            let tree = self.define(&format!("Tree{way}"), node("integer"), node("number"));
            self.one_way("recursive", way, holding(tree.clone()), holding(tree));

            let link = |name: &str| object(json!({"next": to(name)}), &[]);
            self.define(&format!("Tail{way}"), property("-"), link("Head"));
            let head = self.define(&format!("Head{way}"), link("Tail"), link("Tail"));
            self.one_way("cycle", way, head.clone(), head);
        }
    }

    fn hooks(&mut self) {
        let input = json!({"$ref": "#/$defs/Empty"});
        let listener = json!({"input": input});
        let answering = |output: Value| json!({"input": input, "output": output});
        self.hook("added", Value::Null, listener.clone());
        self.hook("removed", listener.clone(), Value::Null);
        self.hook(
            "gainsOutput",
            listener.clone(),
            answering(property("string?")),
        );
        self.hook(
            "losesOutput",
            answering(property("string?")),
            listener.clone(),
        );
        self.hook(
            "losesSharedOutput",
            answering(forms()["thing"].clone()),
            listener.clone(),
        );
        self.hook(
            "moves",
            listener.clone(),
            json!({"input": input, "origin": "sdk"}),
        );
        self.hook(
            "fades",
            listener.clone(),
            json!({"input": input, "deprecated": true}),
        );
        let mut guard = answering(property("string?"));
        guard["onError"] = json!({"item": "no"});
        self.hook("guards", answering(property("string?")), guard);
        self.hook("snake_case", listener.clone(), Value::Null);
        self.hook("snakeCase", Value::Null, listener);
    }
}
