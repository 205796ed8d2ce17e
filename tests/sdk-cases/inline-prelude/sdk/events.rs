use serde::Deserialize;

use crate::prelude::*;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Event {
    TrayOpened(Tray),
    PaperLow(Paper),
}
