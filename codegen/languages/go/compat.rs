//! What the Go compiler tolerates.

use super::Go;
use crate::languages::compat::{Compat, Leeway, Role, Slot};

impl Compat for Go {
    fn reads(&self, old: &Slot, new: &Slot) -> bool {
        assignable(new, old)
    }

    fn writes(&self, old: &Slot, new: &Slot) -> bool {
        assignable(old, new)
    }

    fn leeway(&self) -> &'static [Leeway] {
        &[Leeway::UnsetRequired, Leeway::UnsetConstant]
    }
}

/// What a field's type has around the type of its value.
#[derive(PartialEq)]
enum Wrapper {
    None,
    Pointer,
    Nullable,
}

fn wrapper(slot: &Slot) -> Wrapper {
    match slot.role {
        Role::Extra | Role::Payload => Wrapper::None,
        _ if slot.spelled.starts_with('*') => Wrapper::Pointer,
        _ if slot.spelled.starts_with("Nullable[") => Wrapper::Nullable,
        _ => Wrapper::None,
    }
}

fn assignable(from: &Slot, to: &Slot) -> bool {
    to.spelled == "any"
        || (wrapper(from) == wrapper(to) && from.shape.non_null().is(to.shape.non_null()))
}
