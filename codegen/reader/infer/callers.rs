//! Tells the API that users call from the list of hooks that they implement. Both may be interfaces
//! with a method for each hook: `Client.cancelOrder` starts what `Interceptor.cancelOrder` sees.

use super::{Candidate, shares};
use crate::reader::facts::Form;
use crate::reader::names::{HANDLER_WORDS, HOOK_WORDS, has_word, is_for_handlers};
use crate::reader::read::FileKind;
use crate::reader::styles::{Standing, Style};
use crate::text::naming::words;

/// Marks as [`Standing::Working`] each listing of plainly named methods for whose hooks another
/// listing evidently takes handlers. So too one that leaves a noun out of names which another spells
/// out, since it is a second place to register, for one such thing alone. So too a class whose
/// bodies cannot be seen, if an interface for handlers has most of its hooks.
pub fn demote(all: &mut [Candidate<'_>]) {
    let has_methods_too = |it: &Candidate| {
        all.iter().any(|other| {
            other.listing.style == Style::Methods
                && other.listing.decl == it.listing.decl
                && shares::is_usual(other.hooks.intersection(&it.hooks).count(), it.hooks.len())
        })
    };
    let is_rival = |it: &&Candidate| {
        it.listing.standing == Standing::Offered
            && it.hooks.len() >= 2
            && it.listing.decl.is_none_or(|decl| decl.is_public())
            && match it.listing.style {
                Style::Methods => addresses_handlers(it),
                // A type with a function and a method for each is an adapter or a stub of the other.
                Style::Handlers => addresses_handlers(it) && !has_methods_too(it),
                _ => false,
            }
    };
    let rivals: Vec<&Candidate> = all.iter().filter(is_rival).collect();
    let is_called = |it: &Candidate| {
        is_plain(it)
            && rivals.iter().any(|rival| {
                let (shared, name) = (
                    rival.hooks.intersection(&it.hooks).count(),
                    &rival.listing.name,
                );
                // A mere `FileHandler` may be a helper for some of an interface's methods.
                match has_word(name, &["interceptor", "middleware"]) || has_word(name, HOOK_WORDS) {
                    true => shares::is_usual(shared, it.hooks.len()),
                    false => shares::is_most(shared, it.hooks.len()),
                }
            })
    };
    let is_narrower = |it: &Candidate| {
        let mut whole = rivals
            .iter()
            .filter(|rival| rival.listing.implied.is_empty());
        !it.listing.implied.is_empty()
            && whole.any(|rival| {
                shares::is_most(rival.hooks.intersection(&it.hooks).count(), it.hooks.len())
            })
    };
    // A published package shows no bodies, so a class at work looks like one to extend.
    let is_interface = |it: &Candidate| {
        it.listing
            .decl
            .is_some_and(|it| it.ty.form == Form::Interface)
    };
    let is_beside_interface = |it: &Candidate| {
        it.listing.style == Style::Methods
            && it.listing.at.file.kind == FileKind::Declarations
            && !is_interface(it)
            && rivals.iter().any(|rival| {
                is_interface(rival)
                    && rival.listing.style == Style::Methods
                    && shares::is_most(rival.hooks.intersection(&it.hooks).count(), it.hooks.len())
            })
    };
    let is_working = |it| is_called(it) || is_narrower(it) || is_beside_interface(it);
    let called = Vec::from_iter(all.iter().map(is_working));
    for (it, _) in all
        .iter_mut()
        .zip(called)
        .filter(|(_, is_called)| *is_called)
    {
        it.listing.standing = Standing::Working;
    }
}

/// Whether a listing is one of methods, and no name says that they are handlers.
pub fn is_plain(it: &Candidate<'_>) -> bool {
    it.listing.style == Style::Methods && !addresses_handlers(it)
}

/// Whether the name of a listing, or those of its hooks' members, say that it is for handlers.
pub fn addresses_handlers(it: &Candidate<'_>) -> bool {
    const LEADING: &[&str] = &["on", "handle", "before", "after", "pre", "post"];
    let telling = it.listing.hooks().filter(|(_, member)| {
        LEADING.contains(&words(&member.name)[0].as_str())
            || (member.affix()).is_some_and(|it| it.has(HANDLER_WORDS) || it.has(HOOK_WORDS))
    });
    is_for_handlers(&it.listing.name)
        || shares::is_usual(telling.count(), it.listing.hooks().count())
}
