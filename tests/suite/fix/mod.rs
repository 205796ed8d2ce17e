//! `hookgen fix`.

mod command;
mod rebuilt;
mod styles;
