package main

import (
	"iter"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

// planted is how many faults of each kind a data set has.
const planted = 10

// A kind is how a column is stored in a format that has types.
type kind int

const (
	text kind = iota
	integer
	money
	date
)

type column struct {
	name string
	kind kind
}

// columns reads a list such as "id qty:integer".
func columns(list string) (all []column) {
	kinds := map[string]kind{"integer": integer, "money": money, "date": date}
	for field := range strings.FieldsSeq(list) {
		name, kind, _ := strings.Cut(field, ":")
		all = append(all, column{name, kinds[kind]})
	}
	return all
}

// A table is one side of a data set. Its rows are made as they are asked for, and never held.
type table struct {
	columns []column
	rows    iter.Seq[[]string]
}

// A dataset makes a source and what should be derived from it.
type dataset struct {
	source, derived []column
	// record makes the derived row of an index, which ends in an integer, and the source rows that it comes from.
	record func(random *rand.Rand, index int) (source [][]string, derived []string)
	// weight is how many ordinary rows one record is worth; there are that many times fewer.
	weight int
}

// faults says what is wrong with the derived side.
type faults int

const (
	few      faults = iota // planted each of wrong values, and missing, invented and repeated rows
	none                   // nothing
	everyRow               // a wrong value in each row
)

// plantedCounts is what a reconciliation finds under few.
func plantedCounts(records int) reports.Counts {
	return reports.Counts{
		SourceRecords: records, DerivedRecords: records + planted, Matched: records - 2*planted,
		Mismatched: planted, Missing: planted, Orphaned: planted, Duplicates: planted,
	}
}

// tables returns both sides. Each record has a seed of its own, so that any order can be streamed.
func (d dataset) tables(seed uint64, records int, wrong faults, shuffled bool) (source, derived table) {
	state := new(rand.PCG)
	random := rand.New(state)
	record := func(index int) ([][]string, []string) {
		state.Seed(seed, uint64(index)*0x9e3779b97f4a7c15)
		return d.record(random, index)
	}
	stride := records / (4 * planted)
	derivedRows := func(index int) [][]string {
		_, row := record(index)
		fault := -1
		if wrong == few && index%stride == stride/2 && index/stride < 4*planted {
			fault = index / stride % 4
		}
		switch {
		case fault == 0 || wrong == everyRow:
			row = slices.Clone(row)
			row[len(row)-1] += "0000"
		case fault == 1:
			return nil
		case fault == 2:
			_, invented := record(records + index)
			return [][]string{row, invented}
		case fault == 3:
			return [][]string{row, row}
		}
		return [][]string{row}
	}
	stream := func(rowsAt func(position int) [][]string) iter.Seq[[]string] {
		return func(yield func([]string) bool) {
			for position := range records {
				for _, row := range rowsAt(position) {
					if !yield(row) {
						return
					}
				}
			}
		}
	}
	source = table{d.source, stream(func(position int) [][]string {
		rows, _ := record(position)
		return rows
	})}
	return source, table{d.derived, stream(func(position int) [][]string {
		if shuffled {
			position = permute(seed, position, records)
		}
		return derivedRows(position)
	})}
}

// permute maps the numbers below n onto themselves in a scattered order. Each step can be undone
// within a power of two, and it goes on until it lands below n.
func permute(seed uint64, position, n int) int {
	width := bits.Len(uint(n))
	for x := uint64(position); ; {
		for range 3 {
			x = (x*0xbf58476d1ce4e5b9 + seed + 1) & (1<<width - 1)
			x ^= x >> (width/2 + 1)
		}
		if x < uint64(n) {
			return int(x)
		}
	}
}
