package engine

import (
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/contracts"
)

// Explain returns the check that has a name among known, or else the rule of a built-in contract that has it,
// as a check. With neither, hint says what may have been meant.
func Explain(name string, known []*checks.Check) (check *checks.Check, hint string) {
	if check, _ := rules.Find(name, known); check != nil {
		return check, ""
	}
	return rules.Find(name, slices.Concat(known, builtinRules(known)))
}

func builtinRules(known []*checks.Check) (all []*checks.Check) {
	loader := &contracts.Loader{Guard: &contracts.Guard{}}
	for _, name := range contracts.Builtins() {
		contract, err := loader.Contract(contracts.BuiltinPrefix + name)
		if err != nil {
			continue // tests hold that each of them loads
		}
		for _, written := range contract.Rules {
			if check, _ := rules.Find(written.Type, known); check != nil {
				rule := check.RuleFor(&written)
				all = append(
					all,
					checks.Describe(
						rule,
						"It is a rule of `"+contract.Path+"`, made with the check `"+check.ID+"`. That contract judges: "+contract.Document.Field(
							"description",
						).Text(),
					),
				)
			}
		}
	}
	return all
}
