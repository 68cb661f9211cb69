package workflow

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/internal/glob"
)

// PathsAllowed reports each path that an allowlist does not cover.
var PathsAllowed = &checks.Check{
	ID:    "paths_allowed",
	Title: "every path is on the allowlist",
	Fix:   "undo the change to each path listed, or have it added to the allowlist",
	Doc: "Each item has `paths` and the list `allowed`, whose entries are literal: each covers that path and all " +
		"beneath it. It may also have `patterns`, in which ** crosses folders. Case counts. Each path that " +
		"neither covers is a violation, with it as the key." + placeDoc,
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
		for _, file := range list.Paths {
			if !covers(list.Allowed, file) && !glob.MatchAny(list.Patterns, file) {
				list.Key = file
				p.Fail(p.violation(list.place, "this path is not on the allowlist"))
			}
		}
	}
	return nil
}

// covers reports whether a file is one of some literal paths, or lies beneath one.
func covers(paths []string, file string) bool {
	return slices.ContainsFunc(paths, func(entry string) bool { return glob.Within(entry, file) })
}

// PathsDisjoint reports write sets that overlap.
var PathsDisjoint = &checks.Check{
	ID:    "paths_disjoint",
	Title: "no two write sets overlap",
	Fix:   "narrow one of the two, or finish one before the other starts",
	Doc: "Each item has an `owner` and its `paths`. Two of different owners overlap if, with each cut at its first " +
		"`*`, `?`, `[` or `{`, one starts with the other: so `src/a` overlaps `src/ab`. The later item is " +
		"reported, unless it has `forced: true`." + placeDoc,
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
				violation.Key = set.Owner
				violation.Related = p.position(earlier.place)
				violation.Expected = "nothing that overlaps " + theirs + " of " + earlier.Owner
				violation.Observed = mine
				p.Fail(violation)
			}
		}
	}
	return nil
}

// overlap returns a pattern of each list that may take in the same file, by XYZ Forge's test.
func overlap(these, those []string) (this, that string, found bool) {
	for _, this := range these {
		for _, that := range those {
			if strings.HasPrefix(stem(this), stem(that)) || strings.HasPrefix(stem(that), stem(this)) {
				return this, that, true
			}
		}
	}
	return "", "", false
}

// stem returns a pattern up to its first wildcard.
func stem(pattern string) string {
	if wildcard := strings.IndexAny(pattern, "*?[{"); wildcard >= 0 {
		return pattern[:wildcard]
	}
	return pattern
}
