use serde::Deserialize;

pub struct DoorOpenedInput {
    pub room_name: String,
}

#[derive(Deserialize)]
pub struct DoorClosedInput {
    pub room_name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LampLitInput {
    pub room_name: String,
}

pub trait Hooks {
    fn on_door_opened(&self, input: DoorOpenedInput);
    fn on_door_closed(&self, input: DoorClosedInput);
    fn on_lamp_lit(&self, input: LampLitInput);
}
