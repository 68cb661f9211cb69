// Package difflist writes every difference of a reconciliation as CSV that is safe to open in a spreadsheet.
package difflist

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/reports"
)

// runBytes is how much is sorted at a time. A longer list is written as several sorted runs.
const runBytes = 64 << 20

var header = []string{
	"difference",
	"key",
	"field",
	"expected",
	"observed",
	"cause",
	"file",
	"line",
	"other_file",
	"other_line",
}

// A List is safe for concurrent use.
type List struct {
	reveal bool
	mutex  sync.Mutex
	out    *csv.Writer
	rows   []row
	bytes  int
}

type row struct {
	at    reports.Position
	cells []string
}

// New returns a list that writes to out. With reveal, it shows the values of a database.
func New(out io.Writer, reveal bool) *List {
	list := &List{out: csv.NewWriter(out), reveal: reveal}
	_ = list.out.Write(header) // Flush reports it
	return list
}

// Add adds one difference.
func (l *List) Add(kind reconcile.Difference, v reports.Violation) {
	if l.reveal && v.Private != nil {
		v = *v.Private
	}
	r := row{at: v.Position}
	size := 256
	for _, text := range []string{string(kind), v.Key, v.Field, v.Expected, v.Observed, v.Message, v.Path, line(v.Line), v.Related.Path, line(v.Related.Line)} {
		r.cells, size = append(r.cells, inert(text)), size+len(text)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.rows, l.bytes = append(l.rows, r), l.bytes+size
	if l.bytes > runBytes {
		l.writeRun()
	}
}

func line(number int) string {
	if number == 0 {
		return ""
	}
	return strconv.Itoa(number)
}

// formulaStarts are the characters with which a spreadsheet starts a formula, full-width ones too.
const formulaStarts = "=+-@＝＋－＠"

// afterSeparator covers a spreadsheet that splits cells at semicolons or tabs, and pays no heed to our quotes.
var afterSeparator = func() *strings.Replacer {
	var pairs []string
	for _, separator := range []string{";", "\t", "\n", "\r"} {
		for _, start := range formulaStarts {
			pairs = append(pairs, separator+string(start), separator+"'"+string(start))
		}
	}
	return strings.NewReplacer(pairs...)
}()

// inert returns a copy of text that no spreadsheet takes for a formula.
func inert(text string) string {
	_, isNumber := data.ParsePlain(text)
	if !isNumber && strings.IndexAny(strings.TrimSpace(text), formulaStarts) == 0 {
		text = "'" + text
	}
	return strings.Clone(afterSeparator.Replace(text))
}

func (l *List) writeRun() {
	slices.SortFunc(l.rows, func(a, b row) int { return cmp.Or(a.at.Compare(b.at), slices.Compare(a.cells, b.cells)) })
	for _, r := range l.rows {
		_ = l.out.Write(r.cells) // Flush reports it
	}
	l.rows, l.bytes = l.rows[:0], 0
}

// Flush writes what is left.
func (l *List) Flush() error {
	l.writeRun()
	l.out.Flush()
	return l.out.Error()
}
