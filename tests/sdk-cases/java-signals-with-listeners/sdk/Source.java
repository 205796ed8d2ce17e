import java.util.function.Consumer;

public class Source<T> {
    public void addEventListener(Consumer<T> listener) { Registry.add(this, listener); }
}
