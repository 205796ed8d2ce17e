public interface Office {
    void startup();

    void shutdown();

    PrinterService printers();
}
