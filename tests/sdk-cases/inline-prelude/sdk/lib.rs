pub mod events;
mod parts;

pub mod prelude {
    pub use super::parts::*;
}
