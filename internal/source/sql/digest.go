package sql

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"github.com/validator/validator/checks/data"
)

// digestLanes makes the sum 16,384 bits wide, as in LtHash. Rows that
// cancel out can be found for a 256-bit sum, and for a XOR of any width.
const digestLanes = 256

// A rowDigest is a hash of a multiset of rows, in constant memory: Bellare and
// Micciancio's lattice hash. Each row's SHA-256 is the key of an AES-CTR stream, and the
// streams are added lane by lane. Lanes of 64 bits do not wrap under repeats.
type rowDigest struct {
	lanes   [digestLanes]uint64
	rows    uint64
	encoded []byte
	stream  [8 * digestLanes]byte
}

var zeros [8 * digestLanes]byte

func (d *rowDigest) add(row []data.Value) {
	d.encoded = appendValues(d.encoded[:0], row)
	key := sha256.Sum256(d.encoded)
	block, _ := aes.NewCipher(key[:]) // it fails only for a key of another length
	cipher.NewCTR(block, zeros[:aes.BlockSize]).XORKeyStream(d.stream[:], zeros[:])
	for i := range d.lanes {
		d.lanes[i] += binary.LittleEndian.Uint64(d.stream[8*i:])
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
	encoded := binary.AppendUvarint(appendTexts([]byte("validator rows 1\n"), columns...), d.rows)
	for _, lane := range &d.lanes {
		encoded = binary.LittleEndian.AppendUint64(encoded, lane)
	}
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:])
}

// appendValues encodes values so that no two runs of them have the same bytes.
func appendValues(out []byte, values []data.Value) []byte {
	out = binary.AppendUvarint(out, uint64(len(values)))
	for _, v := range values {
		out = append(out, byte(v.Kind()))
		if v.Kind() == data.List || v.Kind() == data.Object {
			out = appendValues(appendTexts(out, v.Names()...), v.Items())
		} else {
			out = appendTexts(out, v.Text())
		}
	}
	return out
}

func appendTexts(out []byte, texts ...string) []byte {
	out = binary.AppendUvarint(out, uint64(len(texts)))
	for _, text := range texts {
		out = append(binary.AppendUvarint(out, uint64(len(text))), text...)
	}
	return out
}
