public class House
{
    public readonly Signal<string> DoorOpened = new();
    public readonly Signal<string> DoorClosed = new();
    public readonly Signal<string> LampLit = new();

    private void OnDoorOpened(string room)
    {
        System.Console.WriteLine(room);
        DoorOpened.Raise(room);
    }

    private void OnDoorClosed(string room)
    {
        System.Console.WriteLine(room);
        DoorClosed.Raise(room);
    }

    private void OnLampLit(string room)
    {
        System.Console.WriteLine(room);
        LampLit.Raise(room);
    }

    private void OnBellRung(string room)
    {
        System.Console.WriteLine(room);
    }
}
