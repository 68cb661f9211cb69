package main

import (
	"context"
	"fmt"

	"github.com/validator/validator/cmd/internal/setup"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/gate"
)

var ticketID = lazyregexp.New(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)

func checkTicketID(id string) error {
	if !ticketID().MatchString(id) {
		return usagef("%q is not a ticket id", id).WithHint("write one such as DOMAIN-007")
	}
	return nil
}

func (j *judging) draftTicket(id string) error {
	if err := checkTicketID(id); err != nil {
		return err
	}
	root, err := j.openRoot()
	if err != nil {
		return err
	}
	defer root.Close()
	var policy contracts.Policy
	if j.exists(contracts.ProjectFile) {
		policy, err = validator.LoadPolicy(validator.Options{Files: root})
		if err != nil {
			return failure{err}
		}
	}
	next := "fill in validator_gate_reason and each TODO, keep it as " + setup.TicketFile(id) +
		", and run `validator check`"
	return j.deliverDraft([]byte(setup.Ticket(id, policy)), next)
}

func (j *judging) draftResult(ctx context.Context, id, base string) error {
	if err := checkTicketID(id); err != nil {
		return err
	}
	now, err := j.now()
	if err != nil {
		return err
	}
	changed, err := gate.Changed(ctx, base, gate.Options{Dir: j.root})
	if err != nil {
		return failure{err}
	}
	result, err := setup.Result(id, changed, now)
	if err != nil {
		return failure{err}
	}
	next := "write its summary, keep it as " + setup.ResultFile(id) + ", and run `validator gate --run`"
	return j.deliverDraft(result, next)
}

// deliverDraft prints a draft or writes it to --output. The next step goes to standard error, out of the draft's way.
func (j *judging) deliverDraft(draft []byte, next string) error {
	var err error
	switch {
	case j.output == "":
		err = j.printf("%s", draft)
	case j.exists(j.output):
		return usagef("%s is there already", j.output).WithHint("name another file, or remove it")
	default:
		err = j.writeNew(j.output, draft)
	}
	if err == nil {
		fmt.Fprintln(j.stderr, "next: "+next)
	}
	return err
}
