package contracts

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// What follows names the mistakes of a first contract, which CUE or #Contract would word in a way that misleads.

// checkFields are the fields of a contract that an author may try to write within a set.
var checkFields = []string{"schema", "json_schema", "rules", "assertions"}

func errInlineCheck(at reports.Position, name string) error {
	return reports.Problemf(at, "a set takes no %s of its own", name).
		WithHint(`move it to a contract, and name that in the set: contract: "FILE.cue"`)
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

// isContractField reports whether a name at the top of a document shows it to be a contract and no JSON Schema.
func isContractField(name string) bool {
	return slices.Contains([]string{"contract_id", "field_mappings", "sets"}, name) ||
		slices.Contains(checkFields, name)
}

// mistakenDocument refuses a JSON Schema in place of a contract, and a check within a set.
func mistakenDocument(document data.Value, path string) error {
	has := func(name string) bool { return document.Field(name).Kind() != data.Absent }
	keywords := []string{"properties", "required", "items", "type", "$ref", "$defs", "allOf", "anyOf", "oneOf"}
	namesDialect := strings.Contains(document.Field("$schema").Text(), "json-schema.org")
	onlyKeywords := slices.ContainsFunc(keywords, has) && !slices.ContainsFunc(document.Names(), isContractField)
	if namesDialect || onlyKeywords {
		return reports.Problemf(document.Position(path), "this is a JSON Schema, and not a contract").
			WithHint(fmt.Sprintf("run it with --schema, or write a contract that holds the line json_schema: %q", path))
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
	return plainHint
}

const plainHint = "fix the CUE here"

// unknownName finds the name in CUE's two messages for a reference that leads nowhere.
var unknownName = regexp.MustCompile(`reference "([^"]+)" not found|undefined field: (\S+)$`)

// builtinTypes are the predeclared names that a schema is likely to misspell.
var builtinTypes = []string{"string", "int", "float", "number", "bool", "null"}

// withSpelling gives each unknown name in err the nearest one that a package or its imports declare.
func withSpelling(err error, instance *build.Instance) error {
	if err == nil {
		return nil
	}
	var problems []error
	for _, fault := range reports.Violations("", err) {
		problem := &reports.Problem{Position: fault.Position, Message: fault.Message, Hint: fault.Hint}
		if match := unknownName.FindStringSubmatch(fault.Message); match != nil && fault.Hint == plainHint {
			written := match[1] + match[2]
			if meant := suggest.Closest(written, declaredNames(instance)); meant != "" && meant != written {
				problem.Hint = fmt.Sprintf("did you mean %s?", meant)
			}
		}
		problems = append(problems, problem)
	}
	return errors.Join(problems...)
}

// undefinedDefinition refuses x.#Name where nothing declares #Name. To CUE that is only not yet known.
func undefinedDefinition(instance *build.Instance) (err error) {
	declared := sync.OnceValue(func() []string { return declaredNames(instance) })
	for _, file := range instance.Files {
		ast.Walk(file, nil, func(node ast.Node) {
			selector, ok := node.(*ast.SelectorExpr)
			if !ok || err != nil || isOfStandardLibrary(selector, instance) {
				return
			}
			name, ok := selector.Sel.(*ast.Ident)
			if ok && strings.HasPrefix(name.Name, "#") && !slices.Contains(declared(), name.Name) {
				err = reports.Problemf(position(name.Pos()), "undefined field: %s", name.Name).WithHint(plainHint)
			}
		})
	}
	return err
}

func isOfStandardLibrary(selector *ast.SelectorExpr, instance *build.Instance) bool {
	pkg, ok := selector.X.(*ast.Ident)
	if !ok {
		return false
	}
	spec, ok := pkg.Node.(*ast.ImportSpec)
	return ok && instance.LookupImport(strings.Trim(spec.Path.Value, `"`)) == nil
}

func declaredNames(instance *build.Instance) []string {
	names := slices.Clone(builtinTypes)
	for _, file := range filesOf(instance) {
		ast.Walk(file, nil, func(node ast.Node) {
			if declared, ok := node.(*ast.Field); ok {
				name, _, _ := ast.LabelName(declared.Label)
				names = append(names, name)
			}
		})
	}
	return names
}

var undefinedGitFact = regexp.MustCompile(`undefined field: (head|branch|changed)$`)

// withUnlistedFact says so if a fault comes of a git fact that the contract did not ask for.
func (c *Contract) withUnlistedFact(err error) error {
	if problem, ok := errors.AsType[*reports.Problem](err); ok {
		match := undefinedGitFact.FindStringSubmatch(problem.Message)
		if match != nil && !slices.Contains(c.GitFacts, match[1]) {
			problem.Hint = fmt.Sprintf("given.git holds only what the contract lists: add %q to git_facts: [...]",
				match[1])
		}
	}
	return err
}
