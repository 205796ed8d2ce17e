//! The hook schema: loading it, the model that it becomes, and values that fit it.

pub mod combine;
pub mod decode;
pub mod load;
pub mod model;
pub mod sample;
