package hooks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// hookgenMaxDepth stops a payload that contains itself, well before the stack
// runs out.
const hookgenMaxDepth = 1000

var (
	errHookgenInstant = errors.New("instant is outside the years 1 to 9999")
	errHookgenNull    = errors.New("value must not be null")
)

func hookgenMarshal(payload any) ([]byte, error) {
	e := new(hookgenEncoder)
	e.leaves = json.NewEncoder(&e.out)
	e.leaves.SetEscapeHTML(false)
	if err := e.encode(reflect.ValueOf(payload), false); err != nil {
		return nil, err
	}
	return e.out.Bytes(), nil
}

type hookgenEncoder struct {
	out    bytes.Buffer
	leaves *json.Encoder
	depth  int
}

// leaf has encoding/json write a scalar or an untyped value.
func (e *hookgenEncoder) leaf(value any) error {
	if err := e.leaves.Encode(value); err != nil {
		return err
	}
	e.out.Truncate(e.out.Len() - len("\n"))
	return nil
}

func (e *hookgenEncoder) open(bracket byte) error {
	if e.depth++; e.depth > hookgenMaxDepth {
		return fmt.Errorf("value is nested more than %d deep", hookgenMaxDepth)
	}
	return e.out.WriteByte(bracket)
}

// close ends a list or an object, each of whose members ends in a comma.
func (e *hookgenEncoder) close(bracket byte) {
	e.depth--
	e.out.Truncate(len(bytes.TrimSuffix(e.out.Bytes(), []byte(","))))
	e.out.WriteByte(bracket)
}

func (e *hookgenEncoder) encode(value reflect.Value, nonnull bool) error {
	switch value.Kind() {
	case reflect.Pointer:
		if !value.IsNil() {
			return e.encode(value.Elem(), nonnull)
		}
		return e.leaf(nil)
	case reflect.Slice:
		return e.list(value, nonnull)
	case reflect.Map:
		if err := e.open('{'); err != nil {
			return err
		}
		defer e.close('}')
		return e.entries(value, nonnull, nil)
	case reflect.Struct:
		return e.named(value, nonnull)
	}
	// A nil map or a json.RawMessage is null too, so the text has to tell.
	start := e.out.Len()
	err := e.leaf(value.Interface())
	if nonnull && string(e.out.Bytes()[start:]) == "null" {
		return errHookgenNull
	}
	return err
}

func (e *hookgenEncoder) named(value reflect.Value, nonnull bool) error {
	switch shape := hookgenShapeOf(value.Type()); shape.kind {
	case hookgenKindObject:
		return e.object(value, shape)
	case hookgenKindUnion:
		return e.union(value)
	case hookgenKindNullable:
		return e.encode(reflect.ValueOf(value.Interface().(interface{ pointer() any }).pointer()), nonnull)
	case hookgenKindInstant:
		instant := value.Interface().(time.Time)
		if year := instant.UTC().Year(); year < 1 || year > 9999 {
			return errHookgenInstant
		}
		return e.leaf(instant.UnixMilli())
	case hookgenKindNull:
		return e.leaf(nil)
	}
	if value.IsZero() {
		return fmt.Errorf("%s is not set", value.Type().Name())
	}
	return e.leaf(value.Interface())
}

func (e *hookgenEncoder) list(items reflect.Value, nonnull bool) error {
	if err := e.open('['); err != nil {
		return err
	}
	defer e.close(']')
	for i := range items.Len() {
		if err := e.encode(items.Index(i), nonnull); err != nil {
			return hookgenAtIndex(i, err)
		}
		e.out.WriteByte(',')
	}
	return nil
}

func (e *hookgenEncoder) entries(entries reflect.Value, nonnull bool, declared map[string]bool) error {
	keys := entries.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		if declared[key.String()] {
			continue
		}
		if err := e.property(key.String(), entries.MapIndex(key), nonnull); err != nil {
			return err
		}
	}
	return nil
}

func (e *hookgenEncoder) property(key string, value reflect.Value, nonnull bool) error {
	if err := e.leaf(key); err != nil {
		return err
	}
	e.out.WriteByte(':')
	if err := e.encode(value, nonnull); err != nil {
		return hookgenAtKey(key, err)
	}
	return e.out.WriteByte(',')
}

func (e *hookgenEncoder) object(object reflect.Value, shape *hookgenShape) error {
	if err := e.open('{'); err != nil {
		return err
	}
	defer e.close('}')
	for _, f := range shape.fields {
		value := object.Field(f.index)
		if f.optional && value.IsZero() {
			continue
		}
		if f.constant != nil && value.IsNil() {
			value = reflect.ValueOf(f.constant)
		}
		start := e.out.Len()
		err := e.property(f.name, value, f.nonnull)
		if f.optional && f.typ.Kind() == reflect.Interface && errors.Is(err, errHookgenNull) && e.endsInNull() {
			e.out.Truncate(start)
		} else if err != nil {
			return err
		}
	}
	return e.entries(object.Field(shape.rest.index), shape.rest.nonnull, shape.declared)
}

// endsInNull tells a refused null from the same error inside an untyped value,
// of which nothing is written.
func (e *hookgenEncoder) endsInNull() bool {
	return bytes.HasSuffix(e.out.Bytes(), []byte("null"))
}

func (e *hookgenEncoder) union(union reflect.Value) error {
	chosen, set := 0, 0
	for i := range union.NumField() {
		if !union.Field(i).IsZero() {
			chosen = i
			set++
		}
	}
	if set != 1 {
		return fmt.Errorf("%s needs exactly one variant, but has %d set", union.Type().Name(), set)
	}
	variants := hookgenShapeOf(union.Type()).fields
	return e.encode(union.Field(chosen), chosen < len(variants) && variants[chosen].nonnull)
}
