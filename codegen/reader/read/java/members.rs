//! The properties of a Java class. A field, its accessors and a creator's parameter make one.

use foldhash::HashMap;

use super::serializers::Modifiers;
use super::types;
use crate::reader::facts::{Base, FieldDecl, Presence, TypeDecl, TypeExpr, Wire};
use crate::reader::read::expressions::{last_name, operand};
use crate::reader::read::items::{Item, items};
use crate::reader::read::spelling::lower_leading_capitals;
use crate::reader::read::tree::Node;

#[derive(Default)]
struct Property<'a> {
    /// As its field or, if it has none, its first accessor declares it.
    field: FieldDecl,
    /// The annotations of all its parts.
    annotations: Modifiers<'a>,
    has_field: bool,
    has_getter: bool,
    has_setter: bool,
    is_creator_parameter: bool,
}

#[derive(Default)]
struct Properties<'a> {
    all: Vec<Property<'a>>,
    by_name: HashMap<String, usize>,
}

/// The name of the property that a method such as `getName` stands for.
fn bean_name(method: &str, prefixes: &[&str]) -> Option<String> {
    let rest = prefixes.iter().find_map(|it| method.strip_prefix(it));
    rest.filter(|it| it.starts_with(char::is_uppercase))
        .map(lower_leading_capitals)
}

/// The name that a method does nothing but return.
fn returned_name(method: Node<'_>) -> Option<&str> {
    let statement = method
        .field("body")?
        .first()
        .filter(|it| it.kind() == "return_statement")?;
    statement
        .first()
        .filter(|it| it.is_leaf() || it.field_text("object") == "this")
        .and_then(last_name)
}

impl<'a> Properties<'a> {
    /// The property of this name, which `item` declares if it is the first part of it.
    fn part(
        &mut self,
        name: &str,
        item: &Item<'a>,
        at: Node<'a>,
        written: Option<Node<'a>>,
    ) -> &mut Property<'a> {
        let index = *self
            .by_name
            .entry(name.to_owned())
            .or_insert(self.all.len());
        if index == self.all.len() {
            let field = FieldDecl {
                name: name.to_owned(),
                ty: types::read(written),
                at: at.extent(),
                extent: item.extent,
                ..FieldDecl::default()
            };
            self.all.push(Property {
                field,
                ..Property::default()
            });
        }
        let property = &mut self.all[index];
        property.annotations.extend(&Modifiers::of(item.node));
        property.field.doc = property.field.doc.take().or_else(|| item.doc());
        property
    }

    fn add_field(&mut self, item: &Item<'a>, variable: Node<'a>, is_open: bool) {
        if let Some(name) = variable.field("name") {
            let property = self.part(name.text(), item, name, item.node.field("type"));
            property.field.value = variable.field("value").and_then(operand);
            property.field.public = is_open;
            (property.has_field, property.has_getter, property.has_setter) =
                (true, is_open, is_open);
            property.is_creator_parameter = item.node.kind() == "formal_parameter";
        }
    }

    fn add_method(&mut self, item: &Item<'a>, owner: &TypeDecl, is_implemented_for_it: bool) {
        let (node, modifiers) = (item.node, Modifiers::of(item.node));
        let Some(at) = node.field("name") else { return };
        let (parameters, is_named) = (
            node.children_in("parameters"),
            modifiers
                .get(&["JsonProperty", "JsonGetter", "JsonSetter"])
                .is_some(),
        );
        let is_public = modifiers.has("public") || node.field("body").is_none();
        for parameter in parameters
            .iter()
            .filter(|it| modifiers.has("JsonCreator") || Modifiers::of(**it).name().is_some())
        {
            if let Some(name) = parameter.field("name") {
                self.part(
                    name.text(),
                    &Item::bare(*parameter),
                    name,
                    parameter.field("type"),
                )
                .is_creator_parameter = true;
            }
        }
        if node.kind() == "constructor_declaration" || modifiers.has("static") {
            return;
        }
        let own_name = || (is_named || is_implemented_for_it).then(|| at.text().to_owned());
        match parameters.as_slice() {
            [] if node.field_text("type") != "void" => {
                let returned = returned_name(node);
                let shown = [returned, Some(at.text())]
                    .into_iter()
                    .flatten()
                    .find_map(|it| self.by_name.get(it));
                shown
                    .into_iter()
                    .for_each(|it| self.all[*it].field.public |= is_public);
                // A getter of a field that is not declared belongs to no property.
                let is_dangling = returned.is_some_and(|it| {
                    it.starts_with(char::is_lowercase) && !self.by_name.contains_key(it)
                }) && owner.bases.is_empty();
                let name = bean_name(at.text(), &["get", "is"]).or_else(own_name);
                if let Some(name) = name.filter(|_| {
                    (is_public || is_named)
                        && !is_dangling
                        && (node.field("body").is_some() || is_implemented_for_it || is_named)
                }) {
                    let property = self.part(&name, item, at, node.field("type"));
                    (property.has_getter, property.field.public) = (true, true);
                    property.has_setter |= node.field("body").is_none();
                }
            }
            [value] => {
                if let Some(name) = bean_name(at.text(), &["set"])
                    .or_else(own_name)
                    .filter(|it| is_named || self.by_name.contains_key(it))
                {
                    self.part(&name, item, at, value.field("type")).has_setter = true;
                }
            }
            _ => {}
        }
    }
}

/// Adds the properties that the record components and `members` of `class` make.
pub fn read<'a>(class: Node<'a>, members: &[Item<'a>], ty: &mut TypeDecl) {
    let modifiers = Modifiers::of(class);
    let mut properties = Properties::default();
    for component in items(class.field("parameters")) {
        properties.add_field(&component, component.node, true);
    }
    let has_lombok = |it: &Modifiers| it.get(&["Data", "Value", "Getter"]).is_some();
    for item in members
        .iter()
        .filter(|it| it.node.kind() == "field_declaration")
    {
        let own = Modifiers::of(item.node);
        for variable in item
            .node
            .fields("declarator")
            .into_iter()
            .filter(|_| !own.has("static"))
        {
            properties.add_field(
                item,
                variable,
                own.has("public") || has_lombok(&own) || has_lombok(&modifiers),
            );
        }
    }
    let is_implemented_for_it = modifiers.get(&["AutoValue", "Immutable"]).is_some();
    for item in members.iter().filter(|it| {
        matches!(
            it.node.kind(),
            "method_declaration" | "constructor_declaration"
        )
    }) {
        properties.add_method(
            item,
            ty,
            is_implemented_for_it && item.node.field("body").is_none(),
        );
    }
    let builder = members
        .iter()
        .find(|it| it.node.field_text("name") == "Builder")
        .map(|it| items(it.node.field("body")));
    for method in builder.iter().flatten().filter(|it| {
        it.node.children_in("parameters").len() == 1 && Modifiers::of(it.node).name().is_some()
    }) {
        properties.add_method(method, ty, false);
    }
    let library = ty.serialization.library.or_else(|| {
        properties
            .all
            .iter()
            .find_map(|it| it.annotations.library())
    });
    ty.serialization.library = library;
    // Jackson sees a private field only through an accessor or an annotation. Gson sees every field.
    let sees_fields = library != Some("Jackson") || modifiers.has("JsonAutoDetect");
    for property in properties.all {
        match property.annotations.has("JsonUnwrapped") {
            true => ty.bases.push(Base {
                ty: property.field.ty,
                flattened: true,
            }),
            false
                if property
                    .annotations
                    .get(&["JsonAnyGetter", "JsonAnySetter"])
                    .is_some() => {}
            false => ty.fields.push(property.finish(sees_fields)),
        }
    }
}

impl Property<'_> {
    fn finish(self, sees_fields: bool) -> FieldDecl {
        let (annotations, mut field) = (&self.annotations, self.field);
        let access = annotations
            .values(&["JsonProperty"], &["access"])
            .first()
            .map_or("", |it| it.text());
        let is_ignored = annotations
            .get(&["JsonIgnore", "JsonbTransient", "transient"])
            .is_some()
            && !(self.has_getter && annotations.has("JsonProperty"));
        let is_seen =
            self.has_field && (sees_fields || self.has_getter || annotations.has("JsonProperty"));
        let wire = |is_visible: bool, aliases: Vec<_>| match annotations.name() {
            _ if is_ignored || !is_visible => Wire::Skipped,
            Some(name) => Wire::Named([vec![name], aliases].concat()),
            None if aliases.is_empty() => Wire::Derived,
            None => Wire::DerivedOr(aliases),
        };
        field.read_as = wire(
            (is_seen || self.has_setter || self.is_creator_parameter)
                && !access.ends_with("READ_ONLY"),
            annotations.aliases(),
        );
        field.written_as = wire(
            (is_seen || self.has_getter) && !access.ends_with("WRITE_ONLY"),
            Vec::new(),
        );
        // Jackson enforces `required` only on what a constructor takes.
        let is_required = self.is_creator_parameter
            && annotations
                .values(&["JsonProperty"], &["required"])
                .iter()
                .any(|it| it.text() == "true");
        field.presence = match field.ty {
            _ if is_required => Presence::Required,
            TypeExpr::Nullable(_) => Presence::Optional,
            _ if annotations.has("Nullable") => Presence::Optional,
            _ => Presence::ZeroValue,
        };
        FieldDecl {
            converter: annotations.converter(),
            omitted: annotations.omitted().unwrap_or_default(),
            ..field
        }
    }
}
