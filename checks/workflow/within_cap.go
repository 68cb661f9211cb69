package workflow

import (
	"strconv"

	"github.com/validator/validator/checks"
)

// WithinCap reports each counter that is past its cap.
var WithinCap = &checks.Check{
	ID:    "within_cap",
	Title: "no counter is past its cap",
	Fix:   "stop, and have a person decide how the work goes on",
	Doc:   "Each item has the whole numbers `count` and `cap`. A count equal to its cap passes." + placeDoc,
	Args:  []string{"items"},
	Run:   overItems([]string{"count", "cap"}, withinCap),
}

type counter struct {
	place
	Count int `json:"count"`
	Cap   int `json:"cap"`
}

func withinCap(p *pass, counters []counter) error {
	for _, c := range counters {
		if c.Count > c.Cap {
			p.mismatch(c.place, "at most "+strconv.Itoa(c.Cap), strconv.Itoa(c.Count))
		}
	}
	return nil
}
