public interface ParcelListener {
  default void onShip(String carrier) {}
  default void onCancel(String reason) {}
}
