package hooks

import (
	"encoding/json"
	"errors"
	"reflect"
)

// Ptr returns a pointer to value, for setting an optional property.
func Ptr[T any](value T) *T {
	return &value
}

// Nullable is a property that is absent, null or a value. Its zero value is
// absent. If T is a type of your own, [encoding/json] converts the value.
type Nullable[T any] struct {
	value   *T
	present bool
}

// NullableOf returns a [Nullable] that holds value.
func NullableOf[T any](value T) Nullable[T] {
	return Nullable[T]{value: &value, present: true}
}

// Null returns a [Nullable] that is sent as null.
func Null[T any]() Nullable[T] {
	return Nullable[T]{present: true}
}

// Get returns the value, and whether there is one.
func (n Nullable[T]) Get() (value T, ok bool) {
	if n.value == nil {
		return value, false
	}
	return *n.value, true
}

// IsNull reports whether the property is present and null.
func (n Nullable[T]) IsNull() bool {
	return n.present && n.value == nil
}

// IsZero reports whether the property is absent.
func (n Nullable[T]) IsZero() bool {
	return !n.present
}

// Equal reports whether both are absent, null or deeply equal. With it, go-cmp
// can compare payloads.
func (n Nullable[T]) Equal(other Nullable[T]) bool {
	return reflect.DeepEqual(n, other)
}

// MarshalJSON implements [encoding/json.Marshaler].
func (n Nullable[T]) MarshalJSON() ([]byte, error) {
	if hookgenIsForeign(reflect.TypeFor[T]()) {
		return json.Marshal(n.value)
	}
	return hookgenMarshal(n)
}

// UnmarshalJSON implements [encoding/json.Unmarshaler].
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	if !hookgenIsForeign(reflect.TypeFor[T]()) {
		return hookgenUnmarshal(data, n)
	}
	var value *T
	if err := hookgenParser(data).Decode(&value); err != nil {
		return err
	}
	*n = Nullable[T]{value: value, present: true}
	return nil
}

// hookgenIsForeign reports whether t is none of the types that payloads hold.
func hookgenIsForeign(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		shape := hookgenShapeOf(t)
		return shape.kind == hookgenKindObject && shape.rest == nil
	}
	if t.PkgPath() != "" {
		return true
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return hookgenIsForeign(t.Elem())
	case reflect.Map:
		return t.Key() != reflect.TypeFor[string]() || hookgenIsForeign(t.Elem())
	case reflect.Bool, reflect.String, reflect.Int64, reflect.Float64, reflect.Interface:
		return false
	}
	return true
}

func (n Nullable[T]) pointer() any {
	return n.value
}

func (n *Nullable[T]) fill() any {
	n.present = true
	return &n.value
}

// hookgenNullable is what the decoder needs of a *Nullable[T].
type hookgenNullable interface {
	// fill marks the property as present and returns the **T to decode into.
	fill() any
}

// hookgenEnum is the body of every enum type. Unlike a named string type, it
// does not accept a misspelt literal.
type hookgenEnum struct {
	wire string
	set  bool
}

// String returns the value as it is sent.
func (e hookgenEnum) String() string {
	return e.wire
}

// IsZero reports whether the value is unset.
func (e hookgenEnum) IsZero() bool {
	return !e.set
}

// MarshalText implements [encoding.TextMarshaler]. An unset value is an error.
func (e hookgenEnum) MarshalText() ([]byte, error) {
	if !e.set {
		return nil, errors.New("enum value is not set")
	}
	return []byte(e.wire), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler]. It keeps any value.
func (e *hookgenEnum) UnmarshalText(text []byte) error {
	e.assign(string(text))
	return nil
}

func (e *hookgenEnum) assign(wire string) {
	e.wire, e.set = wire, true
}
