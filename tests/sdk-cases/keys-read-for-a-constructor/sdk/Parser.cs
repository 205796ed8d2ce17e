static class Keys
{
    public const string RoomId = "room_id";
    public const string Floor = "floor";
}

static class Parser
{
    public static HouseEvent Parse(string kind, JsonElement raw) => kind switch
    {
        "door.opened" => new DoorOpenedEvent(Text(raw, Keys.RoomId)),
        "door.closed" => new DoorClosedEvent(Text(raw, "room_id")),
        "bell.rung" => new BellRungEvent(Text(raw, Keys.Floor)),
        "error" => new DoorErrorEvent(Text(raw, Keys.RoomId)),
        _ => throw new ArgumentException(kind),
    };
}
