package jsonform

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/form"
	"github.com/validator/validator/reports"
)

// evaluator judges by the library. Its messages quote the data, so they are not used.
func (f *files) evaluator(schema *jsonschema.Schema) form.Evaluator {
	return func(v data.Value, _ reports.Position) ([]form.Verdict, error) {
		err := schema.Validate(generic(v))
		invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
		if err == nil {
			return nil, nil
		} else if !ok {
			return nil, reports.Problemf(f.at(schema, ""), "this JSON Schema refers to itself without end")
		}
		causes := leaves(invalid)
		slices.SortFunc(causes, func(a, b *jsonschema.ValidationError) int {
			return cmp.Or(
				strings.Compare(a.InstanceLocation, b.InstanceLocation),
				strings.Compare(a.AbsoluteKeywordLocation, b.AbsoluteKeywordLocation),
			)
		})
		var verdicts []form.Verdict
		for _, cause := range slices.CompactFunc(causes, func(a, b *jsonschema.ValidationError) bool { return a.InstanceLocation == b.InstanceLocation }) {
			document, constraint := f.source(cause.AbsoluteKeywordLocation)
			keyword := path.Base(cause.AbsoluteKeywordLocation)
			verdict := form.Verdict{
				Flaw: form.Flaw{At: document.At(constraint), Expected: keyword + ": " + form.Show(constraint)},
			}
			verdict.Path, _ = follow(v, cause.InstanceLocation)
			if keyword == "unevaluatedProperties" {
				verdict.Expected, verdict.Message = "", form.UnwantedField
			}
			verdicts = append(verdicts, verdict)
		}
		return verdicts, nil
	}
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
