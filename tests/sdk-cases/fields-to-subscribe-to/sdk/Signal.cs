using System;

public class Signal<T>
{
    private Action<T>? _all;

    public void Subscribe(Action<T> action) => _all += action;

    internal void Raise(T value) => _all?.Invoke(value);
}
