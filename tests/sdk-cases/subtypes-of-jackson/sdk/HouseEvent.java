@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = HouseEvent.DoorOpened.class, name = "door.opened"),
    @JsonSubTypes.Type(value = HouseEvent.DoorClosed.class, name = "door.closed"),
    @JsonSubTypes.Type(value = HouseEvent.Visitor.class, name = Kinds.VISITOR),
})
public interface HouseEvent {
    record DoorOpened(String room) implements HouseEvent {}

    record DoorClosed(String room) implements HouseEvent {}

    record Visitor(String room) implements HouseEvent {}

    record LampLit(String room) implements HouseEvent {}
}
