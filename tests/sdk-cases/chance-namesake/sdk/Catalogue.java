public interface Catalogue {
  void listOrders();
}
