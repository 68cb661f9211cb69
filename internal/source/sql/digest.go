package sql

// The digests in this file are a stored format: reports hold them, and docs/databases.md gives their construction.
// No byte of them may change.

import (
	"crypto/aes"
	"crypto/cipher"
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
	lanes [digestLanes]uint64
	rows  uint64

	// These are room that add reuses for each row.
	encoded   []byte
	keyStream [laneBytes * digestLanes]byte
}

// zeros is both the first counter of a key stream and the text that it encrypts.
var zeros [laneBytes * digestLanes]byte

func (d *rowDigest) add(row []data.Value) {
	d.encoded = appendValues(d.encoded[:0], row)
	key := sha256.Sum256(d.encoded)
	block, _ := aes.NewCipher(key[:]) // it fails only for a key of another length
	cipher.NewCTR(block, zeros[:aes.BlockSize]).XORKeyStream(d.keyStream[:], zeros[:])
	for i := range d.lanes {
		d.lanes[i] += binary.LittleEndian.Uint64(d.keyStream[laneBytes*i:])
	}
	d.rows++
}

func (d *rowDigest) merge(other *rowDigest) {
	for i, lane := range &other.lanes {
		d.lanes[i] += lane
	}
	d.rows += other.rows
}

// sum returns the SHA-256, in hexadecimal, of the column names and the rows.
func (d *rowDigest) sum(columns []string) string {
	encoded := appendTexts([]byte("validator rows 1\n"), columns...)
	encoded = binary.AppendUvarint(encoded, d.rows)
	for _, lane := range &d.lanes {
		encoded = binary.LittleEndian.AppendUint64(encoded, lane)
	}
	return reports.Digest(encoded)
}

// appendValues encodes values so that no two runs of them have the same bytes.
func appendValues(out []byte, values []data.Value) []byte {
	out = binary.AppendUvarint(out, uint64(len(values)))
	for _, v := range values {
		out = append(out, byte(v.Kind()))
		if v.Kind() == data.List || v.Kind() == data.Object {
			out = appendTexts(out, v.Names()...)
			out = appendValues(out, v.Items())
		} else {
			out = appendTexts(out, v.Text())
		}
	}
	return out
}

// appendTexts encodes how many texts there are, and then each with its length.
func appendTexts(out []byte, texts ...string) []byte {
	out = binary.AppendUvarint(out, uint64(len(texts)))
	for _, text := range texts {
		out = binary.AppendUvarint(out, uint64(len(text)))
		out = append(out, text...)
	}
	return out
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
