pub trait DeviceHandler {
    fn on_printer_started(&self) {}
    fn on_printer_stopped(&self) {}
    fn on_tray_opened(&self) {}
    fn on_tray_closed(&self) {}
    fn on_tray_emptied(&self, sheets: u32) {}
    fn on_lid_opened(&self) {}
}
