package reconcile

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
)

// members is what two lists hold at one place, or two objects under one name. One of the two may be absent.
type members struct {
	step               data.Step
	expected, observed data.Value
}

// alignedMembers pairs up the members of two lists by their places, or of two objects in the order of their names.
func alignedMembers(expected, observed data.Value) []members {
	var all []members
	if expected.Kind() == data.List {
		for i := range max(len(expected.Items()), len(observed.Items())) {
			place := data.Path{{Index: i}}
			all = append(all, members{place[0], place.Get(expected), place.Get(observed)})
		}
		return all
	}
	places := map[string]int{}
	for i, name := range expected.Names() {
		places[name] = i
		all = append(all, members{step: data.FieldPath(name)[0], expected: expected.Items()[i]})
	}
	for i, name := range observed.Names() {
		if at, shared := places[name]; shared {
			all[at].observed = observed.Items()[i]
		} else {
			all = append(all, members{step: data.FieldPath(name)[0], observed: observed.Items()[i]})
		}
	}
	slices.SortFunc(all, func(a, b members) int { return strings.Compare(a.step.Name, b.step.Name) })
	return all
}

// firstDifference returns the path to the first place where two values differ. It is empty unless both are lists
// or both are objects.
func firstDifference(expected, observed data.Value) (path data.Path, differ bool) {
	if expected.Kind() < data.List || expected.Kind() != observed.Kind() {
		return nil, !data.Equal(expected, observed)
	}
	for _, pair := range alignedMembers(expected, observed) {
		if rest, differ := firstDifference(pair.expected, pair.observed); differ {
			return append(data.Path{pair.step}, rest...), true
		}
	}
	return nil, false
}
