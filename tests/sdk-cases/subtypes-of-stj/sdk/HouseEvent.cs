[JsonDerivedType(typeof(DoorOpened), "door.opened")]
[JsonDerivedType(typeof(DoorClosed), typeDiscriminator: "door.closed")]
[JsonDerivedType(typeof(Visitor), "bell.rung")]
public abstract record HouseEvent;

public record DoorOpened([property: JsonPropertyName("room")] string Room) : HouseEvent;
public record DoorClosed([property: JsonPropertyName("room")] string Room) : HouseEvent;
public record Visitor([property: JsonPropertyName("room")] string Room) : HouseEvent;
public record LampLit([property: JsonPropertyName("room")] string Room) : HouseEvent;
