using System;

public class Printer
{
    public event EventHandler<TrayOpenedEventArgs> TrayOpened;
    public event EventHandler<PaperLowEventArgs> PaperLow;
    public event EventHandler<InkLowEventArgs> InkLow;
}

public class TrayOpenedEventArgs : EventArgs
{
    public string Tray { get; }
}

public class PaperLowEventArgs : EventArgs
{
    public Stack Paper { get; }
}

public class InkLowEventArgs : EventArgs
{
    public Cartridge Ink { get; }
}

public class Stack
{
    public string Tray { get; }
    public string Sheets { get; }
}

public class Cartridge
{
    public string Colour { get; }
}
