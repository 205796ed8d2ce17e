public interface DoorListener {
    void onOpened();

    void onClosed();

    void onLocked();
}
