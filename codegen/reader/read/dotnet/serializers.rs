//! The attributes and options of System.Text.Json and Json.NET.

use crate::reader::facts::{
    FieldDecl, Naming, Omitted, Operand, Path, Presence, Serialization, Wire,
};
use crate::reader::read::expressions::{last_name, operand};
use crate::reader::read::spelling::{at_each_word, lower_leading_word};
use crate::reader::read::tree::Node;

pub const SETTING_MARKS: &[&str] = &[
    "NamingPolicy",
    "JsonSerializerDefaults.Web",
    "JsonSerializerOptions.Web",
    "CaseInsensitive",
    "NamingStrategy",
    "CamelCaseProperty",
    "DefaultIgnoreCondition",
];

/// The attributes of one declaration, each by its name without `Attribute`.
pub struct Attributes<'a>(Vec<(&'a str, Node<'a>)>);

impl<'a> Attributes<'a> {
    pub fn of(node: Node<'a>) -> Self {
        let all = node
            .children_of("attribute_list")
            .into_iter()
            .flat_map(|it| it.children_of("attribute"));
        Self(
            all.filter_map(|it| {
                Some((
                    last_name(it.field("name")?)?.trim_end_matches("Attribute"),
                    it,
                ))
            })
            .collect(),
        )
    }

    pub fn get(&self, names: &[&str]) -> Option<Node<'a>> {
        self.0
            .iter()
            .find(|(name, _)| names.contains(name))
            .map(|(_, it)| *it)
    }

    pub fn library(&self) -> Option<&'static str> {
        self.0.iter().find_map(|(name, _)| match *name {
            "JsonProperty" | "JsonObject" | "DataMember" | "DataContract" => Some("Json.NET"),
            _ => name.starts_with("Json").then_some("System.Text.Json"),
        })
    }

    /// The wire name that they give.
    pub fn name(&self) -> Option<Operand> {
        let attribute = self.get(&[
            "JsonPropertyName",
            "JsonProperty",
            "DataMember",
            "JsonStringEnumMemberName",
            "EnumMember",
        ])?;
        let is_name = |it: &Node| {
            it.children().len() == 1
                || matches!(
                    it.first().map(Node::text),
                    Some("name" | "propertyName" | "PropertyName" | "Name" | "Value")
                )
        };
        operand(
            attribute
                .child("attribute_argument_list")?
                .children()
                .into_iter()
                .find(is_name)?,
        )
    }

    fn converter(&self) -> Option<String> {
        let named = self
            .get(&["JsonConverter"])?
            .find_kind("typeof_expression")
            .pop()?;
        last_name(named.first()?).map(str::to_owned)
    }

    fn subtypes(&self) -> Vec<(Path, Option<Operand>)> {
        let subtype = |(_, attribute): &(&str, Node<'a>)| {
            let arguments = attribute.child("attribute_argument_list")?.children();
            let value = |at: usize| operand(arguments.get(at)?.last()?);
            match value(0)? {
                Operand::Name(class) => Some((class, value(1))),
                Operand::Text(_) => None,
            }
        };
        let entries = self.0.iter().filter(|(name, _)| *name == "JsonDerivedType");
        entries.filter_map(subtype).collect()
    }

    pub fn of_type(&self) -> Serialization {
        let naming = self.get(&["JsonObject"]).and_then(|it| {
            it.find_kind("identifier")
                .into_iter()
                .find_map(|it| naming(it.text()))
        });
        let tag = self
            .get(&["JsonPolymorphic"])
            .and_then(|it| it.find_kind("string_literal_content").pop());
        Serialization {
            library: self.library(),
            read_naming: naming,
            write_naming: naming,
            tag: tag.map(|it| it.text().to_owned()),
            subtypes: self.subtypes(),
            converter: self.converter(),
            ..Serialization::default()
        }
    }
}

/// What a serializer can do with a member when no attribute says more.
pub struct Access {
    pub can_set: bool,
    pub can_get: bool,
}

pub fn apply(attributes: &Attributes<'_>, access: Access, field: &mut FieldDecl) {
    let ignore = attributes.get(&["JsonIgnore"]).map(Node::text);
    let is_ignored = ignore.is_some_and(|it| !it.contains("Condition") || it.contains("Always"))
        || attributes.get(&["JsonExtensionData"]).is_some();
    let is_included = attributes
        .get(&["JsonInclude", "JsonProperty", "DataMember"])
        .is_some();
    let wire = |is_visible: bool| match attributes.name() {
        _ if is_ignored || !(is_visible || is_included) => Wire::Skipped,
        Some(name) => Wire::Named(vec![name]),
        None => Wire::Derived,
    };
    (field.read_as, field.written_as) = (wire(access.can_set), wire(access.can_get));
    field.converter = attributes.converter();
    let property = attributes.get(&["JsonProperty"]).map_or("", Node::text);
    field.omitted = omitted(ignore.unwrap_or(property)).unwrap_or_default();
    if attributes.get(&["JsonRequired"]).is_some()
        || property.contains("Required.Always")
        || property.contains("Required.AllowNull")
    {
        field.presence = Presence::Required;
    }
}

fn omitted(setting: &str) -> Option<Omitted> {
    match setting {
        _ if setting.contains("WhenWritingNull")
            || setting.contains("NullValueHandling.Ignore") =>
        {
            Some(Omitted::WhenNull)
        }
        _ if setting.contains("WhenWritingDefault")
            || setting.contains("DefaultValueHandling.Ignore") =>
        {
            Some(Omitted::WhenZero)
        }
        _ => setting
            .contains("Condition.Never")
            .then_some(Omitted::Never),
    }
}

fn naming(name: &str) -> Option<Naming> {
    let spell: fn(&str) -> String = match name {
        "CamelCase"
        | "Web"
        | "CamelCaseNamingStrategy"
        | "CamelCasePropertyNamesContractResolver" => lower_leading_word,
        "SnakeCaseLower" | "SnakeCaseNamingStrategy" => |name| at_each_word(name, '_'),
        "SnakeCaseUpper" => |name| at_each_word(name, '_').to_uppercase(),
        "KebabCaseLower" | "KebabCaseNamingStrategy" => |name| at_each_word(name, '-'),
        "KebabCaseUpper" => |name| at_each_word(name, '-').to_uppercase(),
        _ => return None,
    };
    Some(Naming {
        label: "a naming policy",
        spell,
    })
}

/// The settings that a file gives to serializer objects.
pub fn settings(root: Node<'_>) -> Vec<Serialization> {
    if !SETTING_MARKS.iter().any(|it| root.source.contains(it)) {
        return Vec::new();
    }
    let setting = |node: Node<'_>| {
        let (text, mut found) = (node.text(), Serialization::default());
        let is_web = text.ends_with("JsonSerializerDefaults.Web")
            || text.ends_with("JsonSerializerOptions.Web");
        match (node.kind(), node.first().map_or("", Node::text)) {
            ("assignment_expression" | "attribute_argument", name)
                if name.ends_with("PropertyNameCaseInsensitive") =>
            {
                found.reads_any_case = Some(text.ends_with("true"))
            }
            ("assignment_expression" | "attribute_argument", name)
                if name.ends_with("DefaultIgnoreCondition") =>
            {
                found.omitted = Some(omitted(text)?)
            }
            ("assignment_expression" | "attribute_argument", name)
                if name.ends_with("PropertyNamingPolicy") =>
            {
                found.read_naming = Some(naming(last_name(node.last()?)?)?)
            }
            ("member_access_expression", _) if is_web => {
                (found.read_naming, found.reads_any_case) = (naming("Web"), Some(true))
            }
            ("object_creation_expression", name) => {
                (found.read_naming, found.reads_any_case) = (Some(naming(name)?), Some(true))
            }
            _ => return None,
        }
        Some(Serialization {
            write_naming: found.read_naming,
            ..found
        })
    };
    const MAX_SETTING_BYTES: usize = 200;
    let is_small = |it: &Node| it.text().len() < MAX_SETTING_BYTES;
    let has_mark = |it: Node| SETTING_MARKS.iter().any(|mark| it.text().contains(mark));
    root.find(|it| !has_mark(it) || (is_small(&it) && setting(it).is_some()))
        .into_iter()
        .filter(is_small)
        .filter_map(setting)
        .collect()
}
