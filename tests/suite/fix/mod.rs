//! `hookgen fix`.

mod by_hand;
mod command;
mod comments;
mod rebuilt;
mod styles;
