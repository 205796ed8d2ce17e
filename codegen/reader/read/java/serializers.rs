//! The annotations and settings of Jackson, Gson, Moshi and JSON-B.

use crate::reader::facts::{Naming, Omitted, Operand, Path, Serialization};
use crate::reader::read::expressions::{is_string, last_name, operand, string};
use crate::reader::read::spelling::{at_each_capital, at_each_word, at_first_capital};
use crate::reader::read::tree::Node;
use crate::text::naming::capitalize;

pub const SETTING_MARKS: &[&str] = &[
    "NamingStrateg",
    "FieldNamingPolicy",
    "ACCEPT_CASE_INSENSITIVE_PROPERTIES",
];

/// The annotations and modifiers of one declaration.
#[derive(Clone, Default)]
pub struct Modifiers<'a>(Vec<(&'a str, Node<'a>)>);

impl<'a> Modifiers<'a> {
    pub fn of(node: Node<'a>) -> Self {
        let all = node
            .child("modifiers")
            .map_or_else(Vec::new, Node::tokens)
            .into_iter();
        Self(
            all.map(|it| {
                (
                    it.field("name").and_then(last_name).unwrap_or(it.text()),
                    it,
                )
            })
            .collect(),
        )
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    pub fn get(&self, names: &[&str]) -> Option<Node<'a>> {
        self.0
            .iter()
            .find(|(name, _)| names.contains(name))
            .map(|(_, it)| *it)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(&[name]).is_some()
    }

    /// The values under `keys` of the annotations that have one of `names`.
    pub fn values(&self, names: &[&str], keys: &[&str]) -> Vec<Node<'a>> {
        let arguments = self
            .0
            .iter()
            .filter(|(name, _)| names.contains(name))
            .flat_map(|(_, it)| it.children_in("arguments"));
        let values = arguments.filter_map(|it| match it.field("key") {
            Some(key) => it.field("value").filter(|_| keys.contains(&key.text())),
            None => Some(it).filter(|_| keys.contains(&"value")),
        });
        values
            .flat_map(|it| it.flatten(&["element_value_array_initializer"]))
            .collect()
    }

    pub fn library(&self) -> Option<&'static str> {
        self.0.iter().find_map(|(name, _)| match *name {
            "SerializedName" | "Expose" | "JsonAdapter" => Some("Gson"),
            "Json" | "JsonClass" => Some("Moshi"),
            _ if name.starts_with("Jsonb") => Some("JSON-B"),
            _ => name.starts_with("Json").then_some("Jackson"),
        })
    }

    /// The wire name that they give.
    pub fn name(&self) -> Option<Operand> {
        let given = self.values(
            &[
                "JsonProperty",
                "JsonGetter",
                "JsonSetter",
                "SerializedName",
                "Json",
                "JsonbProperty",
            ],
            &["value", "name"],
        );
        given
            .into_iter()
            .filter(|it| string(*it) != Some(""))
            .find_map(operand)
    }

    /// The further names under which a decoder takes a property.
    pub fn aliases(&self) -> Vec<Operand> {
        [
            self.values(&["JsonAlias"], &["value"]),
            self.values(&["SerializedName"], &["alternate"]),
        ]
        .concat()
        .into_iter()
        .filter_map(operand)
        .collect()
    }

    pub fn converter(&self) -> Option<String> {
        let named = [
            self.values(
                &["JsonDeserialize", "JsonSerialize"],
                &["using", "converter"],
            ),
            self.values(&["JsonAdapter", "JsonbTypeAdapter"], &["value"]),
        ]
        .concat();
        Some(named.first()?.text().trim_end_matches(".class").to_owned())
    }

    pub fn omitted(&self) -> Option<Omitted> {
        Some(
            match last_name(*self.values(&["JsonInclude"], &["value"]).first()?)? {
                "NON_NULL" | "NON_ABSENT" => Omitted::WhenNull,
                "NON_EMPTY" => Omitted::WhenEmpty,
                "NON_DEFAULT" => Omitted::WhenZero,
                _ => Omitted::Never,
            },
        )
    }

    fn subtypes(&self) -> Vec<(Path, Option<Operand>)> {
        let subtype = |entry: Node<'a>| {
            let entry = Self(vec![("Type", entry)]);
            let value = |keys| operand(*entry.values(&["Type"], keys).first()?);
            match value(&["value"])? {
                Operand::Name(class) => Some((class, value(&["name", "names"]))),
                Operand::Text(_) => None,
            }
        };
        let entries = self.values(&["JsonSubTypes"], &["value"]);
        entries.into_iter().filter_map(subtype).collect()
    }

    pub fn of_type(&self) -> Serialization {
        let naming = self.get(&["JsonNaming"]).and_then(|it| {
            it.find_kind("type_identifier")
                .into_iter()
                .find_map(|it| naming(it.text()))
        });
        let texts = |values: Vec<Node<'a>>| {
            Vec::from_iter(
                values
                    .into_iter()
                    .filter(|it| is_string(*it))
                    .filter_map(string)
                    .map(str::to_owned),
            )
        };
        let is_one_way = !self
            .values(&["JsonIgnoreProperties"], &["allowGetters", "allowSetters"])
            .is_empty();
        Serialization {
            library: self.library(),
            read_naming: naming,
            write_naming: naming,
            ignored: if is_one_way {
                Vec::new()
            } else {
                texts(self.values(&["JsonIgnoreProperties"], &["value"]))
            },
            omitted: self.omitted(),
            tag: texts(self.values(&["JsonTypeInfo"], &["property"])).pop(),
            subtypes: self.subtypes(),
            converter: self.converter(),
            ..Serialization::default()
        }
    }
}

fn naming(name: &str) -> Option<Naming> {
    let spell: fn(&str) -> String = match name {
        "SNAKE_CASE" | "SnakeCaseStrategy" => |name| at_first_capital(name, '_'),
        "UPPER_SNAKE_CASE" | "UpperSnakeCaseStrategy" => {
            |name| at_first_capital(name, '_').to_uppercase()
        }
        "KEBAB_CASE" | "KebabCaseStrategy" => |name| at_each_word(name, '-'),
        "LOWER_DOT_CASE" | "LowerDotCaseStrategy" => |name| at_each_word(name, '.'),
        "LOWER_CASE" | "LowerCaseStrategy" => str::to_lowercase,
        "UPPER_CAMEL_CASE" | "UpperCamelCaseStrategy" => capitalize,
        "LOWER_CASE_WITH_UNDERSCORES" => |name| at_each_capital(name, '_'),
        "LOWER_CASE_WITH_DASHES" => |name| at_each_capital(name, '-'),
        _ => return None,
    };
    Some(Naming {
        label: "a naming strategy",
        spell,
    })
}

/// The settings that a file gives to mappers.
pub fn settings(root: Node<'_>) -> Vec<Serialization> {
    if !SETTING_MARKS.iter().any(|it| root.source.contains(it)) {
        return Vec::new();
    }
    let setting = |node: Node<'_>| match node.field_text("field") {
        "ACCEPT_CASE_INSENSITIVE_PROPERTIES" => Some(Serialization {
            reads_any_case: Some(true),
            ..Serialization::default()
        }),
        name => naming(name)
            .filter(|_| node.text().contains("Naming"))
            .map(|it| Serialization {
                read_naming: Some(it),
                write_naming: Some(it),
                ..Serialization::default()
            }),
    };
    root.find_kind("field_access")
        .into_iter()
        .filter_map(setting)
        .collect()
}
