package reconcile

import (
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// Unread marks the columns of a table on one side whose values can change nothing: the contract leaves them out
// whole, and no expression reads them. holdsText marks the columns that may hold text.
func (r *Run) Unread(role reports.Role, shape *data.Shape, holdsText []bool) []bool {
	s := r.side(role)
	unread := make([]bool, len(shape.Names))
	// The point in a text such as 1.200 is judged by the other texts of its row.
	readsRows := s.program.MayParseText(shape, holdsText)
	for index := range unread {
		unread[index] = !readsRows || !holdsText[index]
	}
	uncovered := newStrays(s.covered)
	uncovered.findOpenFields(shape)
	for _, field := range uncovered.open {
		unread[field.index] = false
	}
	for _, index := range s.program.Columns(shape) {
		unread[index] = false
	}
	return unread
}
