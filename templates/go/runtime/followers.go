package hooks

import (
	"context"
	"reflect"
	"slices"
	"strings"
)

// hookgenFollowUp is the handler of a hook that the dispatcher itself fires,
// after a result has been written. It has its input, or the reason for none.
type hookgenFollowUp struct {
	route hookgenRoute
	input any
	err   error
}

// followUps copies the followers' inputs, before a handler can change the
// request.
func (d *Dispatcher) followUps(request hookgenRequest) []hookgenFollowUp {
	var followUps []hookgenFollowUp
	d.visit(func(set *Dispatcher, outer hookgenTimeouts) {
		for _, route := range set.followers {
			input := route.input()
			followUps = append(followUps, hookgenFollowUp{set.timed(route, outer), input, request.copyTo(input)})
		}
	})
	slices.SortStableFunc(followUps, func(a, b hookgenFollowUp) int { return strings.Compare(a.route.hook, b.route.hook) })
	return followUps
}

// bind returns the function that fires the hook.
func (f hookgenFollowUp) bind(d *Dispatcher, sessionID string, open func() *HookSession) func(context.Context) {
	var session *HookSession
	if f.err == nil {
		session = open()
	}
	return func(ctx context.Context) {
		failure := &DispatchError{Err: hookgenAtKey("input", f.err)}
		if f.err == nil {
			_, failure = f.route.run(ctx, session, f.input)
		}
		if failure != nil {
			failure.Hook, failure.SessionID = f.route.hook, sessionID
			d.report(ctx, failure)
		}
	}
}

// copyTo fills the declared fields of input from the envelope, else from the
// request's own input. An optional field that does not decode is left out.
func (r hookgenRequest) copyTo(input any) error {
	target := reflect.ValueOf(input).Elem()
	inner, _ := r.object["input"].(map[string]any)
	for _, f := range hookgenShapeOf(target.Type()).fields {
		value, ok := r.object[f.name]
		if !ok {
			value, ok = inner[f.name]
		}
		err := errHookgenMissing
		if ok {
			var d hookgenDecoder
			err = d.property(hookgenClone(value), target.Field(f.index), f)
		}
		if err != nil {
			if !f.optional {
				return hookgenAtKey(f.name, err)
			}
			target.Field(f.index).SetZero()
		}
	}
	return nil
}
