import java.util.function.Consumer;

public interface House {
    void onDoorOpened(Consumer<String> handler);
    void offDoorOpened(Consumer<String> handler);
    void onDoorClosed(Consumer<String> handler);
    void offDoorClosed(Consumer<String> handler);
    void onLampLit(Consumer<String> handler);
    void offLampLit(Consumer<String> handler);
    void offBellRung(Consumer<String> handler);
}
