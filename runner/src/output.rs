//! What a command has to say. Only `main` prints it.

use hookgen::internal::text::diagnostic::Error;

#[derive(Default)]
pub struct Output {
    pub stdout: Vec<String>,
    pub stderr: Vec<String>,
    pub status: Status,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Success = 0,
    /// Every error of hookrun's own, usage errors too.
    Failure = 1,
    /// To an agent this means "block", so only a rule's explicit block may cause it.
    Block = 2,
}

impl From<Error> for Output {
    fn from(error: Error) -> Self {
        Self {
            stdout: Vec::new(),
            stderr: vec![error.to_string()],
            status: Status::Failure,
        }
    }
}
