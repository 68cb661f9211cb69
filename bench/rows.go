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
	few       faults = iota // planted each of wrong values, and missing, invented and repeated rows
	fewUnique               // the same, without the repeated rows
	none                    // nothing
	everyRow                // a wrong value in each row
)

// counts returns what a reconciliation by key finds.
func (f faults) counts(records int) reports.Counts {
	counts := reports.Counts{SourceRecords: records, DerivedRecords: records}
	switch f {
	case none:
		counts.Matched = records
	case everyRow:
		counts.Mismatched = records
	case few, fewUnique:
		counts.Matched = records - 2*planted
		counts.Mismatched = planted
		counts.Missing = planted
		counts.Orphaned = planted
	}
	if f == few {
		counts.DerivedRecords += planted
		counts.Duplicates = planted
	}
	return counts
}

// A fault is what is wrong with one derived row.
type fault int

const (
	wrongValue fault = iota
	missingRow
	inventedRow
	repeatedRow
	noFault
)

// at returns the fault of one record. The planted ones are spread evenly, each kind in turn.
func (f faults) at(index, records int) fault {
	const kinds = int(noFault)
	switch f {
	case none:
		return noFault
	case everyRow:
		return wrongValue
	}
	stride := records / (kinds * planted)
	if index%stride != stride/2 || index/stride >= kinds*planted {
		return noFault
	}
	kind := fault(index / stride % kinds)
	if kind == repeatedRow && f == fewUnique {
		return noFault
	}
	return kind
}

// An order says how the derived rows are arranged.
type order string

const (
	inOrder  order = ""
	shuffled order = "shuffled"
)

// tables returns both sides. Each record has a seed of its own, so that any order can be streamed.
func (d dataset) tables(seed uint64, records int, wrong faults, rows order) (source, derived table) {
	const spread = 0x9e3779b97f4a7c15 // makes the seeds of neighbours unlike
	state := new(rand.PCG)
	random := rand.New(state)
	record := func(index int) ([][]string, []string) {
		state.Seed(seed, uint64(index)*spread)
		return d.record(random, index)
	}
	sourceRows := func(index int) [][]string {
		rows, _ := record(index)
		return rows
	}
	derivedRows := func(index int) [][]string {
		if rows == shuffled {
			index = permute(seed, index, records)
		}
		_, row := record(index)
		switch wrong.at(index, records) {
		case wrongValue:
			row = slices.Clone(row)
			row[len(row)-1] += "0000"
		case missingRow:
			return nil
		case inventedRow:
			_, invented := record(records + index)
			return [][]string{row, invented}
		case repeatedRow:
			return [][]string{row, row}
		}
		return [][]string{row}
	}
	return table{d.source, streamRows(records, sourceRows)}, table{d.derived, streamRows(records, derivedRows)}
}

func streamRows(records int, rowsAt func(index int) [][]string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for index := range records {
			for _, row := range rowsAt(index) {
				if !yield(row) {
					return
				}
			}
		}
	}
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
