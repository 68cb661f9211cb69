package parquet

import (
	"errors"

	"github.com/parquet-go/parquet-go"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/json"
	"github.com/validator/validator/internal/source/typed"
)

// A rowAssembler rebuilds nested values from the definition and repetition levels of a row's leaves.
type rowAssembler struct {
	typed.Speller
	limits   data.Limits
	calendar calendar
	leaves   [][]parquet.Value // what is left of each leaf in this row
	err      error
}

// takeFault returns the failure to read a value since it was last called, if there was one.
func (a *rowAssembler) takeFault() error {
	err := a.err
	a.err = nil
	return err
}

func (a *rowAssembler) field(f *field) data.Value {
	if a.leaves[f.firstLeaf][0].DefinitionLevel() < f.definition {
		for leaf := f.firstLeaf; leaf < f.endLeaf; leaf++ {
			a.leaves[leaf] = a.leaves[leaf][1:]
		}
		if f.repeated {
			return data.NewList()
		}
		return data.NewNull()
	}
	if !f.repeated {
		return a.present(f)
	}
	items := []data.Value{a.present(f)}
	for len(a.leaves[f.firstLeaf]) > 0 && a.leaves[f.firstLeaf][0].RepetitionLevel() == f.repetition {
		items = append(items, a.present(f))
	}
	return data.NewList(items...)
}

// present reads one occurrence of a field that is known to be there.
func (a *rowAssembler) present(f *field) data.Value {
	switch {
	case f.scalar != nil:
		stored := a.leaves[f.firstLeaf][0]
		a.leaves[f.firstLeaf] = a.leaves[f.firstLeaf][1:]
		if stored.IsNull() {
			return data.NewNull()
		}
		return f.scalar(a, stored)
	case f.isMap:
		return a.object(a.field(f.children[0]).Items())
	case f.wrapper:
		return a.field(f.children[0])
	}
	items := make([]data.Value, len(f.children))
	for i, child := range f.children {
		items[i] = a.field(child)
	}
	return a.distinct(f.names, items)
}

// object turns the key and value pairs of a map into an object.
func (a *rowAssembler) object(entries []data.Value) data.Value {
	names, items := make([]string, len(entries)), make([]data.Value, len(entries))
	for i, entry := range entries {
		names[i] = entry.Items()[0].Text()
		items[i] = entry.Items()[1]
	}
	return a.distinct(names, items)
}

func (a *rowAssembler) distinct(names []string, items []data.Value) data.Value {
	if json.Repeats(names) {
		a.err = errors.New("a map or struct that repeats a key")
	}
	return data.NewObject(names, items)
}

// checked remembers the failure to read a value.
func (a *rowAssembler) checked(value data.Value, err error) data.Value {
	if err != nil {
		a.err = err
	}
	return value
}
