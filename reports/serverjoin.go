package reports

import "slices"

// A ServerJoin says how two sides that are in one database were compared.
type ServerJoin struct {
	// Ran is set if the server compared them, and sent only the rows that are not identical.
	Ran bool `json:"ran"`
	// Identical counts the pairs of rows that it did not send.
	Identical int `json:"identical,omitzero"`
	// WhyNot says why all rows were streamed instead.
	WhyNot string `json:"why_not,omitempty"`
}

// EveryRowWanted is the WhyNot of a run that did not try to join in the server. It is a stored format.
const EveryRowWanted = "--stream, prove and shards read every row"

// TriedServerJoin reports whether the run was free to join in a server. If not, its replay must stream too, or
// its bindings would be of another kind.
func (r *Report) TriedServerJoin() bool {
	return slices.ContainsFunc(r.Reconciliations, func(each Reconciliation) bool {
		return each.ServerJoin != nil && each.ServerJoin.WhyNot != EveryRowWanted
	})
}
