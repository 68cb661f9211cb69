package expr

import (
	"slices"
	"strings"
	"sync"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// DecimalMarks says whether a number such as 1.200 is a question in one data set. It is, if the data set has a decimal
// comma anywhere and the number's own column has no plain decimal point, as in 1.5.
//
// Looking at every cell would slow every run, so the data set is read a second time, and only if the question comes
// up and a sample has not answered it. The answer is the same with any sample. Many goroutines may use it.
// A nil DecimalMarks stands for data with no decimal comma.
type DecimalMarks struct {
	readAgain func() error

	mutex      sync.Mutex
	hasPoint   map[string]bool // by the folded name of a column
	firstComma *reports.Position
}

// A Rereader feeds all records of a data set to a function, from any number of goroutines.
type Rereader func(look func(path string, batch data.Batch)) error

// NewDecimalMarks returns the marks of the data set that reread reads.
func NewDecimalMarks(reread Rereader) *DecimalMarks {
	m := &DecimalMarks{hasPoint: map[string]bool{}}
	m.readAgain = sync.OnceValue(func() error { return reread(m.survey) })
	return m
}

// sampledRows is enough to meet a plain point in nearly every column that has decimals.
const sampledRows = 64

// Sample looks for decimal points in the first rows of a batch.
func (m *DecimalMarks) Sample(batch data.Batch) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var room data.Record
	for row := range min(batch.Len(), sampledRows) {
		m.notePoints(batch.Record(row, &room))
	}
}

func (m *DecimalMarks) survey(path string, batch data.Batch) {
	records := batch.Records()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for i := range records {
		m.notePoints(&records[i])
		at := records[i].Position(path)
		isEarlier := m.firstComma == nil || at.Compare(*m.firstComma) < 0
		if isEarlier && slices.ContainsFunc(records[i].Values, holdsDecimalComma) {
			m.firstComma = new(at)
		}
	}
}

func (m *DecimalMarks) notePoints(record *data.Record) {
	if record.Shape == nil {
		return
	}
	for i, value := range record.Values {
		if !hasPlainPoint(value) {
			continue
		}
		if name := data.FoldName(record.Shape.Names[i]); !m.hasPoint[name] {
			m.hasPoint[strings.Clone(name)] = true // the reader reuses its text
		}
	}
}

// hasPlainPoint reports whether a value is text that is a number only if its point is a decimal mark.
func hasPlainPoint(value data.Value) bool {
	if !value.IsText() || !strings.Contains(value.Text(), ".") || MayBeThousands(value.Text()) {
		return false
	}
	_, isNumber := data.ParsePlain(value.Text())
	return isNumber
}

func holdsDecimalComma(value data.Value) bool {
	return HasDecimalComma(value) || slices.ContainsFunc(value.Items(), holdsDecimalComma)
}

// CommaAgainst returns the first decimal comma, if that makes a question of 1.200 in a column. Otherwise it
// returns nil. The column is "" for a number that comes from no one column.
func (m *DecimalMarks) CommaAgainst(column string) (*reports.Position, error) {
	if m == nil || m.showsPoint(column) {
		return nil, nil
	}
	if err := m.readAgain(); err != nil || m.showsPoint(column) {
		return nil, err
	}
	return m.firstComma, nil
}

func (m *DecimalMarks) showsPoint(column string) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return column != "" && m.hasPoint[data.FoldName(column)]
}

// OnlyColumn returns the name of the one top-level field that x reads, or "" if it reads none or several.
func (x *Expr) OnlyColumn() string {
	if names := Names(x.Reads); len(names) == 1 {
		return names[0]
	}
	return ""
}
