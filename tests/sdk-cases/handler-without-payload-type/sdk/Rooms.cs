public abstract class RoomEvent { }
public class OpenedEvent : RoomEvent { }
public class ClosedEvent : RoomEvent { }
public class JoinedEvent : RoomEvent { }
public class LeftEvent : RoomEvent { }

public class ClientHandlers
{
    public Func<string, bool> ApprovalHandler { get; set; }
}
