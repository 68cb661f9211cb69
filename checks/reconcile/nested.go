package reconcile

import (
	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/checks/data"
)

// A tree is a list or object in a form that cmp can walk.
type tree struct {
	Leaf   *data.Value
	Items  []tree
	Fields map[string]tree
}

func treeOf(value data.Value) tree {
	var t tree
	switch value.Kind() {
	case data.List:
		t.Items = make([]tree, value.Len())
		for i, item := range value.Items() {
			t.Items[i] = treeOf(item)
		}
	case data.Object:
		t.Fields = map[string]tree{}
		for i, item := range value.Items() {
			t.Fields[value.Names()[i]] = treeOf(item)
		}
	default:
		t.Leaf = &value
	}
	return t
}

// firstDifference returns the path to the first place where two lists or objects differ.
func firstDifference(expected, observed data.Value) string {
	var first locator
	// cmp aligns lists with a random search, so lists are compared here by position, as maps.
	byPosition := cmp.Transformer("ByPosition", func(items []tree) map[int]tree {
		placed := make(map[int]tree, len(items))
		for i, item := range items {
			placed[i] = item
		}
		return placed
	})
	cmp.Equal(treeOf(expected), treeOf(observed), byPosition, cmp.Comparer(data.Equal), cmp.Reporter(&first))
	return first.found
}

// A locator is a cmp.Reporter that keeps the path of the first difference.
type locator struct {
	steps cmp.Path
	found string
}

func (l *locator) PushStep(step cmp.PathStep) { l.steps = append(l.steps, step) }
func (l *locator) PopStep()                   { l.steps = l.steps[:len(l.steps)-1] }

func (l *locator) Report(result cmp.Result) {
	if result.Equal() || l.found != "" {
		return
	}
	var path data.Path
	for _, step := range l.steps {
		if index, ok := step.(cmp.MapIndex); ok && index.Key().CanInt() {
			path = append(path, data.Step{Index: int(index.Key().Int())})
		} else if ok {
			path = append(path, data.FieldPath(index.Key().String())...)
		}
	}
	l.found = path.String()
}
