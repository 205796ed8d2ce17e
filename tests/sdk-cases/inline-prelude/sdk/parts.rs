use serde::Deserialize;

#[derive(Deserialize)]
pub struct Tray {
    pub tray: String,
}

#[derive(Deserialize)]
pub struct Paper {
    pub sheets: String,
}
