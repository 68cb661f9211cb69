package parquet

import (
	"errors"

	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/json"
	"github.com/validator/validator/internal/source/typed"
)

// A parquetField is a node of a file's schema.
type parquetField struct {
	repeated               bool
	definition, repetition int // the levels at which it is present, and at which it repeats
	firstLeaf, endLeaf     int

	scalar   parquetScalar // nil for a group
	names    []string
	children []*parquetField
	wrapper  bool // a group that stands for its only child, as the layers of a LIST do
	isMap    bool
}

// newParquetField describes a column, and counts its leaves.
func newParquetField(column *parquet.Column, leaves *int) *parquetField {
	f := &parquetField{
		repeated:   column.Repeated(),
		definition: column.MaxDefinitionLevel(),
		repetition: column.MaxRepetitionLevel(),
		firstLeaf:  *leaves,
	}
	if column.Leaf() {
		f.scalar = parquetScalarOf(column.Type())
		*leaves++
	}
	for _, child := range column.Columns() {
		f.names, f.children = append(f.names, child.Name()), append(f.children, newParquetField(child, leaves))
	}
	f.endLeaf = *leaves
	if len(f.children) != 1 || !f.children[0].repeated {
		return f
	}
	switch entry := f.children[0]; logicalType(column.Type()).(type) {
	case *parquetformat.ListType:
		// In the older two-level form, the repeated group is itself the element.
		f.wrapper = true
		entry.wrapper = entry.wrapper ||
			len(entry.children) == 1 && !entry.children[0].repeated && f.names[0] != "array" &&
				f.names[0] != column.Name()+"_tuple"
	case *parquetformat.MapType:
		f.wrapper, f.isMap = true, len(entry.children) == 2 && entry.children[0].scalar != nil
	}
	return f
}

// A rowAssembler rebuilds nested values from the definition and repetition levels of a row's leaves.
type rowAssembler struct {
	typed.Speller
	limits data.Limits
	leaves [][]parquet.Value // what is left of each leaf in this row
	err    error
}

func (a *rowAssembler) start(row parquet.Row) {
	for leaf := range a.leaves {
		end := 0
		for end < len(row) && row[end].Column() == leaf {
			end++
		}
		a.leaves[leaf], row = row[:end], row[end:]
	}
}

func (a *rowAssembler) field(f *parquetField) data.Value {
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
func (a *rowAssembler) present(f *parquetField) data.Value {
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
		names[i], items[i] = entry.Items()[0].Text(), entry.Items()[1]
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
