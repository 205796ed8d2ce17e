using Rooms.Models;

public interface IRoomHandler
{
    void OnOpened(OpenedEvent e);
    void OnClosed(ClosedEvent e);
    void OnJoined(JoinedEvent e);
    void OnLeft(LeftEvent e);
}

public class LeftEvent
{
    public string User { get; set; }
}
