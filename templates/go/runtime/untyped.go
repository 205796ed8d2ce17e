package hooks

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// ReadJSONAs reads any JSON, such as a tool's arguments, as a type of your own.
// It follows the rules of [encoding/json.Unmarshal], with two exceptions. A
// number in an any is a [encoding/json.Number]. And a key that differs only in
// case from a field's tag, or from another key for the same field, is an error:
// a guard would judge a value that the tool does not use.
func ReadJSONAs[T any](value any) (T, error) {
	var typed T
	data, err := json.Marshal(value)
	if err != nil {
		return typed, err
	}
	parsed, err := hookgenParse(data)
	if err != nil {
		return typed, err
	}
	if err := hookgenCheckCase(parsed, reflect.TypeFor[T]()); err != nil {
		return typed, err
	}
	err = hookgenParser(data).Decode(&typed)
	return typed, err
}

// OverlayJSON returns the object to send in place of original: its properties,
// with those of changed over them. Properties that changed does not encode are
// kept, and those that it changes to null are removed. Keys match exactly, except
// that a struct's field without a tag matches in any case.
func OverlayJSON(original, changed any) (map[string]any, error) {
	original, err := hookgenReparse(original)
	if err != nil {
		return nil, err
	}
	value, err := hookgenReparse(changed)
	if err != nil {
		return nil, err
	}
	changes, ok := value.(map[string]any)
	if !ok {
		return nil, new(hookgenDecoder).mismatch("object", value)
	}
	merged := map[string]any{}
	kept, _ := original.(map[string]any)
	maps.Copy(merged, kept)
	untagged := hookgenUntagged(reflect.TypeOf(changed))
	for key, change := range changes {
		// A field Command without a tag is read from "command", so it goes back there.
		if _, exact := kept[key]; !exact && untagged[key] {
			for old := range kept {
				if _, own := changes[old]; !own && strings.EqualFold(old, key) {
					key = old
				}
			}
		}
		if change != nil {
			merged[key] = change
		} else if kept[key] != nil {
			delete(merged, key)
		}
	}
	return merged, nil
}

// hookgenUntagged returns the names of the fields without a tag, if t is a struct
// or points to one.
func hookgenUntagged(t reflect.Type) map[string]bool {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	names := map[string]bool{}
	if t.Kind() == reflect.Struct {
		for _, f := range hookgenBindings(t, nil) {
			names[f.name] = names[f.name] || f.key == ""
		}
	}
	return names
}

// hookgenReparse returns any value, such as a [Nullable], as parsed JSON.
func hookgenReparse(value any) (any, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return hookgenParse(data)
}

// hookgenCheckCase fails if encoding/json, which ignores the case of keys, could
// fill a field anywhere in t from the wrong property of value.
func hookgenCheckCase(value any, t reflect.Type) error {
	items, _ := value.([]any)
	object, _ := value.(map[string]any)
	switch t.Kind() {
	case reflect.Pointer:
		return hookgenCheckCase(value, t.Elem())
	case reflect.Map:
		items = slices.Collect(maps.Values(object))
		fallthrough
	case reflect.Slice, reflect.Array:
		for _, item := range items {
			if err := hookgenCheckCase(item, t.Elem()); err != nil {
				return err
			}
		}
	case reflect.Struct:
		if hookgenShapeOf(t).kind == hookgenKindNullable {
			return hookgenCheckCase(value, t.Field(0).Type)
		}
		return hookgenCheckKeys(object, hookgenBindings(t, nil))
	}
	return nil
}

func hookgenCheckKeys(object map[string]any, fields []hookgenBinding) error {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		i := slices.IndexFunc(fields, func(f hookgenBinding) bool { return f.name == key })
		if i < 0 {
			i = slices.IndexFunc(fields, func(f hookgenBinding) bool { return strings.EqualFold(f.name, key) })
		}
		if i < 0 {
			continue
		}
		if want := fields[i].key; want != "" && key != want {
			return fmt.Errorf("key %q differs from %q only in case", key, want)
		}
		fields[i].key = key
		if err := hookgenCheckCase(object[key], fields[i].holds); err != nil {
			return err
		}
	}
	return nil
}

// hookgenBinding is a field of the user's struct, as encoding/json sees it.
type hookgenBinding struct {
	name string

	// key is the only one that may fill it: its tag, or else the first that does.
	key string

	holds reflect.Type
}

// hookgenBindings lists the fields of t, and then those of the structs that it
// embeds. t is itself embedded in outer.
func hookgenBindings(t reflect.Type, outer []reflect.Type) []hookgenBinding {
	if slices.Contains(outer, t) {
		return nil
	}
	var own, promoted []hookgenBinding
	for i := range t.NumField() {
		f := t.Field(i)
		tag, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Type.Kind() == reflect.Pointer {
			f.Type = f.Type.Elem()
		}
		if f.Anonymous && tag == "" && f.Type.Kind() == reflect.Struct {
			promoted = append(promoted, hookgenBindings(f.Type, append(outer, t))...)
		} else if f.IsExported() || f.Anonymous {
			if tag != "" {
				f.Name = tag
			}
			own = append(own, hookgenBinding{f.Name, tag, f.Type})
		}
	}
	return append(own, promoted...)
}
