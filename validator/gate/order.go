package gate

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// An order is what a ticket says must be run.
type order struct {
	steps []step
	// all joins the outlines of the steps.
	all engine.Named
	// expected lists the expected artifacts, but for the contracts, workflow files and prose among them.
	expected []string
	// prose is what the ticket says besides, which nothing runs.
	prose []string
}

// A step is one contract or input of an order.
type step struct {
	name  string
	input bool
	engine.Named
}

// A namedFile says what a word of a ticket stands for.
type namedFile uint8

const (
	namesNothing namedFile = iota
	namesContract
	namesInput
)

// wordPattern finds a quoted name, which may have spaces, or a bare one.
var wordPattern = regexp.MustCompile("`[^`]+`|\"[^\"]+\"|[^\\s,;()<>\\[\\]`\"]+")

func (g *gate) orderOf(t *railyard.Ticket, terms *loadedTerms) order {
	var o order
	for clause := range strings.SplitSeq(t.ContractSource, ";") {
		if rest := g.addSteps(&o, strings.TrimSpace(clause), terms); strings.ContainsFunc(rest, isLetter) {
			o.prose = append(o.prose, rest)
		}
	}
	for _, reference := range t.ExpectedArtifacts {
		name := source.Name(g.files, strings.ReplaceAll(reference, `\`, "/"))
		switch {
		case name == t.ResultPath || name == t.Path || strings.HasSuffix(name, recordSuffix) || strings.HasSuffix(name, reportSuffix):
		case slices.ContainsFunc(o.steps, func(s step) bool { return s.name == name }):
		case strings.Contains(name, " ") && !strings.ContainsAny(name, "./#") && !exists(g.view, name) && !exists(g.base, name):
			o.prose = append(o.prose, reference)
		default:
			o.expected = append(o.expected, name)
		}
	}
	return o
}

func isLetter(r rune) bool { return r > '9' && !strings.ContainsRune(":;<=>?@[\\]^_`{|}~", r) }

// addSteps adds the files that a clause names, and returns the prose around them.
func (g *gate) addSteps(o *order, clause string, terms *loadedTerms) string {
	add := func(word string) bool {
		name := g.files.Name(strings.ReplaceAll(strings.TrimRight(strings.Trim(word, "`\"'*"), ".:!?'*"), `\`, "/"))
		kind := g.kindOf(name)
		if kind == namesNothing || slices.ContainsFunc(o.steps, func(s step) bool { return s.name == name }) {
			return kind != namesNothing
		}
		s := step{name: name, input: kind == namesInput}
		if s.input {
			s.Named = terms.Input(name)
		} else {
			s.Named = terms.Contract(name)
		}
		o.steps = append(o.steps, s)
		o.all = engine.Named{
			Source: slices.Concat(o.all.Source, s.Source), Derived: slices.Concat(o.all.Derived, s.Derived),
			Lookups: slices.Concat(o.all.Lookups, s.Lookups), Files: slices.Concat(o.all.Files, s.Files),
			NeedsSource: o.all.NeedsSource || s.NeedsSource, NeedsDerived: o.all.NeedsDerived || s.NeedsDerived,
		}
		return true
	}
	if strings.Contains(clause, " ") && (exists(g.base, clause) || exists(g.view, clause)) && add(clause) {
		return ""
	}
	var take func(word string) string
	take = func(word string) string {
		inner := strings.Trim(word, "`\"")
		if inner != word && strings.Contains(inner, " ") && !exists(g.base, inner) && !exists(g.view, inner) {
			return wordPattern.ReplaceAllStringFunc(inner, take) // a quoted command, say
		}
		if add(word) {
			return ""
		}
		return word
	}
	rest := strings.Fields(wordPattern.ReplaceAllStringFunc(clause, take))
	for len(rest) > 0 && slices.Contains([]string{"and", "plus", "+", "&", ",", "()"}, rest[len(rest)-1]) {
		rest = rest[:len(rest)-1]
	}
	return strings.Join(rest, " ")
}

// contractKeys tell a contract from a data file that a ticket merely mentions.
var contractKeys = []string{
	"contract_id",
	"field_mappings",
	"rules",
	"schema",
	"json_schema",
	"record_key",
	"keyless",
	"assertions",
	"sets",
	"claims",
}

// kindOf goes by the base's copy of a file, so that the change cannot demote a contract
// to prose. A file that is missing or broken counts as a contract, and so blocks.
func (g *gate) kindOf(name string) namedFile {
	extension := strings.ToLower(path.Ext(name))
	switch {
	case strings.HasPrefix(name, contracts.BuiltinPrefix), extension == ".cue":
		return namesContract
	case !slices.Contains([]string{".json", ".yaml", ".yml"}, extension):
		return namesNothing
	}
	kind, known := g.named[name]
	if !known {
		files := g.view
		if exists(g.base, name) {
			files = g.base
		}
		kind = g.peek(files, name)
		g.named[name] = kind
	}
	return kind
}

func (g *gate) peek(files fs.FS, name string) namedFile {
	document, err := g.document(tree.New(files, g.Engine.Limits), name, reports.RoleContract, "")
	has := func(key string) bool { return document.Value.Field(key).Kind() != data.Absent }
	switch {
	case has("artifacts"):
		return namesInput
	case err != nil || slices.ContainsFunc(contractKeys, has):
		return namesContract
	default:
		return namesNothing
	}
}

// sources returns what the order is known to take its truth from.
func (o order) sources() []string { return slices.Concat(o.all.Source, o.all.Lookups) }

// outputs returns what the work may have to produce: all that the order names or expects, but for its sources.
func (o order) outputs() []string {
	return slices.Concat(o.all.Derived, o.all.Files, o.unplaced(o.sources()))
}

// unplaced returns the expected artifacts that none of locations accounts for.
func (o order) unplaced(locations []string) []string {
	return slices.DeleteFunc(slices.Clone(o.expected), func(name string) bool {
		return slices.ContainsFunc(locations, func(location string) bool { return sameArtifact(location, name) })
	})
}

// sameArtifact reports whether a location takes in a name. A file stands for its sheets and tables.
func sameArtifact(location, name string) bool {
	file := source.ParseLocation(location).File
	other := source.ParseLocation(name).File
	return covers(location, name) || file == name || other == location
}
