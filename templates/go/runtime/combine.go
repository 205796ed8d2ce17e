package hooks

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

// hookgenRule says how the values that several handlers give for one place in
// an output become one. With the zero value, the first wins.
type hookgenRule struct {
	Strongest []string // values, or the tags of a union, the strongest first
	Tag       *string
	Join      *string
	Nested    *string // the type by whose rules objects are combined
	Follows   *string // only the outputs that won this sibling count
}

type hookgenRuleTable struct {
	Hooks   map[string]hookgenRule
	Objects map[string]map[string]hookgenRule
}

var hookgenTable = sync.OnceValue(func() (table hookgenRuleTable) {
	_ = json.Unmarshal([]byte(hookgenRules), &table) // generated, so well-formed
	return table
})

// hookgenCombine makes one output of the encoded outputs of a hook's handlers.
func hookgenCombine(hook string, outputs []json.RawMessage) json.RawMessage {
	switch len(outputs) {
	case 0:
		return nil
	case 1:
		return outputs[0]
	}
	return hookgenTable().Hooks[hook].merge(outputs)
}

// hookgenObject is an encoded object, split into its properties.
type hookgenObject = map[string]json.RawMessage

func (r hookgenRule) merge(values []json.RawMessage) json.RawMessage {
	var merged any
	switch {
	case r.Strongest != nil:
		return r.strongest(values)
	case r.Join != nil:
		if texts := hookgenThoseOf[string](values); texts != nil {
			merged = strings.Join(texts, *r.Join)
		}
	case r.Nested != nil:
		if objects := hookgenThoseOf[hookgenObject](values); objects != nil {
			merged = hookgenMergeObjects(hookgenTable().Objects[*r.Nested], objects)
		}
	}
	if merged == nil {
		return values[0]
	}
	data, _ := json.Marshal(merged) // all of it has been encoded before
	return data
}

// hookgenThoseOf returns the values that are a T.
func hookgenThoseOf[T any](values []json.RawMessage) (found []T) {
	for _, value := range values {
		var decoded *T
		if json.Unmarshal(value, &decoded) == nil && decoded != nil {
			found = append(found, *decoded)
		}
	}
	return found
}

func hookgenMergeObjects(rules map[string]hookgenRule, objects []hookgenObject) hookgenObject {
	merged := hookgenObject{}
	for _, object := range objects {
		for key := range object {
			if merged[key] != nil {
				continue
			}
			if values := hookgenValues(hookgenSources(rules, key, objects), key); values != nil {
				merged[key] = rules[key].merge(values)
			}
		}
	}
	return merged
}

// hookgenSources returns the objects that the property key may come from.
func hookgenSources(rules map[string]hookgenRule, key string, objects []hookgenObject) []hookgenObject {
	leader := rules[key].Follows
	if leader == nil {
		return objects
	}
	rule, pool := rules[*leader], hookgenSources(rules, *leader, objects)
	winner, decided := rule.label(rule.strongest(hookgenValues(pool, *leader)))
	return slices.DeleteFunc(slices.Clone(pool), func(object hookgenObject) bool {
		label, ok := rule.label(object[*leader])
		return label != winner || ok != decided
	})
}

func hookgenValues(objects []hookgenObject, key string) (values []json.RawMessage) {
	for _, object := range objects {
		if value, ok := object[key]; ok {
			values = append(values, value)
		}
	}
	return values
}

// strongest returns the first of the strongest values. One that is not listed
// is weak, and null is weakest.
func (r hookgenRule) strongest(values []json.RawMessage) json.RawMessage {
	rank := func(value json.RawMessage) int {
		label, ok := r.label(value)
		if !ok {
			return len(r.Strongest) + 1
		}
		if at := slices.Index(r.Strongest, label); at >= 0 {
			return at
		}
		return len(r.Strongest)
	}
	if len(values) == 0 {
		return nil
	}
	return slices.MinFunc(values, func(a, b json.RawMessage) int { return rank(a) - rank(b) })
}

func (r hookgenRule) label(value json.RawMessage) (label string, ok bool) {
	if r.Tag != nil {
		var object hookgenObject
		_ = json.Unmarshal(value, &object) // what is no object has no tag
		value = object[*r.Tag]
	}
	if value == nil || string(value) == "null" {
		return "", false
	}
	if json.Unmarshal(value, &label) != nil {
		label = string(value) // a boolean or an integer
	}
	return label, true
}
