using System;

public class Door
{
    public event Action<string>? OnOpened;
    public event Action<string>? OnClosed;
    public event Action<string>? OnLocked;
    public event Action<string>? OnUnlocked;
    public event Action<string>? OnPicture;
    public event Action<string>? OnUnknown;
    public event Action<string>? OnKnocked;

    internal void ReadText(string kind, string body)
    {
        switch (kind)
        {
            case "opened":
                OnOpened?.Invoke(body);
                break;
            case "closed":
                OnClosed?.Invoke(body);
                break;
            case "locked":
                OnLocked?.Invoke(body);
                break;
            case "unlocked":
                OnUnlocked?.Invoke(body);
                break;
            default:
                OnUnknown?.Invoke(body);
                break;
        }
    }

    internal void ReadBinary(byte[] frame) => OnPicture?.Invoke(Convert.ToBase64String(frame));

    private void RaiseKnocked(string body) => OnKnocked?.Invoke(body);
}
