package parquet

import (
	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"
)

// A field is a node of a file's schema.
type field struct {
	repeated               bool
	definition, repetition int // the levels at which it is present, and at which it repeats
	firstLeaf, endLeaf     int

	scalar   scalar // nil for a group
	names    []string
	children []*field
	wrapper  bool // a group that stands for its only child, as the layers of a LIST do
	isMap    bool

	// isFlat is set for a leaf that a flatColumn can read, if it is at the top level. The rest is for that.
	isFlat     bool
	isText     bool
	numbers    *numberType
	fixedBytes int // the size of each value, if it is stored as so many bytes
}

// A schemaReader describes columns, and counts their leaves.
type schemaReader struct {
	leaves int
	// inArrow holds the Arrow types of the leaves that are still to come in this top-level column.
	inArrow []arrowType
}

func (r *schemaReader) field(column *parquet.Column) *field {
	f := &field{
		repeated:   column.Repeated(),
		definition: column.MaxDefinitionLevel(),
		repetition: column.MaxRepetitionLevel(),
		firstLeaf:  r.leaves,
	}
	if column.Leaf() {
		f.describeLeaf(column.Type(), r.nextInArrow())
		r.leaves++
	}
	for _, child := range column.Columns() {
		f.names = append(f.names, child.Name())
		f.children = append(f.children, r.field(child))
	}
	f.endLeaf = r.leaves
	if len(f.children) == 1 && f.children[0].repeated {
		f.unwrap(column)
	}
	return f
}

func (f *field) describeLeaf(t parquet.Type, inArrow arrowType) {
	f.scalar = scalarOf(t, inArrow)
	f.numbers = numberTypeOf(t, inArrow)
	switch logicalType(t).(type) {
	case *parquetformat.JsonType, *parquetformat.NullType:
		return
	case *parquetformat.StringType, *parquetformat.EnumType:
		f.isText = t.Kind() == parquet.ByteArray && !isInterval(t)
	}
	if t.Kind() == parquet.FixedLenByteArray {
		f.fixedBytes = t.Length()
	}
	// Of other bytes of any length, the spelling does not tell the stored size, which the limits count.
	f.isFlat = !f.repeated && (f.isText || t.Kind() != parquet.ByteArray)
}

func (r *schemaReader) nextInArrow() arrowType {
	if len(r.inArrow) == 0 {
		return arrowType{}
	}
	next := r.inArrow[0]
	r.inArrow = r.inArrow[1:]
	return next
}

// unwrap marks the layers that Parquet puts around the items of a list or the entries of a map.
func (f *field) unwrap(column *parquet.Column) {
	entry := f.children[0]
	switch logicalType(column.Type()).(type) {
	case *parquetformat.ListType:
		f.wrapper = true
		// In the older two-level form, the repeated group is itself the item. These names mark that form.
		isItem := f.names[0] == "array" || f.names[0] == column.Name()+"_tuple"
		if len(entry.children) == 1 && !entry.children[0].repeated && !isItem {
			entry.wrapper = true
		}
	case *parquetformat.MapType:
		f.wrapper = true
		f.isMap = len(entry.children) == 2 && entry.children[0].scalar != nil
	}
}
