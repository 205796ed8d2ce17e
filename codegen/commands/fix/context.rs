//! What one round of `fix` knows of an SDK.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::dialect::Dialect;
use super::donors::Declaration;
use super::layout::Layout;
use super::spelling::Speller;
use crate::commands::check::sdk::fields::{Compared, compare, conventions};
use crate::commands::check::sdk::pairing::Conventions;
use crate::config::check::HandWritten;
use crate::reader::facts::Extent;
use crate::reader::file::File;
use crate::reader::surface::Surface;
use crate::schema::model::Model;
use crate::schema::sample::Sampler;
use crate::text::paths::Place;

pub struct Context<'t> {
    pub model: &'t Model,
    pub sdk: &'t HandWritten,
    pub surface: &'t Surface<'t>,
    pub speller: &'t Speller,
    pub dialect: Dialect<'t>,
    pub conventions: Conventions<'t>,
    pub sampler: Sampler<'t>,
    /// Whether the hooks share one output type, and some have a type for their own part of it.
    pub has_specific_outputs: bool,
    /// What [`Context::declaration`] has found, by the place of the field's name.
    pub declarations: RefCell<HashMap<(*const File, Extent), Option<Declaration<'t>>>>,
    /// What `Context::marks_null` has found.
    pub marks_null: OnceCell<bool>,
    /// Whether any Python file has a type such as `str | None`.
    pub uses_bar: OnceCell<bool>,
    /// By hook, each of its payloads beside the schema's object.
    compared: BTreeMap<usize, Vec<Compared<'t, 't>>>,
    layout: OnceCell<Layout<'t>>,
}

/// Why something cannot be written, and where.
#[derive(Clone)]
pub struct Obstacle {
    pub place: Place,
    pub reason: String,
    /// Whether it would be the same with any other sibling as the model.
    pub is_final: bool,
}

impl<'t> Context<'t> {
    pub fn new(
        model: &'t Model,
        sdk: &'t HandWritten,
        surface: &'t Surface<'t>,
        speller: &'t Speller,
    ) -> Self {
        let (conventions, _) = conventions(model, sdk, surface);
        let mut compared: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for it in compare(model, surface, conventions) {
            compared.entry(it.hook).or_default().push(it);
        }
        Self {
            model,
            sdk,
            surface,
            speller,
            dialect: Dialect::of(&surface.choice.files),
            conventions,
            compared,
            sampler: Sampler::new(model),
            has_specific_outputs: surface
                .hooks
                .values()
                .any(|it| it.specific_output.known().is_some()),
            declarations: RefCell::default(),
            marks_null: OnceCell::new(),
            uses_bar: OnceCell::new(),
            layout: OnceCell::new(),
        }
    }

    pub fn layout(&self) -> &Layout<'t> {
        self.layout.get_or_init(|| Layout::of(self.surface))
    }

    pub fn payloads_of(&self, hook: usize) -> &[Compared<'t, 't>] {
        self.compared.get(&hook).map_or(&[], Vec::as_slice)
    }

    pub fn all_payloads(&self) -> impl Iterator<Item = &Compared<'t, 't>> {
        self.compared.values().flatten()
    }

    /// Where the SDK lists its hooks.
    pub fn place_of_list(&self) -> Place {
        place_of_list(self.sdk, self.surface)
    }

    pub fn wire(&self, hook: usize) -> &'t str {
        &self.surface.names.wires()[hook]
    }

    /// What the SDK's identifiers call a hook.
    pub fn words(&self, hook: usize) -> Vec<String> {
        self.surface.names.called(hook).to_vec()
    }
}

impl Obstacle {
    pub fn new(place: Place, reason: impl Into<String>) -> Self {
        Self {
            place,
            reason: reason.into(),
            is_final: false,
        }
    }
}

/// Where an SDK lists its hooks, or else its folder.
pub fn place_of_list(sdk: &HandWritten, surface: &Surface<'_>) -> Place {
    let list = surface.choice.chosen.first();
    list.map_or_else(|| Place::new(&sdk.path, None), |it| it.listing.at.place())
}

/// Whether a name can stand between quotes in any of the languages as it is.
pub fn is_plain_name(wire: &str) -> bool {
    !wire.is_empty()
        && wire
            .chars()
            .all(|it| it.is_alphanumeric() || "_-.:/@".contains(it))
}
