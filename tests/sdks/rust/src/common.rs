#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Common {
    pub session_id: String,
    #[serde(rename = "cwd")]
    pub folder: String,
}
