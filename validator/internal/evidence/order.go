package evidence

import (
	"slices"
	"strings"
	"unicode"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/internal/ticket"
)

// An Order is what a ticket says must be run. It always comes from the ticket, never from a report.
type Order struct {
	steps []step
	// named joins what the steps name.
	named engine.Named
	// expected lists the expected artifacts, but for the contracts, workflow files and prose among them.
	expected []string
	// Prose is what the ticket says besides, which nothing runs.
	Prose []string
}

// A step is one contract or input of an order.
type step struct {
	name    string
	request reports.Request
	engine.Named
}

// Runs reports whether the ticket names anything that can be run.
func (o Order) Runs() bool { return len(o.steps) > 0 }

// Sources returns what the order is known to take its truth from.
func (o Order) Sources() []string { return slices.Concat(o.named.Source, o.named.Lookups) }

// Derived returns what the order's contracts call derived data.
func (o Order) Derived() []string { return o.named.Derived }

// Outputs returns what the work may have to produce: all that the order names or expects, but for its sources.
func (o Order) Outputs() []string {
	return slices.Concat(o.named.Derived, o.named.Files, o.expectedBesides(o.Sources()))
}

// expectedBesides returns the expected artifacts that none of some locations accounts for.
func (o Order) expectedBesides(locations []string) []string {
	return slices.DeleteFunc(slices.Clone(o.expected), func(name string) bool { return isAmong(name, locations) })
}

// isAmong reports whether one of some locations takes in an artifact. A file stands for its sheets and tables.
func isAmong(artifact string, locations []string) bool {
	return slices.ContainsFunc(locations, func(location string) bool {
		return glob.Covers(location, artifact) || fileOf(location) == artifact || fileOf(artifact) == location
	})
}

// fileOf returns the file of a location, or "" for a database that is not in one.
func fileOf(location string) string { return source.ParseLocation(location).File }

func (o Order) hasStep(name string) bool {
	return slices.ContainsFunc(o.steps, func(s step) bool { return s.name == name })
}

// OrderOf reads what a ticket says must be run. The contracts and inputs that it names become terms.
func (c *Catalog) OrderOf(t *ticket.Ticket) Order {
	var order Order
	for clause := range strings.SplitSeq(t.ContractSource, ";") {
		if prose := c.addSteps(&order, strings.TrimSpace(clause)); strings.ContainsFunc(prose, unicode.IsLetter) {
			order.Prose = append(order.Prose, prose)
		}
	}
	for _, written := range t.ExpectedArtifacts {
		name := source.Name(c.files, withSlashes(written))
		isOwn := name == t.ResultPath || name == t.Path || strings.HasSuffix(name, recordSuffix) ||
			strings.HasSuffix(name, reportSuffix)
		isProse := strings.Contains(name, " ") && !strings.ContainsAny(name, "./#") && !c.has(name)
		switch {
		case isOwn || order.hasStep(name):
		case isProse:
			order.Prose = append(order.Prose, written)
		default:
			order.expected = append(order.expected, name)
		}
	}
	return order
}

func withSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// word matches a quoted name, which may have spaces, or a bare one.
var word = lazyregexp.New("`[^`]+`|\"[^\"]+\"|[^\\s,;()<>\\[\\]`\"]+")

// joiners are the words that are left over at the end of a clause once its files are taken out.
var joiners = []string{"and", "plus", "+", "&", ",", "()"}

// addSteps adds the contracts and inputs that a clause names, and returns the prose around them.
func (c *Catalog) addSteps(order *Order, clause string) string {
	if strings.Contains(clause, " ") && c.has(clause) && c.addStep(order, clause) {
		return "" // the whole clause is one name
	}
	rest := strings.Fields(c.takeSteps(order, clause))
	for len(rest) > 0 && slices.Contains(joiners, rest[len(rest)-1]) {
		rest = rest[:len(rest)-1]
	}
	return strings.Join(rest, " ")
}

// takeSteps returns text without the words that it has added as steps.
func (c *Catalog) takeSteps(order *Order, text string) string {
	return word().ReplaceAllStringFunc(text, func(found string) string {
		inner := strings.Trim(found, "`\"")
		if inner != found && strings.Contains(inner, " ") && !c.has(inner) {
			return c.takeSteps(order, inner) // a quoted command, say
		}
		if c.addStep(order, found) {
			return ""
		}
		return found
	})
}

// addStep reports whether a word names a contract or an input, and adds that once.
func (c *Catalog) addStep(order *Order, written string) bool {
	bare := strings.TrimRight(strings.Trim(written, "`\"'*"), ".:!?'*")
	name := c.files.Name(withSlashes(bare))
	if c.kindOf(name) == contracts.OtherFile {
		return false
	}
	if !order.hasStep(name) {
		s := c.stepFor(name)
		if s.request.Input != "" { // an input names all of its artifacts, and can be given no more
			s.NeedsSource, s.NeedsDerived = false, false
		}
		order.steps = append(order.steps, s)
		order.named.Add(s.Named)
	}
	return true
}
