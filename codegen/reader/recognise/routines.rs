//! Which function, property or constant a piece of code belongs to.

use crate::reader::facts::Extent;
use crate::reader::file::{File, Span};

/// A named declaration that holds code.
#[derive(Clone, Copy)]
pub struct Routine<'a> {
    pub name: &'a str,
    /// From its name to its end.
    pub span: Span<'a>,
}

/// The routines of one file, in source order.
pub struct Routines<'a>(Vec<Routine<'a>>);

impl<'a> Routines<'a> {
    pub fn of(file: &'a File) -> Self {
        let facts = file.facts();
        let methods = facts
            .types
            .iter()
            .flat_map(|ty| &ty.methods)
            .chain(facts.extensions.iter().flat_map(|it| &it.methods));
        let functions = facts
            .functions
            .iter()
            .chain(methods)
            .map(|it| (&it.name, it.at, it.extent));
        let fields = facts
            .types
            .iter()
            .flat_map(|ty| &ty.fields)
            .map(|it| (&it.name, it.at, it.extent));
        let constants = facts
            .constants
            .iter()
            .chain(facts.types.iter().flat_map(|ty| &ty.constants));
        let all = functions
            .chain(fields)
            .chain(constants.map(|it| (&it.name, it.at, it.extent)));
        let routine = |(name, at, extent): (&'a String, Extent, Extent)| Routine {
            name,
            span: file.span(Extent {
                start: at.start.min(extent.end),
                ..extent
            }),
        };
        let mut routines: Vec<Routine> = all.map(routine).collect();
        routines.sort_by_key(|it| (it.span.extent.start, std::cmp::Reverse(it.span.extent.end)));
        // An attribute that `__init__` sets lies inside that method, and holds no code of its own.
        routines.dedup_by(|inner, outer| outer.span.extent.contains(inner.span.extent));
        Self(routines)
    }

    pub fn around(&self, extent: Extent) -> Option<Routine<'a>> {
        let after = self
            .0
            .partition_point(|it| it.span.extent.start <= extent.start);
        self.0[..after]
            .last()
            .filter(|it| it.span.extent.contains(extent))
            .copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = Routine<'a>> {
        self.0.iter().copied()
    }
}
