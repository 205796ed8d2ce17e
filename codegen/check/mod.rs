//! Finds the SDKs that lack a hook, or a part of one.

pub mod syntax;
