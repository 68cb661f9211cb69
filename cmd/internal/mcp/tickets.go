package mcp

import (
	"context"
	"errors"
	"slices"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/status"
)

type statusArguments struct {
	ID   string `json:"id,omitempty" jsonschema:"the id of a ticket or an epic; by default all tickets"`
	Skip uint   `json:"skip,omitempty" jsonschema:"how many tickets to pass over, to see the later ones"`
}

type board struct {
	status.Board
	MoreTickets int      `json:"more_tickets,omitzero"`
	WhatToFix   []string `json:"what_to_fix"`
}

func (p *project) status(ctx context.Context, in statusArguments) (*board, error) {
	whole, err := status.Status(ctx, clip(in.ID), p.Options)
	if err != nil {
		return nil, err
	}
	var busy, idle []status.Card
	for _, card := range whole.Tickets {
		if card.Actor == status.Nobody {
			idle = append(idle, card)
		} else {
			busy = append(busy, card)
		}
	}
	cards := slices.Concat(busy, idle)
	cards = cards[min(in.Skip, uint(len(cards))):]
	b := &board{
		Board:       status.Board{Basis: whole.Basis, Tickets: []status.Card{}},
		MoreTickets: max(len(cards)-listed, 0),
		WhatToFix:   []string{},
	}
	// One ticket may have the room that many would share.
	most := violations
	if len(cards) == 1 {
		most = listed
	}
	b.Blockers = b.keep(whole.Blockers, violations)
	for _, card := range cards[:min(len(cards), listed)] {
		card.Blockers = b.keep(card.Blockers, most)
		card.Stage = status.Stage(clip(string(card.Stage)))
		for _, text := range []*string{&card.ID, &card.EpicID, &card.SupersededBy, &card.Action, &card.Command} {
			*text = clip(*text)
		}
		b.Tickets = append(b.Tickets, card)
	}
	return b, nil
}

// keep returns the first blockers, clipped, and lists them as what to fix.
func (b *board) keep(blockers []status.Blocker, most int) []status.Blocker {
	kept := []status.Blocker{}
	for _, blocker := range blockers[:min(len(blockers), most)] {
		if len(b.WhatToFix) < listed {
			b.WhatToFix = append(b.WhatToFix, fixLine(blocker.RuleID, blocker.Message, blocker.Fix))
		}
		blocker.RuleID = reports.Clip(blocker.RuleID, textBytes/5)
		blocker.Message = clip(blocker.Message)
		blocker.Fix = reports.Clip(blocker.Fix, textBytes/2)
		kept = append(kept, blocker)
	}
	return kept
}

type actionArguments struct {
	TicketID       string `json:"ticket_id,omitempty" jsonschema:"the ticket that you work under, if any"`
	Kind           string `json:"kind" jsonschema:"write, to create, edit or delete a file; or retry, to try again"`
	Path           string `json:"path,omitempty" jsonschema:"for write: the file, from the project root"`
	FailedAttempts uint16 `json:"failed_attempts,omitempty" jsonschema:"for retry: how many you know to have failed"`
}

type ruling struct {
	Decision  status.Decision `json:"decision" jsonschema:"allow, warn or block"`
	Reason    string          `json:"reason"`
	WhatToFix []string        `json:"what_to_fix"`
}

func (p *project) checkAction(ctx context.Context, in actionArguments) (*ruling, error) {
	var r status.Ruling
	var err error
	switch {
	case in.Kind == "write" && in.Path != "":
		r, err = status.MayWrite(ctx, in.TicketID, in.Path, p.Options)
	case in.Kind == "retry" && in.Path == "" && in.TicketID != "":
		r, err = status.MayRetry(ctx, in.TicketID, int(in.FailedAttempts), p.Options)
	default:
		err = errors.New(`give the kind "write" with a path, or the kind "retry" with a ticket_id and no path`)
	}
	answer := &ruling{Decision: r.Decision, Reason: clip(r.Reason), WhatToFix: []string{}}
	if r.Fix != "" {
		answer.WhatToFix = []string{clip(r.Fix)}
	}
	return answer, err
}
