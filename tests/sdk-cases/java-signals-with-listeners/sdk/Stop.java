public record Stop(String floor) {}
