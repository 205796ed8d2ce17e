pub trait HouseHooks {
    #[call(name = "doorOpened")]
    fn door_opened(&self) {}

    #[call(name = "doorClosed")]
    fn door_closed(&self) {}

    #[call(name = "bellRung")]
    fn visitor(&self) {}
}
