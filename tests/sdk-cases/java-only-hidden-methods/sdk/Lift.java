public class Lift {
    private void doorOpenedCallback(long raw) { Bus.publish(1, raw); }
    private void doorClosedCallback(long raw) { Bus.publish(2, raw); }
}
