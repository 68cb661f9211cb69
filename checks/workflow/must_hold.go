package workflow

import (
	"cmp"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

// MustHold reports each condition that is false.
var MustHold = &checks.Check{
	ID:    "must_hold",
	Title: "every condition holds",
	Fix:   "change the data at each place listed",
	Doc: "Each item has `holds`, true or false. With `expected`, a violation also shows `observed`, by default the " +
		"value at `field`. `otherwise: \"blocked\"`, beside `items`, is for a condition whose failure means that " +
		"the work could not be judged." + placeDoc,
	Args: []string{"items", "otherwise"},
	Run:  overItems([]string{"holds"}, mustHold),
}

type condition struct {
	place
	Holds    bool   `json:"holds"`
	Expected string `json:"expected"`
	Observed string `json:"observed"`
}

func mustHold(p *pass, conditions []condition) error {
	outcome, err := p.choice("otherwise", string(reports.Failed), string(reports.OutcomeBlocked))
	if err != nil {
		return err
	}
	for _, c := range conditions {
		if c.Holds {
			continue
		}
		violation := p.violation(c.place, "")
		if c.Expected != "" {
			violation.Expected = c.Expected
			violation.Observed = cmp.Or(c.Observed, p.value(c.place).String())
		} else if c.Message == "" {
			violation.Message = "the condition does not hold"
		}
		p.Report(reports.Outcome(outcome), violation)
	}
	return nil
}
