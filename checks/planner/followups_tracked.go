package planner

import "github.com/validator/validator/checks"

// FollowupsTracked reports a follow-up that nothing tracks.
var FollowupsTracked = &checks.Check{
	ID:    "all_followups_tracked",
	Title: "every follow-up is tracked",
	Doc: "Each entry of `followups` (or at `path`) has `tracked: true`. An empty list says that there are none, " +
		"and passes. An entry whose `tracked` is not a boolean is inconclusive. With no list, the rule is blocked.",
	Fix:  "open a ticket for the follow-up, and record it as tracked",
	Args: []string{"path"},
	Run: func(p *checks.Pass) error {
		followups, err := entries(p, pathOr(p, "followups"))
		for _, followup := range followups {
			requireTrue(p, field(followup, "tracked"), followup.Value.Field("description").Text())
		}
		return err
	},
}
