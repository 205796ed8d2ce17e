//! The facts that the reader takes from source.
