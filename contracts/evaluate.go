package contracts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/build"
	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/token"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts/crossing"
	"github.com/validator/validator/reports"
)

// A builder is a function of package crossing.
type builder func(*cue.Context, *build.Instance) cue.Value

func (l *Loader) evaluate(buildValue builder, instance *build.Instance, name string) (cue.Value, error) {
	var value cue.Value
	err := l.Guard.Do(reports.Position{Path: name}, func() error {
		value = buildValue(l.cue(), instance)
		err := cmp.Or(Problems(value.Validate(), name), undefinedDefinition(instance))
		return withSpelling(err, instance)
	})
	if err != nil {
		return cue.Value{}, err
	}
	return value, nil
}

// loadCUE takes the schema from the user's own value: unifying it with
// #Contract would close it, and its required fields are not concrete.
func (l *Loader) loadCUE(name string, content []byte) (loaded, error) {
	instance := l.importer().NewInstance("", nil)
	if err := l.addFile(instance, name, content); err != nil {
		return loaded{}, err
	}
	value, err := l.evaluate(crossing.BuildContract, instance, name)
	if err != nil {
		return loaded{}, err
	}
	file := loaded{whole: value}
	err = l.Guard.Do(reports.Position{Path: name}, func() (err error) {
		if err := inlineChecks(value); err != nil {
			return err
		}
		file.schema = value.LookupPath(cue.MakePath(cue.Str("schema")))
		if value.LookupPath(field("given")).Exists() {
			file.open = value
			file.document, err = outline(value, name)
			return err
		}
		file.document, err = Plain(value, name, "schema")
		return err
	})
	if err != nil {
		return loaded{}, err
	}
	return file, nil
}

// Plain returns concrete CUE as data, placed in the file at path, without the named top-level fields.
func Plain(value cue.Value, path string, without ...string) (data.Value, error) {
	return plain(value, reports.Position{Path: path, Line: 1, Column: 1}, without)
}

// plain gives a value that comes from another file the position of what encloses it.
func plain(value cue.Value, at reports.Position, without []string) (data.Value, error) {
	if own := position(value.Pos()); own.Path == at.Path && own.Line > 0 {
		at = own
	}
	value, _ = value.Default()
	var result data.Value
	var err error
	switch value.Kind() {
	case cue.NullKind:
		result = data.NewNull()
	case cue.BoolKind:
		truth, _ := value.Bool() // its kind is known
		result = data.NewBool(truth)
	case cue.StringKind:
		text, _ := value.String()
		result = data.NewText(text)
	case cue.IntKind, cue.FloatKind:
		spelling, _ := value.MarshalJSON()
		result = data.Scalar(data.Number, string(spelling))
	case cue.ListKind:
		result, err = plainList(value, at)
	case cue.StructKind:
		result, err = plainStruct(value, at, without)
	default:
		if err = Problems(value.Err(), at.Path); err == nil {
			err = reports.Problemf(at, "%s has no concrete value", value.Path()).
				WithHint("give it one; constraints on the data go under schema")
		}
	}
	return result.At(at.Line, at.Column), err
}

func plainList(value cue.Value, at reports.Position) (data.Value, error) {
	iterator, err := value.List()
	if err != nil {
		return data.Value{}, Problems(err, at.Path)
	}
	var items []data.Value
	var problems []error
	for iterator.Next() {
		item, err := plain(iterator.Value(), at, nil)
		items = append(items, item)
		problems = append(problems, err)
	}
	return data.NewList(items...), errors.Join(problems...)
}

func plainStruct(value cue.Value, at reports.Position, without []string) (data.Value, error) {
	// Optional fields of an imported definition are no mistake; one written at the top of this file is.
	iterator, err := value.Fields(cue.Optional(true))
	if err != nil {
		return data.Value{}, Problems(err, at.Path)
	}
	var names []string
	var items []data.Value
	var problems []error
	for iterator.Next() {
		name := iterator.Selector().Unquoted()
		written := position(iterator.Value().Pos())
		marker := iterator.Selector().ConstraintType()
		isAtTopOfFile := without != nil && written.Path == at.Path
		switch {
		case marker == cue.RequiredConstraint, marker == cue.OptionalConstraint && isAtTopOfFile:
			const message = "%s is declared and has no value, so it would check nothing"
			hint := fmt.Sprintf("write %s: with no ? or !; constraints on the data go under schema", name)
			problems = append(problems, reports.Problemf(written, message, iterator.Selector()).WithHint(hint))
		case marker == cue.OptionalConstraint || slices.Contains(without, name):
		case name == "schema" && isTableSchema(iterator.Value()):
		default:
			item, err := plain(iterator.Value(), at, nil)
			names = append(names, name)
			items = append(items, item)
			problems = append(problems, err)
		}
	}
	return data.NewObject(names, items), errors.Join(problems...)
}

func position(at token.Pos) reports.Position {
	return reports.Position{Path: at.Filename(), Line: at.Line(), Column: at.Column()}
}

// Problems turns an error of CUE into reports.Problems. Each lies at its first position in the file at path, if
// it has one.
func Problems(err error, path string) error {
	if err == nil {
		return nil
	}
	var problems []error
	for _, each := range cueerrors.Errors(cueerrors.Sanitize(cueerrors.Promote(err, ""))) {
		at := reports.Position{Path: path}
		for _, candidate := range cueerrors.Positions(each) {
			if at.Line == 0 || at.Path != path && candidate.Filename() == path {
				at = position(candidate)
			}
		}
		message, _, _ := strings.Cut(cueerrors.String(each), "\n")
		problems = append(problems, reports.Problemf(at, "%s", message).WithHint(hintFor(message)))
	}
	return errors.Join(problems...)
}
