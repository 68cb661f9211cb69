package join

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A row is a key, a colon and a payload. Its line is its index plus one.
type row string

func (r row) key() string { return string(r[:strings.IndexByte(string(r), ':')]) }

// feed deals runs of rows to two goroutines, as a reader deals chunks.
func feed(t *testing.T, w *Window, number int, side *Side, rows []row, budget int) func() {
	runs := make(chan int, len(rows))
	for from := 0; from < len(rows); from += 1000 {
		runs <- from
	}
	close(runs)
	feeders := []*Feeder{w.NewFeeder(number, side.NewWriter(budget)), w.NewFeeder(number, side.NewWriter(budget))}
	return func() {
		defer w.End(number)
		var group sync.WaitGroup
		for _, feeder := range feeders {
			group.Go(func() {
				for from := range runs {
					for i, r := range rows[from:min(from+1000, len(rows))] {
						hash := fnv.New64a()
						hash.Write([]byte(r.key()))
						err := Add(
							feeder,
							hash.Sum64()*0x9e3779b97f4a7c15,
							Place{Line: from + i + 1},
							[]byte(r),
							len(r.key()),
						)
						if err != nil {
							t.Error(err)
						}
					}
				}
			})
		}
		group.Wait()
	}
}

func each(t *testing.T, side *Side, visit func(*Entry)) {
	var table Table
	for partition := range Partitions {
		table.Reset()
		if err := table.Each(side, partition, func(_ int, entry *Entry) { visit(entry) }); err != nil {
			t.Fatal(err)
		}
	}
}

// Whatever the order, each record comes out once: whole, or in a pair with one that has the same bytes.
func TestWindowLosesNothing(t *testing.T) {
	const size = 40_000
	random := rand.New(rand.NewPCG(1, 2))
	source := make([]row, size)
	for i := range source {
		source[i] = row(fmt.Sprintf("%d:%0*d", i, 1+random.IntN(200), random.IntN(10)))
	}
	for _, c := range []struct {
		name    string
		derive  func([]row) []row
		settles bool
	}{
		{"the same", func(rows []row) []row { return rows }, true},
		{"some changed or repeated", func(rows []row) []row {
			for i := 1; i < len(rows); i += 1 + random.IntN(300) {
				rows[i] = []row{rows[i] + "x", rows[i-1]}[random.IntN(2)]
			}
			return rows
		}, true},
		{"a long gap", func(rows []row) []row { return slices.Delete(rows, size/4, 3*size/4) }, true},
		{"cut short", func(rows []row) []row { return rows[:size/10] }, true},
		{"empty", func([]row) []row { return nil }, false},
		{"reversed", func(rows []row) []row { slices.Reverse(rows); return rows }, false},
		{"shuffled", func(rows []row) []row {
			random.Shuffle(size, func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			return rows
		}, false},
	} {
		for _, budget := range []int{1 << 30, 0} {
			t.Run(fmt.Sprint(c.name, " within ", budget), func(t *testing.T) {
				rows := [2][]row{source, c.derive(slices.Clone(source))}
				var w Window
				var sides [2]Side
				defer w.Settled.Close()
				var group sync.WaitGroup
				for i := range sides {
					defer sides[i].Close()
					group.Go(feed(t, &w, i, &sides[i], rows[i], budget))
				}
				group.Wait()
				if err := w.Drain(); err != nil {
					t.Fatal(err)
				}

				seen, pairs := [2][]int{make([]int, len(rows[0])), make([]int, len(rows[1]))}, 0
				for i := range sides {
					sides[i].Seal()
					each(t, &sides[i], func(e *Entry) {
						at := e.Place().Line - 1
						seen[i][at]++
						if row(e.Key())+row(e.Payload()) != rows[i][at] {
							t.Fatalf("line %d of side %d came out as %s%s", at+1, i, e.Key(), e.Payload())
						}
					})
				}
				each(t, &w.Settled, func(e *Entry) {
					first, second := e.Place().Line-1, e.OtherPlace().Line-1
					seen[0][first]++
					seen[1][second]++
					pairs++
					if rows[0][first] != rows[1][second] || rows[0][first].key() != string(e.Key()) {
						t.Fatalf("%s and %s were settled under the key %s", rows[0][first], rows[1][second], e.Key())
					}
				})
				for i := range seen {
					if at := slices.IndexFunc(seen[i], func(times int) bool { return times != 1 }); at >= 0 {
						t.Errorf("line %d of side %d came out %d times", at+1, i, seen[i][at])
					}
				}
				if c.settles && pairs == 0 {
					t.Error("no pair was settled")
				}
			})
		}
	}
}
