package mcp

import (
	"context"
	"slices"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/gate"
)

type gateArguments struct {
	Tickets []string `json:"tickets,omitempty" jsonschema:"ids of tickets to judge, besides those that are touched"`
	Base    string   `json:"base,omitempty" jsonschema:"the git ref that sets the terms; else the default branch"`
}

// The steps that an answer of the gate can end in.
const (
	handOver    = "Nothing is left to fix. Hand the work over."
	fixAndAsk   = "Fix what what_to_fix lists, then call gate again."
	runCommands = "The policy's commands have not run on these files, and this server runs none. " +
		"Run `validator gate --run` in a shell. Its verdict is the whole answer: you need not call gate after it."
	trustTheRun = "The policy's commands were green on these files, and nothing else fails. This server cannot " +
		"run them, so go by what `validator gate --run` said, and hand the work over. CI runs them again."
	askAPerson = "Nothing fails, but a person must approve what what_to_fix lists. If the task needs those " +
		"changes, hand the work over and say so. Otherwise undo them."
)

func (p *project) gate(ctx context.Context, in gateArguments) (*judgement, error) {
	request := gate.Request{Base: in.Base, Tickets: in.Tickets, Run: p.runner != nil}
	report, err := gate.Run(ctx, request, gate.Options{Dir: p.Dir, Engine: p.Engine, Runner: p.runner})
	answer, err := judgementOf(report, err)
	if err != nil {
		return nil, err
	}
	answer.NextStep = nextStep(report)
	// A receipt is no fault of the agent's, and its hint would only send the agent round again.
	answer.WhatToFix = whatToFix(slices.DeleteFunc(slices.Clone(report.Findings), onlyDoubtsReceipts))
	return answer, nil
}

func nextStep(report *reports.Report) string {
	var lacksRun, hasReceipts, needsApproval bool
	for _, finding := range report.Findings {
		switch {
		case finding.Verdict() == reports.Pass:
		case finding.RuleID == "command_ran":
			lacksRun = true
		case onlyDoubtsReceipts(finding):
			hasReceipts = true
		case finding.Verdict() == reports.HumanReview:
			needsApproval = true
		default:
			return fixAndAsk
		}
	}
	switch {
	case lacksRun:
		return runCommands
	case needsApproval:
		return askAPerson
	case hasReceipts:
		return trustTheRun
	default:
		return handOver
	}
}

// onlyDoubtsReceipts reports whether a finding asks for approval just because receipts stand in for commands.
func onlyDoubtsReceipts(finding reports.Finding) bool {
	isOther := func(v reports.Violation) bool {
		receipt, err := gate.ReceiptPath(v.Key)
		return err != nil || v.Path != receipt
	}
	isDoubt := finding.RuleID == "evidence_assured" && finding.Verdict() == reports.HumanReview
	return isDoubt && !slices.ContainsFunc(finding.Violations, isOther)
}
