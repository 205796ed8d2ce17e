public abstract record HouseEvent;

public record DoorOpenedEvent(string RoomId) : HouseEvent;
public record DoorClosedEvent(string RoomId) : HouseEvent;
public record BellRungEvent(string RoomId) : HouseEvent;
public record DoorErrorEvent(string RoomId) : HouseEvent;
