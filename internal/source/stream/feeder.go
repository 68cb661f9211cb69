package stream

import (
	"io"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

const (
	// ChunkBytes is small enough to stay in a core's cache from hashing to judging.
	ChunkBytes = 256 << 10
	// ChunkSlack lets a scanner load a whole block past the end of a chunk.
	ChunkSlack = 64
)

// A Feeder cuts text into chunks of whole records, so that cores can parse them side by side.
type Feeder struct {
	From   io.Reader
	Limits data.Limits
	size   int64 // a hint that keeps the buffers of a small file small
	side   Side
	EOL    byte
	// Cut returns how many bytes at the start of text are whole records.
	Cut func(text string) int

	Carry        []byte // read, and not yet in a chunk
	Line, Column int    // where Carry starts
	Drained      bool   // From has no more
}

// A Chunk is whole records of text, and where they start.
type Chunk struct {
	Buffer       []byte
	Text         string
	Line, Column int
}

// NewFeeder returns a feeder at the start of some text, whose lines end in LF.
func NewFeeder(from io.Reader, in Input, cut func(string) int) *Feeder {
	return &Feeder{From: from, Limits: in.Limits, size: in.Size, side: in.Side, EOL: '\n', Cut: cut, Line: 1, Column: 1}
}

// Fill reads until buffer holds want bytes or the text ends.
func (f *Feeder) Fill(buffer []byte, want int) ([]byte, error) {
	for len(buffer) < want && !f.Drained {
		if cap(buffer)-len(buffer) <= ChunkSlack {
			// Room for the whole of a small file, and else twice as much as before.
			room := max(f.size+1, int64(len(buffer)))
			buffer = slices.Grow(buffer, int(min(room, int64(want-len(buffer))))+ChunkSlack)
		}
		n, err := f.From.Read(buffer[len(buffer):min(want, cap(buffer)-ChunkSlack)])
		buffer = buffer[:len(buffer)+n]
		f.Drained = err == io.EOF
		if err != nil && !f.Drained {
			return buffer, err
		}
	}
	return slices.Grow(buffer, ChunkSlack), nil
}

// Next fills c with the next chunk, or returns io.EOF. The last chunk may end in a broken record.
func (f *Feeder) Next(c *Chunk) error {
	limit := f.Limits.Of(data.RecordBytes)
	c.Buffer = append(c.Buffer[:0], f.Carry...)
	for want := min(ChunkBytes, limit+1); ; want = min(2*want, limit+1) {
		var err error
		c.Buffer, err = f.Fill(c.Buffer, want)
		if err != nil {
			return err
		}
		end := f.Cut(View(c.Buffer[:min(want, len(c.Buffer))]))
		sawAll := f.Drained && len(c.Buffer) <= min(want, limit)
		if end == 0 && sawAll { // the last record has no line end
			end = len(c.Buffer)
			if end == 0 {
				return io.EOF
			}
		}
		if end > 0 {
			c.Text = View(c.Buffer[:end])
			c.Line, c.Column = f.Line, f.Column
			f.Carry = append(f.Carry[:0], c.Buffer[end:]...)
			f.Advance(c.Text)
			return nil
		}
		if want > limit {
			at := reports.Position{Line: f.Line}
			return f.Limits.Exceeded(data.RecordBytes, at, "this record is too long, or a quote in it is never closed")
		}
	}
}

// Advance moves the feeder's position past text.
func (f *Feeder) Advance(text string) {
	at := PositionIn(text, len(text), f.Line, f.Column, f.EOL)
	f.Line, f.Column = at.Line, at.Column
}

// CheckText refuses a piece of the text, starting at a line, that is not UTF-8.
func (f *Feeder) CheckText(text string, line int) error { return CheckText(text, line, f.EOL, f.side) }
