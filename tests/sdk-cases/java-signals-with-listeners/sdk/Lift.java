public class Lift {
    public final Source<Stop> DoorOpened = new Source<>();
    public final Source<Stop> DoorClosed = new Source<>();
    public final Source<Stop> Arrived = new Source<>();

    private void doorOpenedCallback(long raw) { DoorOpened.fire(Stop.from(raw)); }
    private void doorClosedCallback(long raw) { DoorClosed.fire(Stop.from(raw)); }
    private void arrivedCallback(long raw) { Arrived.fire(Stop.from(raw)); }
    private void overloadedCallback(long raw) { Motor.halt(raw); }
}
