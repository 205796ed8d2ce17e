use std::sync::{Arc, Mutex};

struct DoorInner {
    on_opened: Option<Box<dyn Fn(String)>>,
    on_closed: Option<Box<dyn Fn(String)>>,
}

pub struct Door(Arc<Mutex<DoorInner>>);

impl Door {
    pub fn on_opened(&self, handler: impl Fn(String) + 'static) {
        self.0.lock().unwrap().on_opened = Some(Box::new(handler));
    }

    pub fn on_closed(&self, handler: impl Fn(String) + 'static) {
        self.0.lock().unwrap().on_closed = Some(Box::new(handler));
    }
}

pub struct Lock {
    handlers: Vec<(u8, Box<dyn Fn(String)>)>,
}

impl Lock {
    pub fn on_locked(&mut self, handler: impl Fn(String) + 'static) {
        self.handlers.push((0, Box::new(handler)));
    }

    pub fn on_unlocked(&mut self, handler: impl Fn(String) + 'static) {
        self.handlers.push((1, Box::new(handler)));
    }

    pub fn on_jammed(&mut self, handler: impl Fn(String) + 'static) {
        self.handlers.push((2, Box::new(handler)));
    }
}
