use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Event {
    TrayOpened(TrayOpened),
    PaperLow(PaperLow),
}

#[derive(Deserialize)]
pub struct TrayOpened {
    #[serde(flatten)]
    pub stack: Stack,
}

#[derive(Deserialize)]
pub struct PaperLow {
    pub stack: Stack,
}

#[derive(Deserialize)]
pub struct Stack {
    pub tray: String,
    pub sheets: String,
}
