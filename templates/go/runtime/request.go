package hooks

import (
	"bytes"
	"encoding/json"
	"io"
)

// hookgenRequest is a request that names a hook.
type hookgenRequest struct {
	hook   string
	object map[string]any

	// tooDeep is set when object holds only the request's top-level strings.
	tooDeep error
}

// hookgenReadRequest parses a request whose property key names the hook.
func hookgenReadRequest(data []byte, key string) (request hookgenRequest, err error) {
	var d hookgenDecoder
	value, err := hookgenParse(data)
	if err != nil {
		// Nesting past the parser's limit must not get around a hook's onError.
		members, ok := hookgenSkim(data)
		if !ok {
			return request, err
		}
		value, request.tooDeep = members, err
	}
	var ok bool
	if request.object, ok = value.(map[string]any); !ok {
		return request, d.mismatch("object", value)
	}
	request.hook, err = d.text(request.object, key)
	return request, err
}

// hookgenSkim returns the top-level strings of a JSON object of any depth.
func hookgenSkim(data []byte) (members map[string]any, ok bool) {
	tokens := json.NewDecoder(bytes.NewReader(data))
	tokens.UseNumber()
	if token, _ := tokens.Token(); token != json.Delim('{') {
		return nil, false
	}
	members = map[string]any{}
	key, atValue := "", false
	for depth := 1; depth > 0; {
		token, err := tokens.Token()
		if err != nil {
			return nil, false
		}
		if depth == 1 {
			if text, ok := token.(string); !atValue {
				key = text
			} else if ok {
				members[key] = text
			}
			atValue = !atValue
		}
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
	}
	_, err := tokens.Token()
	return members, err == io.EOF
}

// copy returns a request that shares nothing with r, so that what one handler
// changes in its input reaches no other.
func (r hookgenRequest) copy() hookgenRequest {
	r.object = hookgenClone(r.object).(map[string]any)
	return r
}

// hookgenClone returns a deep copy of parsed JSON.
func hookgenClone(value any) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = hookgenClone(item)
		}
		return items
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, member := range value {
			object[key] = hookgenClone(member)
		}
		return object
	}
	return value
}
