//! The `hookgen` command.

/// A run is mostly small allocations, on which the system's allocator slows as the heap grows.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    hookgen::run(std::env::args_os())
}
