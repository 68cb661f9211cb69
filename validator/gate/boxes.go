package gate

import (
	"github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// CheckBoxes adds to part what the gate finds of the acceptance boxes of a ticket with a result.
func (i *Inspector) CheckBoxes(t railyard.Ticket, result *railyard.Result, part *reports.Part) {
	if t.Risk.AtLeast(contracts.Medium) {
		i.g.checkBoxes(&ticket{Ticket: t, result: result, part: part})
	}
}
