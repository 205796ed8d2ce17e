/**
 * A property for which being absent and being {@code null} mean different things.
 *
 * @param <T> the type of its value
 */
public final class NullableProperty<T> {
  private final boolean absent;
  private final T value;

  NullableProperty(boolean absent, T value) {
    this.absent = absent;
    this.value = value;
  }

  /** {@return whether the property is left out} */
  public boolean isAbsent() {
    return absent;
  }

  /** {@return whether the property is there and is {@code null}} */
  public boolean isNull() {
    return !absent && value == null;
  }

  /** {@return the value, or empty if the property is absent or {@code null}} */
  public Optional<T> value() {
    return Optional.ofNullable(value);
  }

  /** What Jackson writes for it in a value of the user's own. */
  @JsonValue
  T orNull() {
    return value;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof NullableProperty<?> that
        && absent == that.absent
        && Objects.equals(value, that.value);
  }

  @Override
  public int hashCode() {
    return Objects.hash(absent, value);
  }

  @Override
  public String toString() {
    return absent ? "absent" : String.valueOf(value);
  }
}
