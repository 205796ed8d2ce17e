//! Hooks as members of an object type that has no name, as in `hooks?: { onOpen(): void }`.

use super::members::holds_handler;
use super::{Lead, Listing, Member, Search, Standing, Style};
use crate::reader::facts::{Extent, FieldDecl, Signature, TypeExpr};
use crate::reader::names::is_for_handlers;
use crate::reader::resolve::{Decl, Scope, Typed};
use crate::text::lang::Lang;

pub fn find<'a>(search: &Search<'a, '_>) -> Vec<Listing<'a>> {
    let mut walk = Walk {
        search,
        found: Vec::new(),
    };
    if search.program.lang != Lang::Node {
        return walk.found;
    }
    for file in search.files {
        for decl in Decl::all_in(file) {
            let holder = |name, at| Holder::new(name, at, decl.scope());
            for field in &decl.ty.fields {
                walk.through(&field.ty, holder(&field.name, field.at));
            }
            for method in decl.ty.methods.iter().filter(|it| it.public) {
                walk.through_signature(&method.signature, holder(&method.name, method.at));
            }
            if let Some(TypeExpr::Function(signature)) = &decl.ty.target {
                walk.through_signature(signature, holder(decl.name(), decl.ty.at));
            }
        }
        for function in file.facts().functions.iter().filter(|it| it.public) {
            let holder = Holder::new(&function.name, function.at, Scope::of(file));
            walk.through_signature(&function.signature, holder);
        }
    }
    walk.found
}

/// The nearest declaration around an object type, which lends it a name.
#[derive(Clone, Copy)]
struct Holder<'a> {
    name: &'a str,
    at: Extent,
    scope: Scope<'a>,
}

impl<'a> Holder<'a> {
    fn new(name: &'a str, at: Extent, scope: Scope<'a>) -> Self {
        Self { name, at, scope }
    }
}

struct Walk<'a, 's> {
    search: &'s Search<'a, 's>,
    found: Vec<Listing<'a>>,
}

impl<'a> Walk<'a, '_> {
    fn through(&mut self, ty: &'a TypeExpr, holder: Holder<'a>) {
        match ty {
            TypeExpr::Record(fields) => {
                self.found.extend(listing(self.search, fields, holder));
                for field in fields {
                    self.through(&field.ty, Holder::new(&field.name, field.at, holder.scope));
                }
            }
            TypeExpr::Function(signature) => self.through_signature(signature, holder),
            TypeExpr::Nullable(inner) | TypeExpr::List(inner) | TypeExpr::Partial(inner) => {
                self.through(inner, holder);
            }
            TypeExpr::Union(all) | TypeExpr::Intersection(all) => {
                all.iter().for_each(|it| self.through(it, holder));
            }
            _ => {}
        }
    }

    fn through_signature(&mut self, signature: &'a Signature, holder: Holder<'a>) {
        let parameters = signature.parameters.iter().map(|it| &it.ty);
        for ty in parameters.chain([&signature.returns]) {
            self.through(ty, holder);
        }
    }
}

/// The object's handlers, if there are two for hooks. Many calls take a few callbacks of their own,
/// so such a list is only [`Standing::Indirect`].
fn listing<'a>(
    search: &Search<'a, '_>,
    fields: &'a [FieldDecl],
    holder: Holder<'a>,
) -> Option<Listing<'a>> {
    let has_two = |names: &mut dyn Iterator<Item = &String>| {
        names.filter(|it| search.may_be_hook(it)).nth(1).is_some()
    };
    let is_wanted = search.names.is_some() || is_for_handlers(holder.name);
    if !is_wanted || !has_two(&mut fields.iter().map(|it| &it.name)) {
        return None;
    }
    let file = holder.scope.file;
    let member = |field: &'a FieldDecl| {
        let ty = Typed::new(&field.ty, holder.scope);
        let (at, span) = (file.span(field.at), file.span(field.extent));
        holds_handler(search, &field.name, &ty).then(|| Member {
            lead: Lead::Handler(ty),
            doc: field.doc.as_deref(),
            ..Member::new(&field.name, "field", holder.name, at, span)
        })
    };
    let members: Vec<Member> = fields.iter().filter_map(member).collect();
    has_two(&mut members.iter().map(|it| &it.name)).then(|| Listing {
        style: Style::Handlers,
        standing: Standing::Indirect,
        name: holder.name.to_owned(),
        at: file.span(holder.at),
        decl: None,
        implied: Vec::new(),
        members,
    })
}
