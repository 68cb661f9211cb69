package workflow

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/validator/validator/checks"
)

// PathsAllowed reports each path that an allowlist does not cover.
var PathsAllowed = &checks.Check{
	ID:    "paths_allowed",
	Title: "every path is on the allowlist",
	Fix:   "undo the change to each path listed, or have it added to the allowlist",
	Doc: "Each item has `paths` and the list `allowed`, whose entries are literal: " +
		"each covers that path and all beneath it. " +
		"It may also have `patterns`, in which ** crosses folders. Case counts. " +
		"Each path that neither covers is a violation, with it as the key." + placeDoc,
	Args: []string{"items"},
	Run:  overItems([]string{"paths", "allowed"}, pathsAllowed),
}

type allowlist struct {
	place
	Paths    []string `json:"paths"`
	Allowed  []string `json:"allowed"`
	Patterns []string `json:"patterns"`
}

func pathsAllowed(p *pass, lists []allowlist) error {
	for _, list := range lists {
		for _, list.Key = range list.Paths {
			if !covers(list.Allowed, list.Key) &&
				!slices.ContainsFunc(list.Patterns, func(pattern string) bool {
					return doublestar.MatchUnvalidated(pattern, list.Key)
				}) {
				p.Fail(p.violation(list.place, "this path is not on the allowlist"))
			}
		}
	}
	return nil
}

// covers reports whether a file is one of some paths, or lies beneath one.
func covers(paths []string, file string) bool {
	return slices.ContainsFunc(paths, func(entry string) bool {
		return strings.HasPrefix(file+"/", path.Clean(entry)+"/")
	})
}

// PathsDisjoint reports write sets that overlap.
var PathsDisjoint = &checks.Check{
	ID:    "paths_disjoint",
	Title: "no two write sets overlap",
	Fix:   "narrow one of the two, or finish one before the other starts",
	Doc: "Each item has an `owner` and its `paths`. Two of different owners overlap if, with each cut at its " +
		"first `*`, `?`, `[` or `{`, one starts with the other: " +
		"so `src/a` overlaps `src/ab`. The later item is reported, unless it has `forced: true`." + placeDoc,
	Args: []string{"items"},
	Run:  overItems([]string{"owner", "paths"}, pathsDisjoint),
}

type writeSet struct {
	place
	Owner  string   `json:"owner"`
	Paths  []string `json:"paths"`
	Forced bool     `json:"forced"`
}

func pathsDisjoint(p *pass, sets []writeSet) error {
	for i, set := range sets {
		for _, earlier := range sets[:i] {
			mine, theirs, found := overlap(set.Paths, earlier.Paths)
			if found && !set.Forced && set.Owner != earlier.Owner {
				violation := p.violation(set.place, "")
				violation.Key, violation.Related = set.Owner, p.position(earlier.place)
				violation.Expected, violation.Observed = "nothing that overlaps "+theirs+" of "+earlier.Owner, mine
				p.Fail(violation)
			}
		}
	}
	return nil
}

func overlap(these, those []string) (this, that string, found bool) {
	stem := func(pattern string) string { return pattern[:strings.IndexAny(pattern+"*", "*?[{")] }
	for _, this := range these {
		for _, that := range those {
			if a, b := stem(this), stem(that); strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
				return this, that, true
			}
		}
	}
	return "", "", false
}
