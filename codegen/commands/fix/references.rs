//! Makes sure that a new hook's code uses no name that nothing declares, and imports none in vain.

use super::comments::name_of;
use super::hooks::{Convention, HookWriter, is_entry_point, list_key};
use super::imports::is_imported;
use super::units::{Family, Hole, Unit};
use crate::reader::facts::Extent;
use crate::reader::file::{Author, File};
use crate::reader::infer::shares;
use crate::reader::resolve::{Scope, Symbol};
use crate::reader::surface::{Field, Source};
use crate::schema::model::Direction;
use crate::text::lang::Lang;

/// The units that are to be copied for a hook, each with its family's convention.
type Copies<'p, 'c, 't> = [(&'p Convention<'c, 't>, &'p Unit<'t>)];

impl<'c, 't> HookWriter<'c, 't> {
    /// A name that a copy of `template` would use, and that nothing would declare for `hook`.
    pub(super) fn dangling_name(
        &self,
        template: &Unit<'t>,
        hook: usize,
        copies: &Copies<'_, 'c, 't>,
    ) -> Option<&'t str> {
        let (layout, file) = (self.context.layout(), template.file());
        let holes = layout.holes(file, template.code()).iter();
        // A string is a name too if it stands for an import, as in Python's `__all__`.
        let is_name = |it: &&Hole| !it.is_string || is_imported(file, &file.text[it.leaf.clone()]);
        let mut names = holes
            .filter(|it| it.owner == template.owner && !self.is_in_own_field(template, it))
            .filter(is_name);
        let is_reference = is_import(template) || names.clone().any(|it| it.is_string);
        let will_have = |unit: &Unit<'t>| {
            let is_twin = |it: &Unit<'t>| {
                it.role == unit.role
                    && is_only_type(it) == is_only_type(unit)
                    && (it.is_top && unit.is_top || list_key(it) == list_key(unit))
            };
            let copies = copies.iter().map(|(_, it)| *it);
            copies.chain(layout.units_of(hook)).any(|it| {
                // An import or an export finds a name only in the file that it names.
                is_twin(it)
                    && (!is_reference
                        || it.file().is(unit.file())
                        || self.own_file(it, hook).is_some())
            })
        };
        let is_undeclared = |hole: &&Hole| {
            let name = &file.text[hole.leaf.clone()];
            let home = self.home_of(file, name);
            // `a.on_stop = f` needs the field of that name, and not the method.
            let is_field = file.text[..hole.leaf.start].ends_with('.')
                && file.text[hole.leaf.end..].starts_with(" = ");
            // In TypeScript, `typeof A` and `f(A)` need the constant `A`, and not the type.
            let is_value = file.lang == Lang::Node
                && !is_import(template)
                && (template.item().node().find_kind("identifier").iter())
                    .any(|it| it.extent().range() == hole.leaf);
            let declares = |it: &&Unit| {
                if is_import(it)
                    || is_value && is_only_type(it)
                    || is_field && it.item().node().field("parameters").is_some()
                {
                    return false;
                }
                name_of(it.item().node()) == Some(name)
                    && home.is_none_or(|home| home.is(it.file()))
            };
            let mut declarations = Vec::from_iter(layout.units_of(template.owner).filter(declares));
            // `{ onStop }` reads the file's own `onStop`, and not some type's member of that name.
            let is_in_scope = |it: &&Unit| it.is_top && it.file().is(file);
            let is_variable = !file.text[..hole.leaf.start].ends_with('.')
                && (template.code() == hole.leaf || name_of(template.item().node()) != Some(name));
            if is_variable && declarations.iter().any(is_in_scope) {
                declarations.retain(is_in_scope);
            }
            match declarations.is_empty() {
                true => self.is_from_elsewhere(template, hole, home),
                false => !declarations.into_iter().any(will_have),
            }
        };
        names
            .find(is_undeclared)
            .map(|it| &file.text[it.leaf.clone()])
    }

    /// For the copy at `at`, which has a dangling name, another sibling's unit of the same form that
    /// has none. `tried` are the families that have had their one second choice.
    pub(super) fn stand_in(
        &self,
        at: usize,
        hook: usize,
        ranked: &[usize],
        copies: &Copies<'_, 'c, 't>,
        tried: &mut Vec<*const Family<'t>>,
    ) -> Option<&'c Unit<'t>> {
        let (convention, template) = copies[at];
        let family = convention.family;
        if convention.series.is_none() || tried.contains(&std::ptr::from_ref(family)) {
            return None;
        }
        tried.push(family);
        // A unit that declares a payload must stay that of the sibling whose fields are copied.
        let form = convention
            .forms
            .get(&template.owner)
            .filter(|_| !template.is_top)?;
        let mut alike = ranked
            .iter()
            .filter(|it| convention.forms.get(it) == Some(form));
        let closest = alike.find_map(|it| family.members.get(it))?;
        self.dangling_name(closest, hook, copies)
            .is_none()
            .then_some(closest)
    }

    /// Whether a hole is in the type of a field that few siblings have, as in `reason: StopReason`.
    /// The copy loses that field, or gets it anew.
    fn is_in_own_field(&self, template: &Unit<'t>, hole: &Hole) -> bool {
        let has_hole = |it: &&Field<'t>| {
            let ty = self.context.declaration(it).and_then(|it| it.ty);
            it.at.file.is(template.file())
                && matches!(it.source, Source::Declared(..))
                && ty.is_some_and(|it| it.contains(&hole.leaf.start))
        };
        let is_rare = |field: &Field, direction: Direction| {
            let payloads = self
                .siblings
                .iter()
                .flat_map(|it| self.context.payloads_of(*it));
            let having = payloads.filter(|it| {
                it.direction == direction
                    && it.payload.fields.iter().any(|it| it.name == field.name)
            });
            !shares::is_usual(having.count(), self.siblings.len())
        };
        !hole.is_string
            && !hole.affix.is_empty()
            && self
                .context
                .payloads_of(template.owner)
                .iter()
                .any(|compared| {
                    let field = compared.payload.fields.iter().find(has_hole);
                    field.is_some_and(|it| is_rare(it, compared.direction))
                })
    }

    /// The file that declares the type or the constant that `file` calls `name`.
    fn home_of(&self, file: &'t File, name: &str) -> Option<&'t File> {
        let program = self.context.surface.program;
        match program.lookup(&[name.to_owned()], Scope::of(file)) {
            Symbol::Type(decl) => Some(decl.file),
            Symbol::Constant(scope, _) => Some(scope.file),
            _ => None,
        }
    }

    /// Whether a name that no unit declares comes from another package or from a generator.
    fn is_from_elsewhere(&self, template: &Unit<'t>, hole: &Hole, home: Option<&File>) -> bool {
        let file = template.file();
        let name = &file.text[hole.leaf.clone()];
        let is_type = || {
            let (start, end) = (hole.leaf.start as u32, hole.leaf.end as u32);
            let at = Extent { start, end };
            let found = template.item().node().find_kind("type_identifier");
            let is_named_so =
                name.starts_with(char::is_uppercase) && hole.affix.direction().is_some();
            is_named_so || found.iter().any(|it| it.extent() == at)
        };
        let is_declared_by_hand = || {
            let mut files = self.context.surface.choice.files.iter();
            files.any(|it| it.author == Author::Person && it.types_named(name).next().is_some())
        };
        match home {
            // No unit declares it, so nothing will be written that an import could find.
            Some(home) => home.author != Author::Person || is_import(template),
            None => (is_imported(file, name) || is_type()) && !is_declared_by_hand(),
        }
    }
}

/// Whether a unit is an import that no other copy in its file could use, and that exports nothing.
pub fn is_needless_import(
    (convention, template): (&Convention<'_, '_>, &Unit<'_>),
    copies: &Copies<'_, '_, '_>,
) -> bool {
    let file = template.file();
    let is_for_others = convention.exports
        || is_entry_point(file)
        || file.facts().imports.iter().any(|it| {
            let is_passed_on = it.exported && file.lang != Lang::Python;
            is_passed_on && it.extent.range().contains(&template.item().code)
        });
    let may_use = |it: &Unit| it.file().is(file) && !is_import(it);
    is_import(template) && !is_for_others && !copies.iter().any(|(_, it)| may_use(it))
}

fn is_import(unit: &Unit<'_>) -> bool {
    let mut imports = unit.file().facts().imports.iter();
    imports.any(|it| it.extent.range().contains(&unit.item().code))
}

/// Whether a unit declares a type of TypeScript's that is no value too.
fn is_only_type(unit: &Unit<'_>) -> bool {
    let node = unit.item().node();
    let kind = node.field("declaration").unwrap_or(node).kind();
    unit.file().lang == Lang::Node
        && matches!(kind, "type_alias_declaration" | "interface_declaration")
}
