package jsonform

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// What follows words the reasons for which a schema does not load.

const draftHint = "$schema names the draft: 4, 6, 7, 2019-09 or, by default, 2020-12"

func (f *files) explain(err error) error {
	if unread, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return unread.Err
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if faults, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return errInvalid(f.sourceAt(invalid.URL), faults)
		}
	}
	if missing, ok := errors.AsType[*jsonschema.JSONPointerNotFoundError](err); ok {
		return f.errNoSuchPart(missing.URL)
	}
	if invalid, ok := errors.AsType[*jsonschema.InvalidRegexError](err); ok {
		written := f.sourceAt(invalid.URL)
		return errPattern(written.document.At(written.value), invalid.Err)
	}
	cause := strings.ReplaceAll(err.Error(), scheme+"://"+scheme+folder+"/", "")
	return reports.Problemf(f.root.At(f.root.Value), "this JSON Schema cannot be used: %s", cause).
		WithHint("correct it; " + draftHint)
}

// errInvalid reports the deepest way in which a schema breaks its draft's own.
func errInvalid(written source, faults *jsonschema.ValidationError) error {
	english := message.NewPrinter(language.English)
	fault := slices.MinFunc(leaves(faults), func(a, b *jsonschema.ValidationError) int {
		return cmp.Or(
			cmp.Compare(len(b.InstanceLocation), len(a.InstanceLocation)),
			slices.Compare(a.InstanceLocation, b.InstanceLocation),
			strings.Compare(b.ErrorKind.LocalizedString(english), a.ErrorKind.LocalizedString(english)),
		)
	})
	where, value := follow(written.value, fault.InstanceLocation)
	at := written.document.At(value)
	if format, ok := fault.ErrorKind.(*kind.Format); ok && format.Want == "regex" {
		return errPattern(at, format.Err)
	}
	cause := fault.ErrorKind.LocalizedString(english)
	if len(where) > 0 {
		cause = where.String() + ": " + cause
	}
	return reports.Problemf(at, "this is not a valid JSON Schema: %s", cause).WithHint("correct it; " + draftHint)
}

func errPattern(at reports.Position, cause error) error {
	words := strings.TrimPrefix(cause.Error(), "error parsing regexp: ")
	return reports.Problemf(at, "this pattern is not a regular expression: %s", words).
		WithHint("write it as JavaScript does")
}

// errNoSuchPart reports a $ref to a place that its file lacks.
func (f *files) errNoSuchPart(location string) error {
	address, pointer, _ := strings.Cut(location, "#")
	at, _ := f.referenceEndingIn("#" + pointer)
	parent := f.sourceAt(address + "#" + path.Dir(pointer))
	return reports.Problemf(at, "the $ref leads nowhere: %s has no #%s", parent.document.Path, pointer).
		WithHint(cmp.Or(suggest.Hint(path.Base(pointer), parent.value.Names()), "correct the $ref"))
}

// errNotFound reports an address for which none of the candidates is there.
func (f *files) errNotFound(target *url.URL, candidates []string) error {
	ending := path.Base(cmp.Or(target.Opaque, target.Path, target.Host))
	at, keyword := f.referenceEndingIn(ending)
	switch {
	case target.Scheme == scheme && candidates != nil:
		return reports.Problemf(at, "the schema refers to %s, which does not exist", candidates[0]).
			WithHint("a relative $ref starts at the folder of the schema that holds it")
	case target.Scheme == scheme:
		return reports.Problemf(at, "the schema refers to %s, which is not a file of the project", target.Path).
			WithHint("write the path from the folder of the schema that holds the $ref")
	case keyword == "$schema":
		return reports.Problemf(at, "%s is not a draft of JSON Schema that can be read", target).WithHint(draftHint)
	}
	problem := reports.Problemf(at, "the schema refers to %s, which is not a file of the project", target)
	if candidates != nil {
		problem.Message += ": there is no " + candidates[0]
	}
	prefix := strings.TrimSuffix(target.String(), ending)
	return problem.WithHint(fmt.Sprintf(
		"nothing is downloaded: save it in a folder, and write json_schema_refs: %q: \"FOLDER\" in the contract, "+
			"or --schema-ref %s=FOLDER", prefix, prefix))
}

// referenceEndingIn finds the $ref or $schema that an error of the library is about, since that gives no place.
func (f *files) referenceEndingIn(ending string) (at reports.Position, keyword string) {
	for _, address := range slices.Sorted(maps.Keys(f.documents)) {
		document := f.documents[address]
		if keyword, found := findReference(document.Value, ending); keyword != "" {
			return document.At(found), keyword
		}
	}
	return f.root.At(f.root.Value), ""
}

func findReference(v data.Value, ending string) (keyword string, found data.Value) {
	for _, keyword := range []string{"$ref", "$schema"} {
		written := v.Field(keyword).Text()
		address, _, _ := strings.Cut(written, "#")
		if written != "" && (strings.HasSuffix(written, ending) || strings.HasSuffix(address, ending)) {
			return keyword, v.Field(keyword)
		}
	}
	for _, item := range v.Items() {
		if keyword, found := findReference(item, ending); keyword != "" {
			return keyword, found
		}
	}
	return "", data.Value{}
}
