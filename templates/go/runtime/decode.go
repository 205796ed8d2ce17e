package hooks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Text is parsed once, and payloads are filled from the parsed value. Decoding
// structs with encoding/json would ignore the case of keys, and scan a nested
// value again at every level.

var errHookgenMissing = errors.New("missing required property")

// hookgenParser returns a parser that keeps the digits of numbers.
func hookgenParser(data []byte) *json.Decoder {
	parser := json.NewDecoder(bytes.NewReader(data))
	parser.UseNumber()
	return parser
}

// hookgenParse parses one JSON value.
func hookgenParse(data []byte) (any, error) {
	parser := hookgenParser(data)
	var value any
	if err := parser.Decode(&value); err != nil {
		return nil, fmt.Errorf("invalid JSON: %w", err)
	}
	if _, err := parser.Token(); err != io.EOF {
		return nil, errors.New("invalid JSON: text follows the value")
	}
	return value, nil
}

func hookgenUnmarshal[T any](data []byte, target *T) error {
	value, err := hookgenParse(data)
	if err != nil {
		return err
	}
	var decoded T
	if err := hookgenDecode(value, &decoded); err != nil {
		return err
	}
	*target = decoded
	return nil
}

// hookgenDecode fills the zero value that target points to from parsed JSON.
func hookgenDecode(value, target any) error {
	var d hookgenDecoder
	return d.decode(value, reflect.ValueOf(target).Elem(), false)
}

type hookgenDecoder struct {
	// tried remembers the unions that had several variants to try. Without it,
	// nested ones would take exponential time.
	tried map[hookgenAttempt]hookgenOutcome
}

type hookgenAttempt struct {
	union reflect.Type
	value uintptr
}

type hookgenOutcome struct {
	union reflect.Value
	err   error
}

func (d *hookgenDecoder) decode(value any, target reflect.Value, nonnull bool) error {
	switch t := target.Type(); t.Kind() {
	case reflect.Interface:
		if value != nil {
			target.Set(reflect.ValueOf(value))
		} else if nonnull {
			return d.mismatch("any value but null", value)
		}
		return nil
	case reflect.Pointer:
		if value == nil {
			return nil
		}
		target.Set(reflect.New(t.Elem()))
		return d.decode(value, target.Elem(), nonnull)
	case reflect.Bool, reflect.String:
		if reflect.TypeOf(value) == t {
			target.Set(reflect.ValueOf(value))
			return nil
		}
	case reflect.Int64, reflect.Float64:
		if number, ok := value.(json.Number); ok {
			return d.number(number, target)
		}
	case reflect.Slice:
		if items, ok := value.([]any); ok {
			return d.list(items, target, nonnull)
		}
	case reflect.Map:
		if object, ok := value.(map[string]any); ok {
			return d.entries(object, target, nonnull)
		}
	case reflect.Struct:
		return d.named(value, target, nonnull)
	}
	return d.mismatch(d.expected(target.Type()), value)
}

func (d *hookgenDecoder) named(value any, target reflect.Value, nonnull bool) error {
	switch shape := hookgenShapeOf(target.Type()); shape.kind {
	case hookgenKindObject:
		if object, ok := value.(map[string]any); ok {
			return d.object(object, target, shape)
		}
	case hookgenKindUnion:
		return d.union(value, target, shape)
	case hookgenKindEnum:
		if text, ok := value.(string); ok {
			target.Addr().Interface().(interface{ assign(string) }).assign(text)
			return nil
		}
	case hookgenKindNullable:
		pointer := target.Addr().Interface().(hookgenNullable).fill()
		return d.decode(value, reflect.ValueOf(pointer).Elem(), nonnull)
	case hookgenKindInstant:
		if number, ok := value.(json.Number); ok {
			millis, _, ok := d.floor(number)
			if !ok || millis < hookgenMinMillis || millis > hookgenMaxMillis {
				return errHookgenInstant
			}
			target.Set(reflect.ValueOf(time.UnixMilli(millis).UTC()))
			return nil
		}
	case hookgenKindNull:
		if value == nil {
			return nil
		}
	}
	return d.mismatch(d.expected(target.Type()), value)
}

func (d *hookgenDecoder) number(number json.Number, target reflect.Value) error {
	if target.CanFloat() {
		float, err := number.Float64()
		if err != nil {
			return errors.New("number is out of the range of a double")
		}
		target.SetFloat(float)
		return nil
	}
	integer, whole, ok := d.floor(number)
	if !ok {
		return errors.New("number is out of the range of a 64-bit integer")
	}
	if !whole {
		return errors.New("expected integer, got number with a fraction")
	}
	target.SetInt(integer)
	return nil
}

// floor rounds a number down, and reports whether it was whole and whether it
// fits. It shifts decimal digits, because a float64 would lose some.
func (*hookgenDecoder) floor(number json.Number) (n int64, whole, ok bool) {
	if n, err := number.Int64(); err == nil {
		return n, true, true
	}
	text, negative := strings.CutPrefix(strings.ToLower(string(number)), "-")
	mantissa, exponent, _ := strings.Cut(text, "e")
	integer, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(integer+fraction, "0")
	if digits == "" {
		return 0, true, true
	}
	shift, _ := strconv.ParseInt(exponent, 10, 32) // 0 if absent, clamped if huge
	width := int64(len(digits)-len(fraction)) + shift
	if width > 19 {
		return 0, false, false
	}
	if width < 0 {
		width = 0
	}
	digits += strings.Repeat("0", int(width))
	sign := "+0"
	if negative {
		sign = "-0"
	}
	n, err := strconv.ParseInt(sign+digits[:width], 10, 64)
	whole = strings.Trim(digits[width:], "0") == ""
	if negative && !whole {
		n--
	}
	return n, whole, err == nil
}

func (d *hookgenDecoder) list(items []any, target reflect.Value, nonnull bool) error {
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.decode(item, target.Index(i), nonnull); err != nil {
			return hookgenAtIndex(i, err)
		}
	}
	return nil
}

func (d *hookgenDecoder) entries(object map[string]any, target reflect.Value, nonnull bool) error {
	t := target.Type()
	if t.Elem().Kind() == reflect.Interface && !nonnull {
		target.Set(reflect.ValueOf(object))
		return nil
	}
	target.Set(reflect.MakeMapWithSize(t, len(object)))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		entry := reflect.New(t.Elem()).Elem()
		if err := d.decode(object[key], entry, nonnull); err != nil {
			return hookgenAtKey(key, err)
		}
		target.SetMapIndex(reflect.ValueOf(key), entry)
	}
	return nil
}

func (d *hookgenDecoder) object(object map[string]any, target reflect.Value, shape *hookgenShape) error {
	found := 0
	for _, f := range shape.fields {
		value, ok := object[f.name]
		if ok {
			found++
			if err := d.property(value, target.Field(f.index), f); err != nil {
				return hookgenAtKey(f.name, err)
			}
		} else if !f.optional {
			return hookgenAtKey(f.name, errHookgenMissing)
		}
	}
	if found == len(object) {
		return nil
	}
	extra := make(map[string]any, len(object)-found)
	for key, value := range object {
		if !shape.declared[key] {
			extra[key] = value
		}
	}
	return d.entries(extra, target.Field(shape.rest.index), shape.rest.nonnull)
}

func (d *hookgenDecoder) property(value any, target reflect.Value, f hookgenField) error {
	if value == nil && f.constant != nil {
		return d.mismatch(d.expected(f.typ), value)
	}
	if value == nil && f.optional {
		if f.typ.Kind() != reflect.Struct || hookgenShapeOf(f.typ).kind != hookgenKindNullable {
			return nil // null reads as absent
		}
	}
	return d.decode(value, target, f.nonnull)
}

func (d *hookgenDecoder) union(value any, target reflect.Value, shape *hookgenShape) error {
	variants, err := d.candidates(value, shape)
	switch {
	case err != nil:
		return err
	case len(variants) == 0:
		return d.decode(value, target.Field(shape.rest.index), false)
	case len(variants) == 1, d.got(value) != "object" && d.got(value) != "array":
		return d.first(value, target, variants)
	}
	attempt := hookgenAttempt{union: target.Type(), value: reflect.ValueOf(value).Pointer()}
	outcome, ok := d.tried[attempt]
	if !ok {
		outcome.union = reflect.New(target.Type()).Elem()
		outcome.err = d.first(value, outcome.union, variants)
		if d.tried == nil {
			d.tried = map[hookgenAttempt]hookgenOutcome{}
		}
		d.tried[attempt] = outcome
	}
	target.Set(outcome.union)
	return outcome.err
}

// candidates returns the variants that value may be. With none, it is unknown.
func (d *hookgenDecoder) candidates(value any, shape *hookgenShape) ([]hookgenField, error) {
	got := d.got(value)
	var variants []hookgenField
	for _, f := range shape.fields {
		if want := d.expected(f.typ); want == got || want == "integer" && got == "number" {
			variants = append(variants, f)
		}
	}
	if len(variants) == 0 {
		var wanted []string
		for _, f := range shape.fields {
			if want := d.expected(f.typ); !slices.Contains(wanted, want) {
				wanted = append(wanted, want)
			}
		}
		return nil, d.mismatch(strings.Join(wanted, " or "), value)
	}
	object, ok := value.(map[string]any)
	if !ok || shape.rest == nil {
		return variants, nil
	}
	if !shape.tagged {
		return slices.DeleteFunc(variants, func(f hookgenField) bool { return d.contradicts(object, f.guards) }), nil
	}
	tag, err := d.text(object, shape.tag)
	return slices.DeleteFunc(variants, func(f hookgenField) bool { return !slices.Contains(f.tags, tag) }), err
}

// contradicts reports whether object has another value, of the same JSON type,
// for one of a variant's guards.
func (d *hookgenDecoder) contradicts(object, guards map[string]any) bool {
	for key, guard := range guards {
		value := object[key]
		if d.got(value) != d.got(guard) {
			continue
		}
		if number, ok := value.(json.Number); ok {
			if n, whole, ok := d.floor(number); whole && ok {
				value = json.Number(strconv.FormatInt(n, 10))
			}
		}
		if value != guard {
			return true
		}
	}
	return false
}

// first sets the first variant that decodes, or returns the first error.
func (d *hookgenDecoder) first(value any, target reflect.Value, variants []hookgenField) (first error) {
	for _, f := range variants {
		err := d.decode(value, target.Field(f.index), f.nonnull)
		if err == nil {
			return nil
		}
		target.SetZero()
		if first == nil {
			first = err
		}
	}
	return first
}

// text returns a required string property.
func (d *hookgenDecoder) text(object map[string]any, key string) (string, error) {
	value, ok := object[key]
	if !ok {
		return "", hookgenAtKey(key, errHookgenMissing)
	}
	text, ok := value.(string)
	if !ok {
		return "", hookgenAtKey(key, d.mismatch("string", value))
	}
	return text, nil
}

func (d *hookgenDecoder) mismatch(want string, value any) error {
	return fmt.Errorf("expected %s, got %s", want, d.got(value))
}

// expected names the JSON type of a Go type that is neither any nor a union.
func (d *hookgenDecoder) expected(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return d.expected(t.Elem())
	case reflect.Bool:
		return "boolean"
	case reflect.Int64:
		return "integer"
	case reflect.Float64:
		return "number"
	case reflect.String:
		return "string"
	case reflect.Slice:
		return "array"
	case reflect.Struct:
		switch hookgenShapeOf(t).kind {
		case hookgenKindEnum:
			return "string"
		case hookgenKindInstant:
			return "number"
		case hookgenKindNull:
			return "null"
		}
	}
	return "object"
}

// got names the JSON type of a parsed value.
func (*hookgenDecoder) got(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case json.Number:
		return "number"
	case string:
		return "string"
	case []any:
		return "array"
	}
	return "object"
}
