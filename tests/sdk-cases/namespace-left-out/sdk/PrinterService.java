public interface PrinterService {
    void jammed(String tray);

    void paperLow(String tray);

    void coverOpened(String cover);
}
