package ticket

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// A Criterion is one thing that must hold for work to be done.
type Criterion struct {
	// Text leaves out the box, so that ticking it changes only Ticked.
	Text        string
	At          reports.Position
	Box, Ticked bool
	// Bindings name what checks it. With none, it is prose.
	Bindings []Binding
}

// A BindingKind says what sort of thing checks a criterion.
type BindingKind string

// The kinds of binding.
const (
	TestBinding     BindingKind = "test"
	CommandBinding  BindingKind = "command"
	ContractBinding BindingKind = "contract"
)

// A Binding is a code span such as `test: TestNegativeSize`. Its name is only ever looked up, and never run.
type Binding struct {
	Kind BindingKind
	Name string
}

func (b Binding) String() string { return string(b.Kind) + ": " + b.Name }

// NewCriterion returns the criterion that a list item states.
func NewCriterion(text string, at reports.Position, box, ticked bool) Criterion {
	c := Criterion{Text: strings.Join(strings.Fields(text), " "), At: at, Box: box, Ticked: ticked}
	for word, name := range labelledSpans(c.Text) {
		if kind := BindingKind(word); kind == TestBinding || kind == CommandBinding || kind == ContractBinding {
			c.Bindings = append(c.Bindings, Binding{kind, name})
		}
	}
	return c
}

var (
	// codeSpan matches a span between double or single backticks.
	codeSpan = lazyregexp.New("``(.+?)``|`([^`]+)`")
	// label matches a word and a colon. Text must stand apart from the colon, since test:unit is a script's name.
	label = lazyregexp.New(`^ ?([A-Za-z]+) ?:( .*)?$`)
)

// labelledSpans yields the label, in lower case, and the rest of each code span that has the form `label: rest`.
func labelledSpans(text string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, span := range codeSpan().FindAllStringSubmatch(text, -1) {
			match := label().FindStringSubmatch(span[1] + span[2])
			if match != nil && !yield(strings.ToLower(match[1]), strings.TrimSpace(match[2])) {
				return
			}
		}
	}
}

// nearMisses gives the kind of binding that a label was probably meant to be.
//
//nolint:misspell // These are the typing mistakes that it knows.
var nearMisses = map[string]BindingKind{
	"tests": TestBinding, "tset": TestBinding, "tes": TestBinding, "testcase": TestBinding,
	"commands": CommandBinding, "cmd": CommandBinding, "comand": CommandBinding, "commmand": CommandBinding,
	"contracts": ContractBinding, "contarct": ContractBinding, "contrat": ContractBinding,
}

// unspaced matches a binding that lacks the space after its colon, and whose name cannot be that of a script.
var unspaced = lazyregexp.New("`(test):((?:Test|test_)[^` ]*)`|`(command|contract):([^` ]+)`")

// Misspelt returns the bindings that the criterion's author seems to have meant, and that bind nothing as written.
func (c Criterion) Misspelt() []Binding {
	var meant []Binding
	for word, name := range labelledSpans(c.Text) {
		if kind, ok := nearMisses[word]; ok && len(c.Bindings) == 0 && !strings.HasPrefix(name, `"`) {
			meant = append(meant, Binding{kind, name})
		}
	}
	for _, match := range unspaced().FindAllStringSubmatch(c.Text, -1) {
		meant = append(meant, Binding{BindingKind(match[1] + match[3]), match[2] + match[4]})
	}
	return meant
}

// Fault says why a binding cannot work under a policy, or returns nil. Whether a contract loads is for the
// engine to say.
func (b Binding) Fault(policy contracts.Policy) *reports.Problem {
	problem := func(format string, args ...any) *reports.Problem {
		return reports.Problemf(reports.Position{}, format, args...)
	}
	_, known := policy.Commands[b.Name]
	switch {
	case b.Name == "":
		return problem("`%s:` names nothing", b.Kind).WithHint("write the name after the colon, inside the backticks")
	case b.Kind == CommandBinding && !known:
		hint := "name one of policy: commands in " + contracts.ProjectFile + "; no text of a ticket is ever run"
		if closest := suggest.Closest(b.Name, slices.Collect(maps.Keys(policy.Commands))); closest != "" {
			hint = "did you mean `command: " + closest + "`?"
		}
		return problem("the policy has no command %q", b.Name).WithHint(hint)
	case b.Kind == TestBinding && !policy.ReadsTests():
		return problem("no command of the policy reports its tests, so %s cannot be found", b.Name).
			WithHint(`give the test command in ` + contracts.ProjectFile + ` a tests field, such as tests: "stdout"`)
	default:
		return nil
	}
}

var unticker = strings.NewReplacer("[x]", "[ ]", "[X]", "[ ]")

// WithoutTicks returns text without what ticking a box or wrapping a line would change.
func WithoutTicks(text string) string {
	return strings.Join(strings.Fields(unticker.Replace(text)), " ")
}

// CriteriaOf returns a criterion for each list item of a section of a Markdown document.
func CriteriaOf(section data.Value, path string) []Criterion {
	boxes := map[reports.Position]data.Value{}
	for _, box := range section.Field("checkboxes").Items() {
		boxes[box.Position(path)] = box
	}
	var criteria []Criterion
	for _, item := range section.Field("items").Items() {
		at := item.Position(path)
		if box, ok := boxes[at]; ok {
			criteria = append(
				criteria,
				NewCriterion(box.Field("text").Text(), at, true, box.Field("checked").Text() == "true"),
			)
		} else {
			criteria = append(criteria, NewCriterion(item.Text(), at, false, false))
		}
	}
	return criteria
}

// AnyBound reports whether anything checks any of some criteria.
func AnyBound(criteria []Criterion) bool {
	return slices.ContainsFunc(criteria, func(c Criterion) bool { return len(c.Bindings) > 0 })
}

// Entry returns the criterion as a report lists it. ticketID is "" for a box of a checklist.
func (c Criterion) Entry(ticketID string, status reports.Standing, detail string) reports.Criterion {
	return reports.Criterion{
		Ticket: ticketID, Path: c.At.Path, Line: c.At.Line, Text: c.Text, Status: status, Detail: detail,
	}
}

// Lacking returns those of some criteria whose text none of the others has.
func Lacking(some, others []Criterion) []Criterion {
	return slices.DeleteFunc(slices.Clone(some), func(c Criterion) bool { return c.IsAmong(others) })
}

// IsAmong reports whether one of some criteria has the same text.
func (c Criterion) IsAmong(criteria []Criterion) bool {
	return slices.ContainsFunc(criteria, func(other Criterion) bool { return other.Text == c.Text })
}

// listBox matches the start of a list item that has a box.
var listBox = lazyregexp.New(`(?m)^([ \t>]*(?:[-+*]|\d+[.)])[ \t]+)\[[ xX~-]\]`)

// DiffersOnlyInTicks reports whether two Markdown texts are the same but for the marks in their boxes.
func DiffersOnlyInTicks(a, b string) bool {
	plain := func(text string) string {
		return listBox().ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), "$1[ ]")
	}
	return plain(a) == plain(b)
}
