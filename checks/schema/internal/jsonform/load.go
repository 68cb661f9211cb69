// Package jsonform compiles a JSON Schema to native predicates. Package
// jsonschema reads the schema, and judges by the keywords that have no native form.
package jsonform

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/pattern"
	"github.com/validator/validator/reports"
)

// scheme marks the addresses of local files, which no schema spells out.
const scheme = "local"

// folder stands for the root schema's. It lies deep, because an address drops each .. that would leave its root.
var folder = strings.Repeat("/_", 32)

// References says where the files are that a schema refers to.
type References struct {
	// Load reads a file of the project. Its error is fs.ErrNotExist if there is none.
	Load func(path string) (data.Value, error)
	// Mapped gives the local file or folder that stands for an address, or for all that start with it.
	Mapped map[string]string
}

// files holds the documents of a schema. It is the only thing that the library is let read.
type files struct {
	References
	root      checks.Document
	documents map[string]checks.Document // by the address that they were loaded at
	// homes are the addresses of the files loaded so far. What is beside an address is beside its file.
	homes    []home
	patterns map[string]*pattern.Pattern
	sources  map[string]source
}

type home struct {
	address *url.URL
	path    string
}

// A source is the part of a document that a subschema is written in.
type source struct {
	document checks.Document
	value    data.Value
}

func newFiles(root checks.Document, references References) *files {
	return &files{
		References: references,
		root:       root,
		documents:  map[string]checks.Document{},
		patterns:   map[string]*pattern.Pattern{},
		sources:    map[string]source{},
	}
}

func (f *files) parse() (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(loader{f})
	compiler.UseRegexpEngine(f.compilePattern)
	compiler.AssertFormat()
	registerFormats(compiler)
	address := &url.URL{Scheme: scheme, Host: scheme, Path: path.Join(folder, path.Base(f.root.Path))}
	f.add(address, f.root)
	if err := compiler.AddResource(address.String(), generic(f.root.Value)); err != nil {
		return nil, f.explain(err)
	}
	schema, err := compiler.Compile(address.String())
	f.patterns = nil // the library goes on to compile the texts of format: "regex", from many goroutines
	if err != nil {
		return nil, f.explain(err)
	}
	return schema, nil
}

// compilePattern compiles each pattern once, though the library asks when it checks a schema and when it uses it.
func (f *files) compilePattern(text string) (jsonschema.Regexp, error) {
	if known := f.patterns[text]; known != nil {
		return libraryPattern{known}, nil
	}
	compiled, err := pattern.ECMAScript(text)
	if err != nil {
		return nil, err
	}
	if f.patterns != nil {
		f.patterns[text] = compiled
	}
	return libraryPattern{compiled}, nil
}

func (f *files) add(address *url.URL, document checks.Document) {
	f.documents[address.String()] = document
	f.homes = append(f.homes, home{address, document.Path})
	for _, key := range []string{"$id", "id"} {
		if written := document.Value.Field(key).Text(); written != "" {
			if id, err := address.Parse(written); err == nil {
				f.homes = append(f.homes, home{id, document.Path})
			}
		}
	}
}

// A loader gives the library the files that a schema refers to.
type loader struct{ *files }

func (l loader) Load(address string) (any, error) {
	target, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	candidates := l.candidates(target)
	for _, name := range candidates {
		value, err := l.References.Load(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, reports.InFile(name, err)
		}
		l.add(target, checks.Document{Path: name, Value: value})
		return generic(value), nil
	}
	// A file beside the schema may say that this is its address, on whatever site.
	name := path.Join(path.Dir(l.root.Path), path.Base(target.Path))
	if _, isMapped := l.mapped(target); !isMapped && path.Ext(name) != "" {
		value, err := l.References.Load(name)
		id := cmp.Or(value.Field("$id").Text(), value.Field("id").Text())
		if err == nil && strings.TrimSuffix(id, "#") == address {
			l.add(target, checks.Document{Path: name, Value: value})
			return generic(value), nil
		}
	}
	return nil, l.errNotFound(target, candidates)
}

// candidates lists the files that an address may stand for, the likeliest first.
func (f *files) candidates(target *url.URL) []string {
	var names []string
	if mapped, ok := f.mapped(target); ok {
		names = append(names, mapped)
	} else {
		for _, known := range slices.Backward(f.homes) {
			if name, ok := known.beside(target); ok && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if target.Scheme == scheme {
		return names
	}
	// A server often leaves the extension out of a schema's address.
	for _, name := range slices.Clone(names) {
		if !slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(name)) {
			names = append(names, name+".json")
		}
	}
	return names
}

// mapped returns the file for an address by the longest prefix that is mapped.
func (f *files) mapped(target *url.URL) (name string, ok bool) {
	prefixes := slices.Sorted(maps.Keys(f.Mapped))
	for _, prefix := range slices.Backward(prefixes) {
		rest, found := strings.CutPrefix(target.String(), strings.TrimRight(prefix, "/#"))
		if !found || rest != "" && rest[0] != '/' {
			continue
		}
		if plain, err := url.PathUnescape(rest); err == nil {
			return path.Join(f.Mapped[prefix], path.Clean("/"+plain)), true
		}
	}
	return "", false
}

// beside returns the file that lies as far from this one as the target does from its address.
func (h home) beside(target *url.URL) (name string, ok bool) {
	sameSite := target.Scheme == h.address.Scheme && target.Host == h.address.Host
	if !sameSite || target.Opaque != "" || target.RawQuery != "" {
		return "", false
	}
	if target.Scheme == scheme && !strings.HasPrefix(target.Path, "/_/") {
		return "", false // it was written from a root, as in /a.json
	}
	from, _ := path.Split("/" + h.address.Path)
	relative, err := filepath.Rel(from, "/"+target.Path)
	return path.Join(path.Dir(h.path), filepath.ToSlash(relative)), err == nil
}

// at returns where a keyword of a schema stands.
func (f *files) at(schema *jsonschema.Schema, keyword string) reports.Position {
	written := f.sourceOf(schema)
	if inner := written.value.Field(keyword); inner.Kind() != data.Absent {
		return written.document.At(inner)
	}
	return written.document.At(written.value)
}

// sourceOf is sourceAt for a schema that is being compiled, and remembers the answer.
func (f *files) sourceOf(schema *jsonschema.Schema) source {
	written, known := f.sources[schema.Location]
	if !known {
		written = f.sourceAt(schema.Location)
		f.sources[schema.Location] = written
	}
	return written
}

// sourceAt returns what is written at a location of the library's. The value is absent in a draft's own schema.
func (f *files) sourceAt(location string) source {
	address, pointer, _ := strings.Cut(location, "#")
	document, ok := f.documents[address]
	if !ok {
		return source{document: f.root}
	}
	tokens := strings.Split(pointer, "/")[1:]
	for i, token := range tokens {
		if plain, err := url.PathUnescape(token); err == nil {
			token = plain
		}
		tokens[i] = pointerEscapes.Replace(token)
	}
	_, value := follow(document.Value, tokens)
	return source{document, value}
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// follow goes down the names and indexes of a JSON Pointer.
func follow(v data.Value, tokens []string) (data.Path, data.Value) {
	var at data.Path
	for _, token := range tokens {
		step := data.Step{Name: token, Index: data.Named}
		if v.Kind() == data.List {
			if index, err := strconv.Atoi(token); err == nil {
				step = data.Step{Index: index}
			}
		}
		at = append(at, step)
		v = data.Path{step}.Get(v)
	}
	return at, v
}
