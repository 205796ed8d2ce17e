package hooks

import (
	"encoding/json"
	"maps"
	"strings"
)

// ReadJSONAs reads any JSON, such as a tool's arguments, as a type of your own.
// It follows the rules of [encoding/json.Unmarshal].
func ReadJSONAs[T any](value any) (T, error) {
	var typed T
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &typed)
	}
	return typed, err
}

// OverlayJSON returns the object to send in place of original: its properties,
// with those of changed over them. Properties that changed does not encode are
// kept, and those that it encodes as null are removed.
func OverlayJSON(original, changed any) (map[string]any, error) {
	data, err := json.Marshal(changed)
	if err != nil {
		return nil, err
	}
	value, err := hookgenParse(data)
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
	for key, change := range changes {
		// A field Command without a tag is read from "command", so it goes back there.
		if _, exact := kept[key]; !exact {
			for old := range kept {
				if _, own := changes[old]; !own && strings.EqualFold(old, key) {
					key = old
				}
			}
		}
		if merged[key] = change; change == nil {
			delete(merged, key)
		}
	}
	return merged, nil
}
