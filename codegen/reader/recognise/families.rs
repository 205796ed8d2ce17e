//! The types that an SDK has one of for each hook: inputs, outputs and handlers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::signatures::{Handling, Own};
use crate::reader::facts::TypeExpr;
use crate::reader::file::Author;
use crate::reader::infer::{Choice, shares};
use crate::reader::names::{
    Affix, HANDLER_WORDS, HOOK_WORDS, HookNames, direction_of, most_common,
};
use crate::reader::read::FileKind;
use crate::reader::resolve::{Decl, Program, Resolved};
use crate::reader::styles::{Lead, Member, Style};
use crate::schema::model::Direction;
use crate::text::lang::Lang;
use crate::text::naming::words;

/// The types of one kind, by hook. A type that is referred to but not declared is among them.
#[derive(Default)]
pub struct Family<'a> {
    pub types: BTreeMap<usize, Own<'a>>,
    /// Whether most hooks have one.
    pub is_usual: bool,
    /// Whether the handlers' signatures name them. Otherwise they were found by name alone.
    pub is_referred_to: bool,
}

pub struct Families<'a> {
    pub handlings: BTreeMap<usize, Handling<'a>>,
    pub inputs: Family<'a>,
    pub outputs: Family<'a>,
    pub handlers: Family<'a>,
}

/// The types that have a hook's name, whatever else they are. Of two that have the same name, the
/// one nearer to the list of hooks comes first.
struct Namesakes<'s, 'a> {
    all: Vec<(usize, Own<'a>, &'s Member<'a>)>,
}

impl<'a> Families<'a> {
    pub fn find(
        program: &'a Program,
        names: &HookNames,
        choice: &Choice<'a>,
        members: &BTreeMap<usize, Vec<&Member<'a>>>,
    ) -> Self {
        let namesakes = Namesakes::new(choice, names);
        let read = |members: &Vec<&Member<'a>>| {
            let mut all = members.iter().map(|it| Handling::of(program, &it.lead));
            let first = all.next().unwrap_or_default();
            if first.is_empty() {
                all.find(|it| !it.is_empty()).unwrap_or(first)
            } else {
                first
            }
        };
        let mut handlings: BTreeMap<usize, Handling> = members
            .iter()
            .map(|(hook, members)| (*hook, read(members)))
            .collect();
        let listed = handlings.len();
        let style = choice.chosen.first().map(|it| it.listing.style);

        let own_handler = |(hook, it): (&usize, &Handling<'a>)| {
            Some((*hook, Own::of(it.handler.as_ref()?, names, *hook)?))
        };
        let mut handlers =
            Family::referred(handlings.iter().filter_map(own_handler).collect(), listed);
        if handlers.types.is_empty() && !style.is_some_and(Style::registers_by_member) {
            handlers = namesakes.family(|affix| affix.has(HANDLER_WORDS), listed);
            handlers
                .types
                .retain(|_, it| program.callable(&it.ty).is_some());
            handlers.is_usual = shares::is_usual(handlers.types.len(), listed);
        }
        if !handlers.is_usual {
            handlers = Family::default();
        }
        namesakes.complete(&mut handlers, |_| true);
        handlers.add_dangling(names, &handlings, |it| Vec::from_iter(it.handler.clone()));
        for (hook, handler) in &handlers.types {
            let handling = handlings.entry(*hook).or_default();
            if let Some(callable) = program
                .callable(&handler.ty)
                .filter(|_| handling.parameters.is_none())
            {
                *handling = Handling {
                    handler: Some(handler.ty.clone()),
                    payload: handling.payload.take(),
                    ..Handling::of_callable(&callable)
                };
            }
        }

        let referred = |direction| {
            let own = |(hook, it): (&usize, &Handling<'a>)| {
                Some((*hook, it.own_type(program, names, *hook, direction)?))
            };
            handlings.iter().filter_map(own).collect()
        };
        let mut inputs = Family::referred(referred(Direction::Input), handlings.len());
        if !inputs.is_usual {
            let by_name =
                namesakes.family(|affix| affix.direction() == Some(Direction::Input), listed);
            let is_unsaid = |hook: &usize, own: &Own<'a>| {
                handlings
                    .get(hook)
                    .is_none_or(|it| leaves_input_open(program, it, own))
            };
            if by_name.types.len() > inputs.types.len()
                && by_name.types.iter().all(|(hook, own)| is_unsaid(hook, own))
            {
                inputs = by_name;
            }
        }
        // Where the types are the list, one that is not in the list is no hook's.
        let is_free = |hook: usize| match handlings.get(&hook) {
            Some(it) => it.is_empty(),
            None => style.is_none_or(|it| it != Style::Subclasses),
        };
        namesakes.complete(&mut inputs, is_free);
        inputs.add_dangling(names, &handlings, |it| {
            let types = it.parameters.iter().flatten();
            types.map(|(_, ty)| program.declaration_of(ty)).collect()
        });

        let mut outputs = Family::referred(referred(Direction::Output), 0);
        outputs.is_usual = outputs.types.len() >= 2.min(listed);
        if outputs.types.is_empty() {
            let has_parameter_lists =
                !inputs.is_usual && handlings.values().any(|it| it.parameters.is_some());
            outputs = namesakes.family(
                |affix| {
                    affix.direction() == Some(Direction::Output)
                        && (!has_parameter_lists || affix.has(HOOK_WORDS))
                },
                listed,
            );
        }
        namesakes.complete(&mut outputs, |hook| {
            handlings.get(&hook).is_none_or(|it| it.returns.is_none())
        });
        outputs.add_dangling(names, &handlings, |it| {
            Vec::from_iter(it.returns.as_ref().map(|ty| program.declaration_of(ty)))
        });
        if matches!(program.lang, Lang::Dotnet | Lang::Java) {
            [&mut inputs, &mut outputs, &mut handlers]
                .into_iter()
                .for_each(Family::mark_foreign);
        }
        Self {
            handlings,
            inputs,
            outputs,
            handlers,
        }
    }

    pub fn of(&self, direction: Direction) -> &Family<'a> {
        match direction {
            Direction::Input => &self.inputs,
            Direction::Output => &self.outputs,
        }
    }
}

/// Whether a handler's signature leaves room for `own` to be what it really receives: it takes any
/// JSON, an enum of inputs, or a base of that type.
fn leaves_input_open<'a>(program: &'a Program, handling: &Handling<'a>, own: &Own<'a>) -> bool {
    let Some(parameters) = &handling.parameters else {
        return handling.payload.is_none();
    };
    let bases: Vec<Decl> = own
        .ty
        .decl()
        .into_iter()
        .flat_map(|it| program.ancestors(it))
        .filter_map(|it| it.decl())
        .collect();
    own.affix.has(HOOK_WORDS)
        || parameters.iter().any(|(_, ty)| match program.resolve(ty) {
            Resolved::Declared(decl, _) => {
                bases.contains(&decl) || decl.ty.variants.iter().any(|it| it.payload.is_some())
            }
            other => {
                parameters.len() == 1
                    && matches!(other.expr(), Some(TypeExpr::Any | TypeExpr::Map(..)))
            }
        })
}

impl<'a> Family<'a> {
    fn referred(types: BTreeMap<usize, Own<'a>>, listed: usize) -> Self {
        Self {
            is_usual: shares::is_usual(types.len(), listed),
            is_referred_to: true,
            types,
        }
    }

    /// C# and Java import whole namespaces, so a type from another package looks undeclared. If most
    /// of the types do, they are taken to be from there, and not to be missing.
    fn mark_foreign(&mut self) {
        let is_undeclared = |it: &&Own| matches!(it.ty, Resolved::Undeclared(_));
        let count = self.types.values().filter(is_undeclared).count();
        if shares::is_habit(count) && shares::is_most(count, self.types.len()) {
            for own in self.types.values_mut() {
                if let Resolved::Undeclared(name) = own.ty {
                    own.ty = Resolved::Unknown(name);
                }
            }
        }
    }

    /// Where the types are nested, as `AfterCall.Input` is, adds each that a signature names and
    /// nothing declares. Such a name, `Input`, does not itself show its hook.
    fn add_dangling(
        &mut self,
        names: &HookNames,
        handlings: &BTreeMap<usize, Handling<'a>>,
        named_by: impl Fn(&Handling<'a>) -> Vec<Resolved<'a>>,
    ) {
        let Some((affix, like)) = self.pattern().filter(|_| self.is_usual) else {
            return;
        };
        let is_bare =
            |ty: &Resolved| matches!(ty, Resolved::Undeclared(name) if words(name) == affix.after);
        for (hook, handling) in handlings {
            if !self.types.contains_key(hook)
                && let Some(ty) = named_by(handling).into_iter().find(is_bare)
            {
                let name = affix.spell(&names.wires()[*hook], &like);
                self.types.insert(
                    *hook,
                    Own {
                        ty,
                        name,
                        affix: affix.clone(),
                    },
                );
            }
        }
    }

    /// The words that most of the types have around the hook's name, and one such name.
    pub fn pattern(&self) -> Option<(Affix, String)> {
        let (affix, _) = most_common(self.types.values().map(|it| &it.affix))?;
        let like = self.types.values().find(|it| it.affix == *affix)?;
        Some((affix.clone(), like.name.clone()))
    }

    /// The hooks whose type is declared, and not only referred to.
    pub fn declared(&self) -> impl Iterator<Item = (usize, Decl<'a>)> {
        self.types
            .iter()
            .filter_map(|(hook, it)| Some((*hook, it.ty.decl()?)))
    }
}

impl<'s, 'a> Namesakes<'s, 'a> {
    fn new(choice: &'s Choice<'a>, names: &HookNames) -> Self {
        let listings = choice
            .chosen
            .iter()
            .chain(&choice.others)
            .map(|it| &it.listing);
        let members = listings
            .filter(|it| it.style == Style::Namesakes)
            .flat_map(|it| &it.members)
            .filter(|it| it.resembles.is_none());
        let own = |member: &'s Member<'a>| {
            let Lead::Payload(ty) = &member.lead else {
                return None;
            };
            let by_tag = || Some((names.by_wire(member.value.as_ref()?)?, Affix::default()));
            let (hook, affix) = names.find(&member.name).or_else(by_tag)?;
            Some((
                hook,
                Own {
                    ty: ty.clone(),
                    name: member.name.clone(),
                    affix,
                },
                member,
            ))
        };
        let mut all: Vec<_> = members.filter_map(own).collect();
        if let Some(list) = choice
            .chosen
            .first()
            .filter(|it| it.listing.style != Style::Namesakes)
        {
            let home = &list.listing.at.file.relative;
            all.sort_by_cached_key(|(.., member)| {
                let steps = member.at.file.relative.iter().zip(home);
                Reverse(steps.take_while(|(own, other)| own == other).count())
            });
        }
        Self { all }
    }

    /// The types with the commonest of the affixes that `wanted` picks.
    fn family(&self, wanted: impl Fn(&Affix) -> bool, listed: usize) -> Family<'a> {
        let distinct: BTreeSet<(&Affix, usize)> = self
            .all
            .iter()
            .filter(|(_, it, _)| wanted(&it.affix))
            .map(|(hook, it, _)| (&it.affix, *hook))
            .collect();
        let usual = most_common(distinct.into_iter().map(|(affix, _)| affix));
        let Some((affix, count)) =
            usual.filter(|(affix, count)| *count >= 2.min(listed) || affix.has(HOOK_WORDS))
        else {
            return Family::default();
        };
        let members = self
            .all
            .iter()
            .rev()
            .filter(|(_, it, _)| it.affix == *affix);
        Family {
            types: members.map(|(hook, own, _)| (*hook, own.clone())).collect(),
            is_usual: shares::is_usual(count, listed),
            is_referred_to: false,
        }
    }

    /// Adds the types that no signature leads to, for the hooks that `is_free` picks and for those
    /// whose type is referred to but not found.
    fn complete(&self, family: &mut Family<'a>, is_free: impl Fn(usize) -> bool) {
        let Some((affix, _)) = family
            .pattern()
            .filter(|_| family.is_usual || !family.is_referred_to)
        else {
            return;
        };
        let is_input = affix.direction() == Some(Direction::Input);
        for by_tag in [false, true] {
            for (hook, own, member) in &self.all {
                let is_tagged_input = || {
                    is_input
                        && member.value.is_some()
                        && direction_of(words(&own.name).iter().map(String::as_str))
                            != Some(Direction::Output)
                };
                let fits = if by_tag {
                    is_tagged_input()
                } else {
                    own.affix.is_like(&affix)
                };
                let is_open = match family.types.get(hook) {
                    Some(known) => matches!(known.ty, Resolved::Undeclared(_)),
                    None => is_free(*hook),
                };
                if fits && is_open {
                    family.types.insert(
                        *hook,
                        Own {
                            affix: affix.clone(),
                            ..own.clone()
                        },
                    );
                }
            }
        }
    }
}

/// The types that all hooks may share, such as `HookInput` or `SyncHookOutput`, the plainest first.
pub fn shared_types<'a>(
    program: &'a Program,
    names: &HookNames,
    author: Author,
    direction: Direction,
) -> Vec<Decl<'a>> {
    let files = program.parse_where(|file| {
        file.author <= author && file.kind != FileKind::Compiled && file.text.contains("Hook")
    });
    let is_shared = |decl: &Decl| {
        let words = words(decl.name());
        let is_generic = |word: &String| {
            HOOK_WORDS.contains(&word.as_str())
                || matches!(
                    word.as_str(),
                    "json" | "sync" | "async" | "base" | "common" | "i"
                )
        };
        words.split_last().is_some_and(|(last, rest)| {
            let is_payload = !matches!(last.as_str(), "event" | "context" | "decision");
            is_payload
                && direction_of([last.as_str()].into_iter()) == Some(direction)
                && !rest.is_empty()
                && rest.iter().all(is_generic)
        }) && decl.name().contains("Hook")
            && names.find(decl.name()).is_none()
    };
    let mut found: Vec<Decl> = files
        .into_iter()
        .flat_map(Decl::all_in)
        .filter(is_shared)
        .collect();
    found.sort_by_key(|decl| {
        (
            !matches!(
                words(decl.name()).last().map(String::as_str),
                Some("input" | "output")
            ),
            decl.name().len(),
        )
    });
    found
}
