use serde::{Deserialize, Deserializer, Serialize};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Event {
    TrayOpened(TrayOpenedEvent),
    PaperLow(PaperLowEvent),
}

#[derive(Deserialize, Serialize)]
pub struct Tray {
    pub tray: String,
    pub sheets: String,
}

#[derive(Deserialize, Serialize)]
#[serde(transparent)]
pub struct TrayOpenedEvent {
    pub state: Tray,
}

#[derive(Deserialize, Serialize)]
#[serde(transparent)]
pub struct PaperLowEvent {
    #[serde(skip)]
    pub seen: bool,
    pub state: Tray,
}
