//! The `hookgen` command.

fn main() -> std::process::ExitCode {
    hookgen::run(std::env::args_os())
}
