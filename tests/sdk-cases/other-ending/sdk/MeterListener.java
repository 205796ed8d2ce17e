public interface MeterListener {
    void onOpen();
    void onError(Exception cause);
    void onClosed();
    void onReadings(int[] values);
}
