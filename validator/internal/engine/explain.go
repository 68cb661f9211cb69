package engine

import (
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/contracts"
)

// Explain looks a name up among the known checks, and then among the rules of the built-in contracts.
// If neither has it, hint says what may have been meant.
func Explain(name string, known []*checks.Check) (check *checks.Check, hint string) {
	if check, _ := rules.Find(name, known); check != nil {
		return check, ""
	}
	return rules.Find(name, slices.Concat(known, builtinRules(known)))
}

// builtinRules describes each rule of the built-in contracts as a check.
func builtinRules(known []*checks.Check) (all []*checks.Check) {
	loader := &contracts.Loader{Guard: &contracts.Guard{}}
	for _, name := range contracts.Builtins() {
		contract, err := loader.Contract(contracts.BuiltinPrefix + name)
		if err != nil {
			continue // tests hold that each of them loads
		}
		description := contract.Document.Field("description").Text()
		for _, written := range contract.Rules {
			check, _ := rules.Find(written.Type, known)
			if check == nil {
				continue
			}
			doc := "It is a rule of `" + contract.Path + "`, made with the check `" + check.ID + "`. " +
				"That contract judges: " + description
			all = append(all, checks.Describe(check.RuleFor(&written), doc))
		}
	}
	return all
}
