package jsonform

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/form"
	"github.com/validator/validator/checks/schema/internal/pattern"
	"github.com/validator/validator/reports"
)

// A libraryPattern is a pattern as the library takes it.
type libraryPattern struct{ *pattern.Pattern }

// MatchString panics with pattern.ErrTooSlow, since the library has no way to be told of an error.
func (p libraryPattern) MatchString(text string) bool {
	matches, err := p.Match(text)
	if err != nil {
		panic(err)
	}
	return matches
}

// evaluator judges by the library. Its messages quote the data, so they are not used.
func (f *files) evaluator(schema *jsonschema.Schema) form.Evaluator {
	at := f.at(schema, "")
	return func(v data.Value, _ reports.Position) (verdicts []form.Verdict, err error) {
		defer func() {
			if cause := recover(); cause == pattern.ErrTooSlow { //nolint:errorlint // it is never wrapped
				err = form.SlowPattern(at)
			} else if cause != nil {
				panic(cause)
			}
		}()
		err = schema.Validate(generic(v))
		invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
		if !ok {
			return nil, err
		}
		causes := leaves(invalid)
		slices.SortStableFunc(causes, func(a, b *jsonschema.ValidationError) int {
			return cmp.Or(
				slices.Compare(a.InstanceLocation, b.InstanceLocation),
				strings.Compare(a.SchemaURL, b.SchemaURL),
			)
		})
		causes = slices.CompactFunc(causes, func(a, b *jsonschema.ValidationError) bool {
			return slices.Equal(a.InstanceLocation, b.InstanceLocation)
		})
		for _, cause := range causes {
			verdicts = append(verdicts, f.verdict(cause, v))
		}
		return verdicts, nil
	}
}

// verdict words a fault by the keyword that was broken.
func (f *files) verdict(cause *jsonschema.ValidationError, v data.Value) form.Verdict {
	written := f.sourceAt(cause.SchemaURL)
	keyword := path.Base(cause.SchemaURL)
	if within := cause.ErrorKind.KeywordPath(); len(within) > 0 {
		keyword = within[0]
		written.value = written.value.Field(keyword)
	}
	verdict := form.Verdict{Flaw: form.Flaw{At: written.document.At(written.value)}}
	verdict.Path, _ = follow(v, cause.InstanceLocation)
	switch {
	case keyword == "unevaluatedProperties":
		verdict.Message = form.UnwantedField
	case written.value.Kind() == data.Absent:
		verdict.Expected = "a value that meets " + keyword + " in " + cause.SchemaURL
	default:
		verdict.Expected = keyword + ": " + form.Show(written.value)
	}
	return verdict
}

func leaves(err *jsonschema.ValidationError) (found []*jsonschema.ValidationError) {
	for _, cause := range err.Causes {
		found = append(found, leaves(cause)...)
	}
	if found == nil {
		return append(found, err)
	}
	return found
}

// generic returns a value as the library takes it.
func generic(v data.Value) any {
	switch v.Kind() {
	case data.Null:
		return nil
	case data.Bool:
		return v.Text() == "true"
	case data.Number:
		return json.Number(v.Text())
	case data.List:
		items := make([]any, v.Len())
		for i, item := range v.Items() {
			items[i] = generic(item)
		}
		return items
	case data.Object:
		fields := make(map[string]any, v.Len())
		for i, name := range v.Names() {
			fields[name] = generic(v.Items()[i])
		}
		return fields
	}
	return v.Text()
}

// specific is the inverse of generic.
func specific(value any) data.Value {
	switch value := value.(type) {
	case bool:
		return data.NewBool(value)
	case json.Number:
		return data.Scalar(data.Number, string(value))
	case string:
		return data.NewText(value)
	case []any:
		return data.NewList(specifics(value)...)
	case map[string]any:
		object := data.NewObject(nil, nil)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			object = object.With(name, specific(value[name]))
		}
		return object
	}
	return data.NewNull()
}

func specifics(values []any) []data.Value {
	items := make([]data.Value, len(values))
	for i, value := range values {
		items[i] = specific(value)
	}
	return items
}
