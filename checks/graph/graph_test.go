package graph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/validator/validator/checks/graph"
	"github.com/validator/validator/reports"
)

// linksOf reads "a>b b>c". Each link lies on the line of its number.
func linksOf(text string) []graph.Link {
	var links []graph.Link
	for i, pair := range strings.Fields(text) {
		from, to, _ := strings.Cut(pair, ">")
		links = append(links, graph.Link{From: from, To: to, At: reports.Position{Line: i + 1}})
	}
	return links
}

func TestDangling(t *testing.T) {
	var got []string
	links := linksOf("T-1>T-20 T-1>t-20 T-20>elsewhere T-20>T-200")
	for _, v := range graph.Dangling(links, []string{"T-1", "T-20", "T-1"}, "ticket") {
		got = append(got, v.String()+"; "+v.Hint)
	}
	want := []string{
		`2: expected the id of an existing ticket, observed t-20; did you mean "T-20"?`,
		`3: expected the id of an existing ticket, observed elsewhere; `,
		`4: expected the id of an existing ticket, observed T-200; `, // no link is told to lead to itself
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCycles(t *testing.T) {
	for links, want := range map[string][]string{
		"":                            nil,
		"a>b a>c b>d c>d":             nil,
		"a>a":                         {"1: a -> a"},
		"x>a a>b b>c c>a c>y":         {"2: a -> b -> c -> a"},
		"a>b b>c c>d d>a b>a":         {"1: a -> b -> a"},
		"a>b b>a b>c c>d d>c d>other": {"1: a -> b -> a", "4: c -> d -> c"},
	} {
		var got []string
		for _, v := range graph.Cycles(linksOf(links)) {
			got = append(got, v.Position.String()+": "+v.Observed)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", links, got, want)
		}
	}
}

func TestCyclesAgreeWithReachability(t *testing.T) {
	const size = 7
	draw := rapid.SliceOfN(rapid.IntRange(0, size*size-1), 0, 14)
	for seed := range 2000 {
		var links []graph.Link
		var reaches [size][size]bool
		for _, pair := range draw.Example(seed) {
			links = append(links, graph.Link{From: fmt.Sprint(pair / size), To: fmt.Sprint(pair % size)})
			reaches[pair/size][pair%size] = true
		}
		for via := range size {
			for pair := range size * size {
				from := pair / size
				to := pair % size
				reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
			}
		}
		groups := map[[size]bool]bool{} // the members of a group reach the same ids
		for id := range size {
			if reaches[id][id] {
				groups[reaches[id]] = true
			}
		}
		cycles := graph.Cycles(links)
		if len(cycles) != len(groups) {
			t.Fatalf("%v: %d cycles, want %d", links, len(cycles), len(groups))
		}
		for _, cycle := range cycles {
			ids := strings.Split(cycle.Observed, " -> ")
			for i := range len(ids) - 1 {
				if ids[0] != ids[len(ids)-1] || !slices.Contains(links, graph.Link{From: ids[i], To: ids[i+1]}) {
					t.Fatalf("%v: %s is no cycle of it", links, cycle.Observed)
				}
			}
		}
	}
}

func BenchmarkRingOfUnknownIDs(b *testing.B) {
	for _, size := range []int{2000, 20000} {
		var links []graph.Link
		var ids []string
		for i := range size {
			links = append(links, graph.Link{From: fmt.Sprint("SYSTEM-", i), To: fmt.Sprint("SYSTEM-", (i+1)%size)})
			ids = append(ids, fmt.Sprint("DOMAIN-", i))
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				graph.Cycles(links)
				graph.Dangling(links, ids, "ticket")
			}
		})
	}
}
