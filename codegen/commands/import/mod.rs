//! `hookgen import`: the schema of the hooks that SDKs and recorded requests show.

mod bases;
mod cycles;
mod draft;
mod generated;
mod hooks;
mod merge;
mod objects;
mod prose;
mod text;
mod traffic;
mod types;

use std::path::Path;

use rayon::prelude::*;

use self::draft::Draft;
pub use self::merge::LeftOut;
use super::init::sdks_beside;
use crate::config::check::HandWritten;
use crate::reader::infer::shares;
use crate::reader::resolve::Program;
use crate::reader::styles::Style;
use crate::reader::surface::Surface;
use crate::reader::{Hints, recognise};
use crate::schema::load;
use crate::schema::model::Model;
use crate::text::diagnostic::{Error, Result};
use crate::text::naming::words;

pub struct Request<'a> {
    /// With none, and no traffic, the SDKs are found under `root`.
    pub sdks: &'a [HandWritten],
    pub root: &'a Path,
    pub traffic: Option<&'a Path>,
    /// One hook's name, in any spelling.
    pub like: Option<&'a str>,
}

pub struct Imported {
    /// The schema as JSON.
    pub text: String,
    pub model: Model,
    pub sdks: Vec<HandWritten>,
    /// Folders that have a manifest and no list of the hooks.
    pub passed_over: Vec<HandWritten>,
    /// Where the sources disagree, and what they do not tell.
    pub notes: Vec<String>,
    pub left_out: Vec<LeftOut>,
    /// Whether half of the SDKs serialize their payloads, so that the fields must agree.
    pub is_sent: bool,
}

struct Sdk<'s> {
    settings: &'s HandWritten,
    program: Program,
}

pub fn import(request: &Request<'_>) -> Result<Imported> {
    let searches = request.sdks.is_empty() && request.traffic.is_none();
    let listed = match searches {
        true => sdks_beside(request.root),
        false => request.sdks.to_vec(),
    };
    let opened: Vec<Result<Sdk>> = listed.par_iter().map(Sdk::open).collect();
    // A manifest may well stand in a folder without source.
    let mut sdks: Vec<Sdk> = opened
        .into_iter()
        .filter(|it| it.is_ok() || !searches)
        .collect::<Result<_>>()?;
    if searches && sdks.is_empty() {
        return Err(Error::new(
            "there is no hookgen.toml that lists SDKs, and no folder here has both source and a manifest such as package.json; pass --sdk LANG=PATH, or run `hookgen init` for a new project",
        ));
    }
    let wires = if sdks.is_empty() {
        Vec::new()
    } else {
        hooks::find(&sdks, request.like)?
    };
    let mut passed_over = Vec::new();
    if searches {
        let has_hooks: Vec<bool> = sdks.par_iter().map(|it| it.has_any_of(&wires)).collect();
        let mut has_hooks = has_hooks.into_iter();
        passed_over.extend(
            sdks.extract_if(.., |_| has_hooks.next() == Some(false))
                .map(|it| it.settings.clone()),
        );
    }
    let surfaces: Vec<Surface> = sdks
        .par_iter()
        .with_max_len(1)
        .map(|it| it.describe(&wires))
        .collect();
    let (mut draft, left_out) = match sdks.is_empty() {
        true => (Draft::new(), Vec::new()),
        false => merge::merge(&sdks, &surfaces, &wires),
    };
    if let Some(path) = request.traffic {
        traffic::add(&mut draft, path)?;
    }
    if draft.hooks.is_empty() {
        return Err(Error::new("no hooks were found; name one with --like HOOK"));
    }
    cycles::open(&mut draft);
    bases::extract(&mut draft);
    let text = text::write(&draft);
    Ok(Imported {
        model: load::text("the imported schema", &text)?,
        text,
        sdks: sdks.iter().map(|it| it.settings.clone()).collect(),
        passed_over,
        is_sent: shares::is_usual(
            surfaces
                .iter()
                .filter(|it| it.payloads.wire_evidence.is_some())
                .count(),
            surfaces.len(),
        ),
        notes: draft.notes(),
        left_out,
    })
}

impl<'s> Sdk<'s> {
    fn open(settings: &'s HandWritten) -> Result<Self> {
        let program = Program::open(settings.lang, &settings.path, &settings.exclude)?;
        Ok(Self { settings, program })
    }

    fn describe(&self, wires: &[String]) -> Surface<'_> {
        recognise(
            &self.program,
            &Hints {
                hooks: wires.to_vec(),
                ..self.settings.hints()
            },
        )
    }

    /// One name of one word may be there by chance.
    fn has_any_of(&self, wires: &[String]) -> bool {
        let surface = self.describe(wires);
        let found = surface.hooks.range(..surface.wanted);
        // Code that declares nothing for the hooks, and has a few as strings, only uses an SDK.
        let is_user = surface.choice.chosen.first().is_some_and(|it| {
            it.listing.style == Style::Table && !shares::is_most(found.clone().count(), wires.len())
        });
        !is_user
            && found
                .map(|(hook, _)| words(&wires[*hook]).len())
                .sum::<usize>()
                >= 2.min(wires.len())
    }
}
