package parquet

import (
	"bytes"
	"encoding/base64"
	"errors"
	"iter"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"

	"github.com/validator/validator/checks/data"
)

// Parquet has no type for a duration, or for a time in whole seconds. Arrow's writers store those as bare
// integers, and keep the unit in a copy of Arrow's own schema. This file reads that copy, as Schema.fbs
// and Message.fbs of Apache Arrow describe it.

const arrowSchemaKey = "ARROW:schema"

// The members of Arrow's union Type that give a bare integer a unit.
const (
	arrowDate      = 8
	arrowTime      = 9
	arrowTimestamp = 10
	arrowDuration  = 18
)

// The places of fields in Arrow's tables.
const (
	messageHeader = 2
	schemaFields  = 1
	fieldName     = 0
	fieldTypeTag  = 2
	fieldType     = 3
	fieldChildren = 5
	typeUnit      = 0
	timestampZone = 1
)

// An arrowType is the type of one leaf of Arrow's schema.
type arrowType struct {
	tag   byte
	unit  time.Duration // 0 for a type that has none
	zoned bool
}

var errArrowSchema = errors.New("its Arrow schema, which gives the units of its columns, cannot be read")

// arrowLeaves returns the types of the leaves of each column, in order. Like the Parquet library,
// it panics on damaged input.
func arrowLeaves(file *parquet.File) (map[string][]arrowType, error) {
	encoded, found := file.Lookup(arrowSchemaKey)
	if !found {
		return nil, nil
	}
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, errArrowSchema
	}
	// A message starts with its length, and since Arrow 0.15 with a marker before that.
	message = bytes.TrimPrefix(message, []byte("\xff\xff\xff\xff"))[4:]
	root := flatTable{flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}}
	columns := map[string][]arrowType{}
	walk := arrowWalk{fieldsLeft: len(message) / flatbuffers.SizeUOffsetT}
	for field := range root.table(messageHeader).tables(schemaFields) {
		name := field.text(fieldName)
		columns[name] = walk.appendLeaves(columns[name], field, 0)
	}
	return columns, nil
}

// An arrowWalk ends even where damaged offsets make a field its own child.
type arrowWalk struct{ fieldsLeft int }

func (w *arrowWalk) appendLeaves(leaves []arrowType, field flatTable, depth int) []arrowType {
	w.fieldsLeft--
	if w.fieldsLeft < 0 || depth > data.MaxDepth {
		panic(errArrowSchema)
	}
	isLeaf := true
	for child := range field.tables(fieldChildren) {
		isLeaf = false
		leaves = w.appendLeaves(leaves, child, depth+1)
	}
	if isLeaf {
		leaves = append(leaves, typeOf(field))
	}
	return leaves
}

func typeOf(field flatTable) arrowType {
	const seconds, milliseconds = 0, 1
	timeUnits := []time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}
	dateUnits := []time.Duration{24 * time.Hour, time.Millisecond}
	t := arrowType{tag: field.GetByteSlot(slot(fieldTypeTag), 0)}
	switch t.tag {
	case arrowDuration, arrowTime:
		t.unit = timeUnits[field.table(fieldType).unit(milliseconds)]
	case arrowTimestamp:
		t.unit = timeUnits[field.table(fieldType).unit(seconds)]
		t.zoned = field.table(fieldType).text(timestampZone) != ""
	case arrowDate:
		t.unit = dateUnits[field.table(fieldType).unit(milliseconds)]
	}
	return t
}

// A flatTable is a table of a FlatBuffer, whose fields are known by their places.
type flatTable struct{ flatbuffers.Table }

// slot returns where a table lists a field: after two sizes, at two bytes each.
func slot(place int) flatbuffers.VOffsetT {
	return flatbuffers.VOffsetT((flatbuffers.VtableMetadataFields + place) * flatbuffers.SizeVOffsetT)
}

// offset returns where a field is in the table, or 0 if it is absent.
func (t flatTable) offset(place int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(slot(place)))
}

func (t flatTable) unit(otherwise int16) int16 { return t.GetInt16Slot(slot(typeUnit), otherwise) }

func (t flatTable) text(place int) string {
	if t.offset(place) == 0 {
		return ""
	}
	return t.String(t.Pos + t.offset(place))
}

func (t flatTable) table(place int) flatTable {
	if t.offset(place) == 0 {
		panic(errArrowSchema)
	}
	return t.at(t.Pos + t.offset(place))
}

func (t flatTable) at(reference flatbuffers.UOffsetT) flatTable {
	return flatTable{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(reference)}}
}

func (t flatTable) tables(place int) iter.Seq[flatTable] {
	return func(yield func(flatTable) bool) {
		offset := t.offset(place)
		for i := 0; offset != 0 && i < t.VectorLen(offset); i++ {
			if !yield(t.at(t.Vector(offset) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT))) {
				return
			}
		}
	}
}
