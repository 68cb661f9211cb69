package difflist

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/reports"
)

func TestOrderDependsOnNothingButTheRows(t *testing.T) {
	written := func(seed uint64, runBytes int) string {
		var out strings.Builder
		list := New(&out, false)
		defer list.Close()
		list.sorter.runBytes = runBytes
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(500) {
			list.Add(reconcile.Mismatched, reports.Violation{
				Position: reports.Position{Path: "f" + strconv.Itoa(i%2), Line: i / 10},
				Table:    "t" + strconv.Itoa(i%3),
				Key:      strconv.Itoa(i),
				Observed: "=1,\n2",
			})
		}
		if err := list.Flush(); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	want := written(1, defaultRunBytes)
	start := strings.Join(header, ",") + "\nmismatched,0,,,\"'=1,\n2\",,f0,,,,t0\n"
	if !strings.HasPrefix(want, start) || strings.Count(want, "mismatched") != 500 {
		t.Fatalf("got\n%.300s", want)
	}
	for _, runBytes := range []int{defaultRunBytes, 1000, 1} {
		if written(2, runBytes) != want {
			t.Errorf("runs of %d bytes give another list", runBytes)
		}
	}
}
