// Package jsonform compiles a JSON Schema to native predicates. Package
// jsonschema reads the schema, and judges by the keywords that have no native form.
package jsonform

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// scheme marks the addresses of local files, which no schema spells out.
const scheme = "local"

// folder stands for the root schema's. It lies deep, because an address drops each .. that would leave its root.
var folder = strings.Repeat("/_", 32)

// files holds the documents of a schema by address.
type files struct {
	root      checks.Document
	load      func(path string) (data.Value, error)
	documents map[string]checks.Document
	last      checks.Document // the one loaded last
}

// parse is the only place where the library is let read anything.
func (f *files) parse() (schema *jsonschema.Schema, err error) {
	defer func() {
		if recover() != nil {
			err = reports.Problemf(f.root.At(f.root.Value), "this JSON Schema cannot be read").
				WithHint("check its patterns: they are RE2, which has no lookaround or back reference")
		}
	}()
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = f.open
	address := (&url.URL{Scheme: scheme, Host: scheme, Path: path.Join(folder, path.Base(f.root.Path))}).String()
	if err := compiler.AddResource(address, f.add(address, f.root)); err != nil {
		return nil, f.explain(err)
	}
	schema, err = compiler.Compile(address)
	if err != nil {
		return nil, f.explain(err)
	}
	return schema, nil
}

func (f *files) add(address string, document checks.Document) io.Reader {
	f.documents[address] = document
	for _, key := range []string{"$id", "id"} { // the library calls a document by its id
		base, _ := url.Parse(address) // it has been parsed before
		if id, err := base.Parse(document.Value.Field(key).Text()); err == nil {
			id.Fragment = ""
			f.documents[id.String()] = document
		}
	}
	return bytes.NewReader(document.Value.AppendJSON(nil))
}

func (f *files) open(address string) (io.ReadCloser, error) {
	target, err := url.Parse(address)
	if err != nil || target.Scheme != scheme || target.Host != scheme || !strings.HasPrefix(target.Path, "/_/") {
		return nil, reports.Problemf(
			f.root.At(f.root.Value),
			"the schema refers to %s, which is not a file of the project",
			strings.TrimPrefix(address, scheme+"://"+scheme),
		).
			WithHint(
				"nothing is downloaded: save that schema beside this one, and refer to it by a " +
					"relative path from a schema with no absolute $id",
			)
	}
	relative, _ := filepath.Rel(folder, target.Path) // both start at the root
	name := path.Join(path.Dir(f.root.Path), filepath.ToSlash(relative))
	value, err := f.load(name)
	if err != nil {
		return nil, loadError{reports.InFile(name, err)}
	}
	f.last = checks.Document{Path: name, Value: value}
	return io.NopCloser(f.add(address, f.last)), nil
}

// A loadError carries the caller's error through the library.
type loadError struct{ error }

func (f *files) explain(err error) error {
	if unread, ok := errors.AsType[loadError](err); ok {
		return unread.error
	}
	if problem, ok := errors.AsType[*reports.Problem](err); ok {
		return problem
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		// The library checks each file as it loads it, and lists faults in map order.
		first := slices.MinFunc(leaves(invalid), func(a, b *jsonschema.ValidationError) int {
			return cmp.Or(
				strings.Compare(a.InstanceLocation, b.InstanceLocation),
				strings.Compare(a.Message, b.Message),
			)
		})
		at, value := follow(f.last.Value, first.InstanceLocation)
		return reports.Problemf(f.last.At(value), "this is not a valid JSON Schema: %s: %s", at, first.Message).
			WithHint("correct it; $schema names the draft, which is 2020-12 by default, and patterns are RE2")
	}
	message := strings.NewReplacer(
		scheme+"://"+scheme+folder+"/",
		"",
		"jsonschema: ",
		"",
	).Replace(
		cmp.Or(errors.Unwrap(err), err).Error(),
	)
	return reports.Problemf(
		f.root.At(f.root.Value),
		"this JSON Schema cannot be used: %s",
		message,
	).WithHint(
		"check each $ref",
	)
}

// at returns where a keyword of a schema stands.
func (f *files) at(schema *jsonschema.Schema, keyword string) reports.Position {
	document, value := f.source(schema.Location)
	if inner := value.Field(keyword); inner.Kind() != data.Absent {
		value = inner
	}
	return document.At(value)
}

// source returns the value at an address, which is absent for a draft's own schema.
func (f *files) source(location string) (checks.Document, data.Value) {
	address, pointer, _ := strings.Cut(location, "#")
	document, ok := f.documents[address]
	if !ok {
		return f.root, data.Value{}
	}
	_, value := follow(document.Value, pointer)
	return document, value
}

// follow reads a JSON Pointer as the library spells it.
func follow(v data.Value, pointer string) (data.Path, data.Value) {
	var at data.Path
	for _, token := range strings.Split(pointer, "/")[1:] {
		if plain, err := url.PathUnescape(token); err == nil {
			token = plain
		}
		step := data.Step{Name: strings.NewReplacer("~1", "/", "~0", "~").Replace(token), Index: data.Named}
		if index, err := strconv.Atoi(token); err == nil && v.Kind() == data.List {
			step = data.Step{Index: index}
		}
		at, v = append(at, step), data.Path{step}.Get(v)
	}
	return at, v
}
