// Package typed spells the values of workbooks, Parquet files and databases, alike in all of them.
package typed

import (
	"encoding/hex"
	"errors"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/json"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// A Speller spells the typed values of workbooks, Parquet files and databases,
// alike in all of them. It cuts their text from blocks that it never reuses, unless it is told to.
type Speller struct {
	block []byte // the room that is left
	whole []byte // the start of the block
}

const spellerBlock = 32 << 10

// Room returns an empty buffer to append a spelling to.
func (s *Speller) Room() []byte {
	if cap(s.block) < spellerBlock/32 {
		s.whole = make([]byte, 0, spellerBlock)
		s.block = s.whole
	}
	return s.block
}

// Reuse says that no value that was spelt so far is needed any more.
func (s *Speller) Reuse() { s.block = s.whole }

// Keep makes a value of a spelling that was appended to room.
func (s *Speller) Keep(kind data.Kind, spelling []byte) data.Value {
	s.block = spelling[len(spelling):]
	return data.Scalar(kind, stream.View(spelling))
}

// Integer returns a whole number.
func (s *Speller) Integer(n int64) data.Value {
	return s.Keep(data.Number, strconv.AppendInt(s.Room(), n, 10))
}

// Float returns the shortest decimal that reads back as f. What is no number is text, as PostgreSQL spells it.
func (s *Speller) Float(f float64, bits int) data.Value {
	if units, ok := asTenThousandths(f); ok && bits == 64 {
		return s.Keep(data.Number, appendTenThousandths(s.Room(), units))
	}
	notation := byte('f')
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return data.NewText("NaN")
	case math.IsInf(f, 1):
		return data.NewText("Infinity")
	case math.IsInf(f, -1):
		return data.NewText("-Infinity")
	case size >= 1e21 || size < 1e-9 && size > 0:
		notation = 'e'
	}
	return s.Keep(data.Number, strconv.AppendFloat(s.Room(), f, notation, -1, bits))
}

// Binary spells bytes as PostgreSQL does: \x and hexadecimal digits.
func (s *Speller) Binary(content []byte) data.Value {
	return s.Keep(data.Text, hex.AppendEncode(append(s.Room(), `\x`...), content))
}

// These errors never quote the value, which may be from a database.
var (
	// ErrLongNumber refuses a number that is too long to compute with.
	ErrLongNumber = errors.New("a number of more than " + strconv.Itoa(data.MaxDigits) + " digits")
	errNotUTF8    = errors.New("text that is not valid UTF-8")
	errNotJSON    = errors.New("JSON that is invalid, repeats a key or is past a limit")
)

// CheckedText returns text as a value, if it is UTF-8.
func CheckedText(text string) (data.Value, error) {
	if !utf8.ValidString(text) {
		return data.Value{}, errNotUTF8
	}
	return data.NewText(text), nil
}

// EmbeddedJSON parses the JSON in a column. Its values have no place of their own.
func EmbeddedJSON(text string, limits data.Limits) (data.Value, error) {
	if !utf8.ValidString(text) {
		return data.Value{}, errNotJSON
	}
	documents, err := json.Parse(text, limits)
	if err != nil {
		return data.Value{}, errNotJSON
	}
	return unplaced(documents[0]), nil
}

func unplaced(v data.Value) data.Value {
	for i, item := range v.Items() {
		v.Items()[i] = unplaced(item)
	}
	return v.At(0, 0)
}

// ErrInColumn says which column holds a value that cannot be read. err must not quote the value.
func ErrInColumn(name string, line int, err error) error {
	at := reports.Position{Line: line}
	return reports.Problemf(at, "the column %q holds %s", reports.Plain(name), reports.Plain(err.Error())).
		WithHint("repair the value, or leave the column out of the export or query")
}
