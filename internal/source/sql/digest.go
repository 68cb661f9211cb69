package sql

// The digests in this file are a stored format: reports hold them, and docs/databases.md gives their construction.
// No byte of them may change.

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/reports"
)

const (
	// digestLanes makes the sum 16,384 bits wide, as in LtHash. Rows that
	// cancel out can be found for a 256-bit sum, and for a XOR of any width.
	digestLanes = 256
	laneBytes   = 8
)

// A rowDigest is a hash of a multiset of rows, in constant memory: Bellare and
// Micciancio's lattice hash. Each row's SHA-256 is the key of an AES-CTR stream, and the
// streams are added lane by lane. Lanes of 64 bits do not wrap under repeats.
type rowDigest struct {
	streams laneSum
	rows    uint64
	// encoded is room that add reuses for each row.
	encoded []byte
}

func (d *rowDigest) add(row []data.Value) {
	d.encoded = appendValues(d.encoded[:0], row)
	d.streams.add(sha256.Sum256(d.encoded))
	d.rows++
}

func (d *rowDigest) merge(other *rowDigest) {
	for i, lane := range &other.streams.lanes {
		d.streams.lanes[i] += lane
	}
	d.rows += other.rows
}

// sum returns the SHA-256, in hexadecimal, of the column names and the rows.
func (d *rowDigest) sum(columns []string) string {
	encoded := appendTexts([]byte("validator rows 1\n"), columns...)
	encoded = binary.AppendUvarint(encoded, d.rows)
	for _, lane := range &d.streams.lanes {
		encoded = binary.LittleEndian.AppendUint64(encoded, lane)
	}
	return reports.Digest(encoded)
}

// appendValues encodes values so that no two runs of them have the same bytes.
func appendValues(out []byte, values []data.Value) []byte {
	out = binary.AppendUvarint(out, uint64(len(values)))
	for _, v := range values {
		if v.Kind() == data.List || v.Kind() == data.Object {
			out = appendTexts(append(out, byte(v.Kind())), v.Names()...)
			out = appendValues(out, v.Items())
		} else {
			const oneText = 1 // the count with which appendTexts would start
			out = appendText(append(out, byte(v.Kind()), oneText), v.Text())
		}
	}
	return out
}

// appendTexts encodes how many texts there are, and then each with its length.
func appendTexts(out []byte, texts ...string) []byte {
	out = binary.AppendUvarint(out, uint64(len(texts)))
	for _, text := range texts {
		out = appendText(out, text)
	}
	return out
}

func appendText(out []byte, text string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(text))), text...)
}

// catalogDigest returns the SHA-256, in hexadecimal, of what a database declares of its tables.
func catalogDigest(tables []catalog.Table) string {
	encoded := []byte("validator catalog 1\n")
	entry := func(label string, texts ...string) {
		encoded = appendTexts(encoded, append([]string{label}, texts...)...)
	}
	for _, table := range tables {
		entry("table", table.Schema, table.Name, strconv.FormatBool(table.View))
		for _, column := range table.Columns {
			entry("column", column.Name, column.Type, strconv.FormatBool(column.NotNull))
		}
		entry("key", table.Key...)
		for _, unique := range table.Unique {
			entry("unique", unique...)
		}
		for _, foreign := range table.ForeignKeys {
			entry("foreign", foreign.Columns...)
			entry("parent", append([]string{foreign.ParentSchema, foreign.Parent}, foreign.ParentColumns...)...)
		}
	}
	return reports.Digest(encoded)
}
