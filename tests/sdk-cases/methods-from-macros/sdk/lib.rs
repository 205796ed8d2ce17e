use serde::Serialize;

macro_rules! room_methods {
    () => {
        fn on_opened(&self, room: &str) {}
        fn on_closed(&self, room: &str) {}
    };
}

macro_rules! user_method {
    ($name:ident, $event:ident) => {
        fn $name(&self, event: &$event) {}
    };
    (mut $name:ident, $event:ident) => {
        fn $name(&self, event: &mut $event<'_>) {}
    };
}

pub trait RoomHandler {
    room_methods!();
    user_method!(on_joined, JoinedEvent);
    user_method!(mut on_left, LeftEvent);

    fn on_renamed(&self) {}
}

pub struct JoinedEvent {
    pub user: String,
}

pub struct LeftEvent<'a> {
    pub user: &'a str,
}

impl Serialize for JoinedEvent {}
impl Serialize for LeftEvent<'_> {}
