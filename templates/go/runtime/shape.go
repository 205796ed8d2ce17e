package hooks

import (
	"encoding/json"
	"fmt"
	neturl "net/url" // a hand-written file may declare url
	"reflect"
	"strings"
	"sync"
	"time"
)

// The payload types describe themselves to the codec in struct tags. The json
// tag names a property, and omitzero makes it optional. The hookgen tag, in the
// syntax of a URL query, says what the json tag cannot:
//
//	name=KEY        the property's name
//	const=VALUE     what to send when the field is nil
//	nonnull         the innermost type refuses null
//	extra           the field holds the undeclared properties
//	variant         the field is one variant of a union
//	tag=KEY&is=...  the property and the values that pick this variant
//	guard=KEY&json= a property that this variant fixes, and its value
//	unknown         the field holds the variants that the schema lacks

// hookgenKind is what a struct type stands for in JSON.
type hookgenKind int

const (
	hookgenKindObject hookgenKind = iota
	hookgenKindUnion
	hookgenKindEnum
	hookgenKindNullable
	hookgenKindInstant
	hookgenKindNull
)

// Instants lie in the years 1 to 9999, which every SDK can represent.
const (
	hookgenMinMillis = -62135596800000
	hookgenMaxMillis = 253402300799999
)

// hookgenShape is a struct type with its tags read.
type hookgenShape struct {
	kind     hookgenKind
	fields   []hookgenField  // an object's properties or a union's variants
	declared map[string]bool // the names of an object's properties
	rest     *hookgenField   // the extra properties or the unknown variant
	tagged   bool
	tag      string
}

type hookgenField struct {
	index    int
	typ      reflect.Type
	name     string
	optional bool
	nonnull  bool
	constant any // as parsed JSON, or nil
	tags     []string
	guards   map[string]any // as parsed JSON
}

var hookgenShapes sync.Map // reflect.Type to *hookgenShape

func hookgenShapeOf(t reflect.Type) *hookgenShape {
	if known, ok := hookgenShapes.Load(t); ok {
		return known.(*hookgenShape)
	}
	shape := &hookgenShape{declared: map[string]bool{}}
	switch {
	case t == reflect.TypeFor[time.Time]():
		shape.kind = hookgenKindInstant
	case t.NumField() == 0:
		shape.kind = hookgenKindNull
	case t.Field(0).Type == reflect.TypeFor[hookgenEnum]():
		shape.kind = hookgenKindEnum
	case reflect.PointerTo(t).Implements(reflect.TypeFor[hookgenNullable]()):
		shape.kind = hookgenKindNullable
	default:
		for i := range t.NumField() {
			shape.add(i, t.Field(i))
		}
	}
	hookgenShapes.Store(t, shape)
	return shape
}

func (s *hookgenShape) add(index int, field reflect.StructField) {
	name, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitzero")
	options, _ := neturl.ParseQuery(field.Tag.Get("hookgen")) // generated, so well-formed
	if options.Has("name") {
		name = options.Get("name")
	}
	f := hookgenField{
		index:    index,
		typ:      field.Type,
		name:     name,
		optional: optional,
		nonnull:  options.Has("nonnull"),
		tags:     options["is"],
	}
	if options.Has("const") {
		switch text := options.Get("const"); f.typ.Elem().Kind() {
		case reflect.Bool:
			f.constant = text == "true"
		case reflect.Int64:
			f.constant = json.Number(text)
		default:
			f.constant = text
		}
	}
	if options.Has("guard") {
		f.guards = map[string]any{}
		for i, key := range options["guard"] {
			f.guards[key], _ = hookgenParse([]byte(options["json"][i]))
		}
	}
	if options.Has("tag") {
		s.tagged, s.tag = true, options.Get("tag")
	}
	switch {
	case options.Has("extra"), options.Has("unknown"):
		s.rest = &f
	case options.Has("variant"):
		s.kind = hookgenKindUnion
		s.fields = append(s.fields, f)
	default:
		s.declared[name] = true
		s.fields = append(s.fields, f)
	}
}

// hookgenPathError says where a value failed to decode or encode. Each level of
// nesting wraps the error in one more step of the path.
type hookgenPathError struct {
	step  string
	cause error
}

func hookgenAtKey(key string, cause error) error {
	return &hookgenPathError{step: "." + key, cause: cause}
}

func hookgenAtIndex(index int, cause error) error {
	return &hookgenPathError{step: fmt.Sprintf("[%d]", index), cause: cause}
}

func (e *hookgenPathError) Error() string {
	var path strings.Builder
	for {
		path.WriteString(e.step)
		inner, ok := e.cause.(*hookgenPathError)
		if !ok {
			return fmt.Sprintf("%s: %v", strings.TrimPrefix(path.String(), "."), e.cause)
		}
		e = inner
	}
}

func (e *hookgenPathError) Unwrap() error {
	return e.cause
}
