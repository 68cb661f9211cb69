package source

import (
	"io"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

const (
	// chunkBytes is small enough to stay in a core's cache from hashing to judging.
	chunkBytes = 256 << 10
	// chunkSlack lets a scanner load a whole block past the end of a chunk.
	chunkSlack = blockBytes
)

// A feeder cuts text into chunks of whole records, so that cores can parse them side by side.
type feeder struct {
	from   io.Reader
	limits data.Limits
	size   int64 // a hint that keeps the buffers of a small file small
	eol    byte
	// cut returns how many bytes at the start of text are whole records.
	cut func(text string) int

	carry        []byte // read, and not yet in a chunk
	line, column int    // where carry starts
	drained      bool
}

// A chunk is whole records of text, and where they start.
type chunk struct {
	buffer       []byte
	text         string
	line, column int
}

func newFeeder(from io.Reader, in input, cut func(string) int) *feeder {
	return &feeder{from: from, limits: in.limits, size: in.size, eol: '\n', cut: cut, line: 1, column: 1}
}

// fill reads until buffer holds want bytes or the text ends.
func (f *feeder) fill(buffer []byte, want int) ([]byte, error) {
	for len(buffer) < want && !f.drained {
		if cap(buffer)-len(buffer) <= chunkSlack {
			buffer = slices.Grow(
				buffer,
				int(min(int64(want-len(buffer)), max(f.size+1, int64(len(buffer)))))+chunkSlack,
			)
		}
		n, err := f.from.Read(buffer[len(buffer):min(want, cap(buffer)-chunkSlack)])
		buffer = buffer[:len(buffer)+n]
		f.drained = err == io.EOF
		if err != nil && !f.drained {
			return buffer, err
		}
	}
	return slices.Grow(buffer, chunkSlack), nil
}

// next fills c with the next chunk, or returns io.EOF. The last chunk may end in a broken record.
func (f *feeder) next(c *chunk) error {
	limit := f.limits.Of(data.RecordBytes)
	c.buffer = append(c.buffer[:0], f.carry...)
	for want := min(chunkBytes, limit+1); ; want = min(2*want, limit+1) {
		var err error
		c.buffer, err = f.fill(c.buffer, want)
		if err != nil {
			return err
		}
		end := f.cut(view(c.buffer[:min(want, len(c.buffer))]))
		if end == 0 && f.drained && len(c.buffer) <= min(want, limit) {
			end = len(c.buffer)
			if end == 0 {
				return io.EOF
			}
		}
		if end > 0 {
			c.text, c.line, c.column = view(c.buffer[:end]), f.line, f.column
			f.carry = append(f.carry[:0], c.buffer[end:]...)
			f.advance(c.text)
			return nil
		}
		if want > limit {
			return f.limits.Exceeded(
				data.RecordBytes,
				reports.Position{Line: f.line},
				"this record is too long, or a quote in it is never closed",
			)
		}
	}
}

// advance moves the feeder's position past text.
func (f *feeder) advance(text string) {
	at := positionIn(text, len(text), f.line, f.column, f.eol)
	f.line, f.column = at.Line, at.Column
}
