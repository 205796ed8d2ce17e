mod common;
mod hooks;

pub use common::Common;
pub use hooks::*;
