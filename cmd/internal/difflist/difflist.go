// Package difflist writes every difference of a reconciliation as CSV that is safe to open in a spreadsheet.
// The same differences give the same bytes, in whatever order they were found.
package difflist

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/internal/celltext"
	"github.com/validator/validator/reports"
)

// header lists the columns. The last is left out unless the run compares several tables.
var header = []string{
	"difference", "key", "field", "expected", "observed", "cause", "file", "line", "other_file", "other_line", "table",
}

// A List is safe for concurrent use. Always Close it.
type List struct {
	out    io.Writer
	reveal bool

	encoders sync.Pool
	mutex    sync.Mutex
	sorter   sorter
}

// New returns a list that writes to out. With reveal, it shows the values of a database.
func New(out io.Writer, reveal bool) *List {
	return &List{out: out, reveal: reveal, sorter: sorter{runBytes: defaultRunBytes}}
}

// An encoder turns cells into one line of CSV.
type encoder struct {
	line   bytes.Buffer
	writer *csv.Writer
}

// encode returns the line without its line break. It is valid until the next call.
func (e *encoder) encode(cells ...string) []byte {
	if e.writer == nil {
		e.writer = csv.NewWriter(&e.line)
	}
	for i, cell := range cells {
		cells[i] = celltext.Escape(cell)
	}
	e.line.Reset()
	_ = e.writer.Write(cells) // a buffer takes anything
	e.writer.Flush()
	return bytes.TrimSuffix(e.line.Bytes(), []byte("\n"))
}

// Add adds one difference.
func (l *List) Add(kind reconcile.Difference, v reports.Violation) {
	if l.reveal && v.Private != nil {
		v = *v.Private
	}
	e, ok := l.encoders.Get().(*encoder)
	if !ok {
		e = &encoder{}
	}
	defer l.encoders.Put(e)
	text := e.encode(
		string(kind), v.Key, v.Field, v.Expected, v.Observed, v.Message,
		v.Path, lineText(v.Line), v.Related.Path, lineText(v.Related.Line),
	)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.sorter.add(origin{v.Table, v.Path}, uint64(v.Line)<<32|uint64(uint32(v.Column)), text)
}

func lineText(number int) string {
	if number == 0 {
		return ""
	}
	return strconv.Itoa(number)
}

// Flush writes the list, by table, file and line.
func (l *List) Flush() error {
	hasTables := false
	for _, g := range l.sorter.groups {
		hasTables = hasTables || g.table != ""
	}
	columns := header
	if !hasTables {
		columns = header[:len(header)-1]
	}
	out := bufio.NewWriterSize(l.out, 1<<16)
	_, _ = out.WriteString(strings.Join(columns, ",") + "\n") // out.Flush reports any error
	var e encoder
	err := l.sorter.each(func(r row) {
		_, _ = out.Write(r.text)
		if hasTables {
			_, _ = out.Write(e.encode("", r.group.table))
		}
		_ = out.WriteByte('\n')
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// Close frees any temporary file.
func (l *List) Close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.sorter.close()
}
