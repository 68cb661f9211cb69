package contracts

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// What follows names the mistakes of a first contract, which CUE or #Contract would word in a way that misleads.

// checkFields are the fields of a contract that an author may try to write within a set.
var checkFields = []string{"schema", "json_schema", "rules", "assertions"}

func errInlineCheck(at reports.Position, name string) error {
	return reports.Problemf(
		at,
		"a set takes no %s of its own",
		name,
	).WithHint(
		`move it to a contract, and name that in the set: contract: "FILE.cue"`,
	)
}

// inlineChecks looks at CUE before it is made data, which a schema cannot be.
func inlineChecks(contract cue.Value) error {
	sets, err := contract.LookupPath(field("sets")).Fields()
	for err == nil && sets.Next() {
		for _, name := range checkFields {
			if written := sets.Value().LookupPath(field(name)); written.Exists() {
				return errInlineCheck(position(written.Pos()), name)
			}
		}
	}
	return nil
}

// mistakenDocument refuses a JSON Schema in place of a contract, and a check within a set.
func mistakenDocument(document data.Value, path string) error {
	has := func(name string) bool { return document.Field(name).Kind() != data.Absent }
	keywords := []string{"properties", "required", "items", "type", "$ref", "$defs", "allOf", "anyOf", "oneOf"}
	if strings.Contains(document.Field("$schema").Text(), "json-schema.org") ||
		slices.ContainsFunc(keywords, has) &&
			!slices.ContainsFunc(append([]string{"contract_id", "field_mappings", "sets"}, checkFields...), has) {
		return reports.Problemf(document.Position(path), "this is a JSON Schema, and not a contract").
			WithHint(fmt.Sprintf("write a contract, such as contract.cue, that holds the line json_schema: %q", path))
	}
	for _, set := range document.Field("sets").Items() {
		at := slices.IndexFunc(set.Names(), func(name string) bool { return slices.Contains(checkFields, name) })
		if at >= 0 {
			return errInlineCheck(set.Items()[at].Position(path), set.Names()[at])
		}
	}
	return nil
}

// hintFor returns the next step for an error of CUE.
func hintFor(message string) string {
	if strings.Contains(message, `reference "given" not found`) {
		return "declare it at the top of the contract, as given: _, and the engine fills it in"
	}
	return "fix the CUE here"
}

var undefinedGitFact = regexp.MustCompile(`undefined field: (head|branch|changed)$`)

// withUnlistedFact says so if a fault comes of a git fact that the contract did not ask for.
func (c *Contract) withUnlistedFact(err error) error {
	if problem, ok := errors.AsType[*reports.Problem](err); ok {
		match := undefinedGitFact.FindStringSubmatch(problem.Message)
		if match != nil && !slices.Contains(c.GitFacts, match[1]) {
			problem.Hint = fmt.Sprintf(
				"given.git holds only what the contract lists: add %q to git_facts: [...]",
				match[1],
			)
		}
	}
	return err
}
