package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/validator/validator/reports"
)

// In these texts, NNNN stands for the ticket's number.
const (
	ticketText = `---
ticket_id: DOMAIN-NNNN
epic_id: DOMAIN-E001
task_mode: general
task_type: change
priority: high
write_paths: out/NNNN/**
%s
---

# DOMAIN-NNNN - Move batch NNNN

## Task

Move the orders of batch NNNN to the new shop.

## Scope

Only this batch.

## Acceptance Checks

- [x] Each order appears once.
`
	gateNotRequired = "validator_required: false\nvalidator_gate_reason: Nothing is derived."
	gateRequired    = `validator_required: true
validator_gate_reason: Customers are charged these prices.
validator_risk_level: medium
validator_contract_source: contracts/NNNN.cue
validator_expected_artifacts: data/NNNN.csv; out/NNNN/orders.csv
validator_evidence_pack: the report
validator_failure_behavior: reject`
	resultText = `{"ticket_id": "DOMAIN-NNNN", "runner_status": "done", "summary": "Moved batch NNNN.",
"files_changed": ["out/NNNN/orders.csv"],
"validation": [{"command": "validator check", "status": "pass"}], "notes": [], "created_at": "2026-03-04T10:00:00Z"}
`
	epicText = `---
epic_id: DOMAIN-E001
lane: domain
status: in_progress
priority: high
---

# DOMAIN-E001 - Move the orders

## Summary

Move every batch.

## Done Definition

- Every order is in the new shop.
`
	ticketPath = "docs/domain/inbox/DOMAIN-NNNN.md"
	resultPath = "docs/domain/outbox/DOMAIN-NNNN.result.json"
	batchPaths = `source: path: "data/NNNN.csv", derived: path: "out/NNNN/orders.csv"`
)

// ticketCounts returns how many tickets a project has, and how many of them are open and name a contract: 2,000
// and 300 by default.
func (b *bench) ticketCounts() (all, gated int) {
	all = max(b.rows/500, 40)
	return all, all * 3 / 20
}

// A project is a git repository that is being written.
type project struct {
	dir  string
	size size
	err  error
}

func numbered(text string, ticket int) string {
	return strings.ReplaceAll(text, "NNNN", fmt.Sprintf("%04d", ticket))
}

func (p *project) write(ticket int, name, text string) {
	text = numbered(text, ticket)
	p.size.Bytes += len(text)
	p.err = errors.Join(p.err, writeFile(p.dir, numbered(name, ticket), text))
}

// batch returns the 50 orders of a ticket, as CSV.
func (b *bench) batch(ticket int, wrong faults) (source, derived string) {
	sourceTable, derivedTable := orders.tables(b.seed+uint64(ticket), 50, wrong, inOrder)
	return sourceTable.csv(), derivedTable.csv()
}

// ticketProject commits the tickets and their terms, and leaves the work of the first few as the change.
func (b *bench) ticketProject(name string, delivered int) (string, size, error) {
	return b.generated(name, func(dir string) (size, error) {
		p := &project{dir: dir}
		all, gated := b.ticketCounts()
		p.write(0, "docs/domain/epics/DOMAIN-E001.md", epicText)
		for ticket := 1; ticket <= all; ticket++ {
			if ticket > gated {
				p.write(ticket, ticketPath, fmt.Sprintf(ticketText, gateNotRequired))
				p.write(ticket, resultPath, resultText)
				continue
			}
			source, _ := b.batch(ticket, none)
			p.write(ticket, ticketPath, fmt.Sprintf(ticketText, gateRequired))
			p.write(ticket, "contracts/NNNN.cue", ordersContract+batchPaths)
			p.write(ticket, "data/NNNN.csv", source)
		}
		const git = "git -c user.name=bench -c user.email=bench@example.com -c commit.gpgsign=false " +
			"-c maintenance.auto=false -c gc.auto=0 "
		steps := []string{
			"init --initial-branch=main", "add .", "commit --no-verify --message=Plan", "repack -ad",
			"switch --create work",
		}
		for _, step := range steps {
			if err := b.setUp(dir, strings.Fields(git+step)...); err != nil {
				return size{}, err
			}
		}
		for ticket := 1; ticket <= delivered; ticket++ {
			_, derived := b.batch(ticket, none)
			p.write(ticket, "out/NNNN/orders.csv", derived)
			p.write(ticket, resultPath, resultText)
		}
		return p.size, p.err
	})
}

// checkTickets plants an unknown priority in the first tickets.
func checkTickets(b *bench) (trial, error) {
	_, gated := b.ticketCounts()
	dir, input, err := b.ticketProject("tickets to check", gated)
	p := &project{dir: dir, err: err}
	var invalid []string
	for ticket := gated + 1; ticket <= gated+planted; ticket++ {
		text := strings.Replace(fmt.Sprintf(ticketText, gateNotRequired), "priority: high", "priority: soon", 1)
		p.write(ticket, ticketPath, text)
		invalid = append(invalid, numbered(ticketPath, ticket))
	}
	return alone(b.judge(dir, []string{"check"}, reports.Fail, failedFiles(invalid)), input), p.err
}

// gateTickets has the gate replay honest evidence. Where every contract is in play, one output is then spoilt.
func gateTickets(everyContract bool) func(*bench) (trial, error) {
	return func(b *bench) (trial, error) {
		delivered := 1
		passing := 1
		verdict := reports.Pass
		if everyContract {
			_, delivered = b.ticketCounts()
			passing = delivered - 1
			verdict = reports.Fail
		}
		dir, input, err := b.ticketProject(fmt.Sprint("tickets to gate ", delivered), delivered)
		if err != nil {
			return trial{}, err
		}
		_, honest := b.batch(1, none)
		_, wrong := b.batch(1, everyRow)
		err = errors.Join(os.RemoveAll(filepath.Join(dir, "evidence")), writeFile(dir, "out/0001/orders.csv", honest),
			b.setUp(dir, b.validator, "gate", "--base", "main", "--run"))
		if everyContract {
			err = errors.Join(err, writeFile(dir, "out/0001/orders.csv", wrong))
		}
		timed := b.judge(dir, []string{"gate", "--base", "main"}, verdict, ticketsReplayed(delivered, passing))
		return alone(timed, input), err
	}
}

func ticketsReplayed(inPlay, passing int) expectation {
	return func(r *reports.Report) error {
		if r.Gate == nil {
			return errors.New("the report is not a gate's")
		}
		replayed := 0
		for _, ticket := range r.Gate.Tickets {
			if ticket.Verdict == reports.Pass && ticket.Assurance == reports.Replayed {
				replayed++
			}
		}
		return errors.Join(
			same("tickets in play", len(r.Gate.Tickets), inPlay),
			same("tickets that replay", replayed, passing),
		)
	}
}
