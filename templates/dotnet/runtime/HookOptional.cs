/// <summary>
/// A property in which <see langword="null"/> means something other than leaving it out. The default
/// is unset; assigning a value or <see langword="null"/> sets it. C# converts no value of an
/// interface type, so pass such a value to the constructor.
/// </summary>
/// <typeparam name="T">The type of the value.</typeparam>
public readonly record struct HookOptional<T>
{
    /// <summary>Creates a property that is set.</summary>
    /// <param name="value">The value, which may be <see langword="null"/>.</param>
    public HookOptional(T value)
    {
        IsSet = true;
        Value = value;
    }

    /// <summary>Whether the property is present in the JSON.</summary>
    public bool IsSet { get; }

    /// <summary>The value. It is <see langword="null"/> too when the property is unset.</summary>
    public T? Value { get; }

    /// <summary>Creates a property that is set.</summary>
    /// <param name="value">The value, which may be <see langword="null"/>.</param>
    public static implicit operator HookOptional<T>(T value) => new(value);
}
