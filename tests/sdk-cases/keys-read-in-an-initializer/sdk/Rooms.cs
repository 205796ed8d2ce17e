using System;
using System.Text.Json;

public class JoinedInput
{
    public string? Room { get; init; }
    public string? User { get; init; }
}

public class LeftInput
{
    public string? Room { get; init; }
}

public class MovedInput
{
    public string? Room { get; init; }
}

public class RoomHooks
{
    public Action<JoinedInput>? OnJoined { get; set; }
    public Action<LeftInput>? OnLeft { get; set; }
    public Action<MovedInput>? OnMoved { get; set; }

    internal void Dispatch(string hook, JsonElement raw)
    {
        switch (hook)
        {
            case "joined":
                OnJoined?.Invoke(new JoinedInput
                {
                    Room = raw.GetProperty("room").GetString(),
                    User = raw.GetProperty("user_name").GetString()!,
                });
                break;
            case "left":
                OnLeft?.Invoke(new LeftInput { Room = raw.GetProperty("place").GetString() });
                break;
            case "moved":
                OnMoved?.Invoke(ParseMove(raw));
                break;
        }
    }

    private static MovedInput ParseMove(JsonElement raw)
    {
        MovedInput input = new() { Room = raw.GetProperty("room").GetString() };
        return input;
    }
}
