#[derive(serde::Deserialize)]
#[serde(tag = "type")]
pub enum HouseEvent {
    #[serde(rename = "door.opened")]
    DoorOpened { room: String },
    #[serde(rename = "door.closed")]
    DoorClosed { room: String },
    #[serde(rename = "bell.rung")]
    Visitor { room: String },
}
