package hooks

import (
	"context"
	"reflect"
	"slices"
	"strings"
)

// hookgenFollower is the handler of a hook that the dispatcher itself fires,
// after a result has been written.
type hookgenFollower struct {
	hook  string
	route *hookgenRoute
}

func (d *Dispatcher) follow(hook string, route *hookgenRoute) {
	d.mu.Lock()
	defer d.mu.Unlock()
	followers := slices.DeleteFunc(slices.Clone(d.followers), func(f hookgenFollower) bool { return f.hook == hook })
	if route != nil {
		followers = append(followers, hookgenFollower{hook: hook, route: route})
	}
	slices.SortFunc(followers, func(a, b hookgenFollower) int { return strings.Compare(a.hook, b.hook) })
	d.followers = followers
}

// hookgenFollowUp is a follower with its input, or the reason why it has none.
type hookgenFollowUp struct {
	hookgenFollower
	input any
	err   error
}

// followUps copies the followers' inputs, before a handler can change the
// request.
func (d *Dispatcher) followUps(request hookgenRequest) []hookgenFollowUp {
	d.mu.RLock()
	followers := d.followers
	d.mu.RUnlock()
	followUps := make([]hookgenFollowUp, len(followers))
	for i, follower := range followers {
		input := follower.route.input()
		followUps[i] = hookgenFollowUp{hookgenFollower: follower, input: input, err: request.copyTo(input)}
	}
	return followUps
}

// bind returns the function that fires the hook.
func (f hookgenFollowUp) bind(d *Dispatcher, sessionID string, open func() *HookSession) func(context.Context) {
	var session *HookSession
	if f.err == nil {
		session = open()
	}
	return func(ctx context.Context) {
		failure := hookgenContain(func() error {
			if f.err != nil {
				return hookgenAtKey("input", f.err)
			}
			_, err := f.route.call(ctx, session, f.input)
			return err
		})
		if failure != nil {
			failure.Hook, failure.SessionID = f.hook, sessionID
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
