package contracts

import (
	"errors"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/parser"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A Computed is what a contract's CUE makes of what was read.
type Computed struct {
	// Args holds the check object of each rule by its id, and Faults why one has none.
	Args   map[string]data.Value
	Faults map[string]error
	Notes  []string
}

// Computes reports whether the contract declares `given`, and so computes the arguments of its rules.
func (c *Contract) Computes() bool { return c.open.Exists() }

// Compute fills in `given` and evaluates the contract again. A note that cannot be computed is an error,
// beside a result that holds the rest.
func (c *Contract) Compute(given data.Value, guard *Guard) (*Computed, error) {
	computed := &Computed{Args: map[string]data.Value{}, Faults: map[string]error{}}
	var badNotes error
	err := guard.Do(c.At("rules"), func() error {
		filled := c.open.FillPath(field("given"), cuecontext.New().BuildExpr(expression(given)))
		list, err := filled.LookupPath(field("rules")).List()
		if err != nil {
			return Problems(err, c.Path)
		}
		// A condition such as `given.x != _|_` is false when the contract is loaded, and may add a rule only now.
		for _, rule := range c.Rules {
			if !list.Next() || textAt(list.Value(), "rule_id") != rule.ID {
				return errUnsteadyRules(rule.At)
			}
			if rule.Args.Kind() != data.Absent {
				check := list.Value().LookupPath(field("check"))
				args, fault := plain(check, rule.At, nil)
				computed.Args[rule.ID] = args
				computed.Faults[rule.ID] = c.withUnlistedFact(fault)
			}
		}
		if list.Next() {
			return errUnsteadyRules(c.At("rules"))
		}
		if c.open.LookupPath(field("notes")).Exists() {
			var notes data.Value
			notes, badNotes = plain(filled.LookupPath(field("notes")), c.At("notes"), nil)
			if badNotes == nil {
				computed.Notes = textsOf(notes)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return computed, c.withUnlistedFact(badNotes)
}

func errUnsteadyRules(at reports.Position) error {
	return reports.Problemf(at, "a contract with given needs sets, and a list of rules that does not depend on given").
		WithHint("compute only what is inside each rule's check")
}

func textAt(value cue.Value, name string) string {
	text, _ := value.LookupPath(field(name)).String() // anything else is no text
	return text
}

func field(name string) cue.Path { return cue.MakePath(cue.Str(name)) }

// outline returns as data what a contract with `given` says before anything is read:
// all but its notes and those arguments of its rules that depend on `given`.
func outline(contract cue.Value, path string) (data.Value, error) {
	document, err := Plain(contract, path, "schema", "given", "notes", "rules")
	if err != nil {
		return data.Value{}, err
	}
	at := document.Position(path)
	list, err := contract.LookupPath(field("rules")).List()
	if err != nil || document.Field("sets").Len() == 0 {
		return data.Value{}, errUnsteadyRules(at)
	}
	var rules []data.Value
	var problems []error
	for list.Next() {
		rule, err := outlineRule(list.Value(), at)
		rules = append(rules, rule)
		problems = append(problems, err)
	}
	return document.With("rules", data.NewList(rules...).At(at.Line, at.Column)), errors.Join(problems...)
}

func outlineRule(rule cue.Value, at reports.Position) (data.Value, error) {
	if own := position(rule.Pos()); own.Path == at.Path {
		at = own
	}
	written, err := plainStruct(rule, at, []string{"check"})
	written = written.At(at.Line, at.Column)
	if err != nil || !rule.LookupPath(field("check")).Exists() {
		return written, err
	}
	args, err := rule.LookupPath(field("check")).Fields()
	if err != nil {
		return data.Value{}, Problems(err, at.Path)
	}
	check := data.NewObject(nil, nil).At(at.Line, at.Column)
	for args.Next() {
		if arg, err := plain(args.Value(), at, nil); err == nil {
			check = check.With(args.Selector().Unquoted(), arg)
		}
	}
	return written.With("check", check), nil
}

// expression spells data as CUE.
func expression(value data.Value) ast.Expr {
	switch value.Kind() {
	case data.Absent, data.Null:
		return ast.NewNull()
	case data.Bool:
		return ast.NewBool(value.Text() == "true")
	case data.Number:
		if number, err := parser.ParseExpr("", value.Text()); err == nil {
			return number
		}
		return &ast.BottomLit{}
	case data.List:
		list := &ast.ListLit{}
		for _, item := range value.Items() {
			list.Elts = append(list.Elts, expression(item))
		}
		return list
	case data.Object:
		object := &ast.StructLit{}
		for i, name := range value.Names() {
			object.Elts = append(object.Elts, &ast.Field{
				Label: ast.NewString(name),
				Value: expression(value.Items()[i]),
			})
		}
		return object
	default:
		return ast.NewString(value.Text())
	}
}

// Detection returns only what a built-in workflow's file says about detecting it: its
// detect fields and the hidden ones. The packages that it imports are not loaded.
func (l *Loader) Detection(workflow string) (*Contract, error) {
	name := BuiltinPrefix + workflow
	content, err := embedded.ReadFile("builtin/" + workflow + ".cue")
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(name, content)
	if err != nil {
		return nil, Problems(err, name)
	}
	decls := slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		written, ok := decl.(*ast.Field)
		if !ok {
			return true
		}
		label, _, _ := ast.LabelName(written.Label)
		return label != "detect" && label != "detect_text" && label[0] != '_'
	})
	document, err := Plain(l.cue().BuildFile(&ast.File{Filename: name, Decls: decls}), name)
	if err != nil {
		return nil, err
	}
	return decodeContract(loaded{document: document}, name)
}
