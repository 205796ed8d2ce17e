//! How much of an SDK must do something for that to be its convention. With the weights in
//! [`super`], these are all of the reader's thresholds.

/// Whether `count` of `all` hooks make a convention.
pub fn is_usual(count: usize, all: usize) -> bool {
    count > 0 && count * 2 >= all
}

/// Whether a list that may well be partial on purpose has so many hooks that it is meant to have all.
pub fn is_nearly_all(count: usize, all: usize) -> bool {
    count >= 2 && all.saturating_sub(count) <= (all / 7).max(1)
}

/// Whether a condition that tests `count` of `all` handlers asks if any of them is set.
pub fn is_most(count: usize, all: usize) -> bool {
    is_nearly_all(count, all) || (count >= 3 && count * 3 >= all * 2)
}

/// Whether the members of a parameter that has no telling name make it a context object.
pub fn is_context(matching_members: usize) -> bool {
    matching_members >= 2
}

/// Whether so many names are in another case, and none in the schema's, that the types cannot be
/// meant for the schema's wire.
pub fn is_other_casing(misspelt: usize, right: usize) -> bool {
    misspelt >= 3 && right == 0
}

/// Whether a declaration has so few of the hooks that it may share their names by chance.
pub fn is_chance(count: usize, all: usize) -> bool {
    count == 1 && all >= 4
}

/// Whether `count` of `all` hooks are so few that they are exceptions to a convention.
pub fn is_rare(count: usize, all: usize) -> bool {
    count * 4 <= all
}

/// Whether a file declares so many of the hooks that the list lacks, `count` of `lacking`, that the
/// list may well have been misread.
pub fn is_rival(count: usize, lacking: usize) -> bool {
    count >= 4 && is_usual(count, lacking)
}

/// Whether a table lacks so many of `all` hooks, `count`, that it may serve only the others.
pub fn is_partial(count: usize, all: usize) -> bool {
    count >= 4 && !is_rare(count, all)
}

/// Whether so many hooks differ from the usual in the same way that it is on purpose.
pub fn is_habit(count: usize) -> bool {
    count >= 3
}
