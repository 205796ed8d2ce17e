//! Java.

mod syntax;

use std::process::Command;

use super::{Api, Files, Language, Setting, Target};
use crate::model::Model;
use crate::testing::Workspace;

pub struct Java;

impl Language for Java {
    fn title(&self) -> &'static str {
        "Java"
    }
    fn default_names(&self, project: &[String]) -> (String, String) {
        (project.join("-"), project.join("_"))
    }
    fn refuse(&self, _: Setting, _: &str) -> Option<&'static str> {
        None
    }
    fn emit(&self, _: &Model, _: &Target) -> Files {
        Files::new()
    }
    fn api(&self, _: &Model, _: &Target) -> Api {
        Api::default()
    }
    fn tools(&self) -> &'static [&'static str] {
        &[]
    }
    fn test_program(&self, _: &Model, _: &Target) -> String {
        String::new()
    }
    fn project(&self, _: &Target, _: String) -> Files {
        Files::new()
    }
    fn build(&self, _: &Workspace) -> Result<(), String> {
        Err("there is no emitter yet".to_owned())
    }
    fn start(&self, workspace: &Workspace) -> Command {
        workspace.command("false")
    }
}
