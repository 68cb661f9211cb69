package render

import (
	"io"
	"strings"
)

// Inert returns a writer that passes on a program's output as it comes, with each
// line marked so that none is a command to a CI runner. Terminal escapes are shown as text.
func Inert(out io.Writer) io.Writer { return &inertWriter{out: out, last: '\n'} }

type inertWriter struct {
	out  io.Writer
	last byte
}

func (w *inertWriter) Write(content []byte) (int, error) {
	var text strings.Builder
	for _, c := range content {
		if c == '\n' && w.last == '\r' {
			w.last = c
			continue
		}
		if w.last == '\n' || w.last == '\r' {
			text.WriteString("| ")
		}
		switch {
		case c == '\r':
			text.WriteByte('\n')
		case c == '[' && w.last == '#':
			text.WriteString(" [")
		case c == '\x1b':
			text.WriteString(`\x1b`)
		default:
			text.WriteByte(c)
		}
		w.last = c
	}
	_, err := io.WriteString(w.out, text.String())
	return len(content), err
}
