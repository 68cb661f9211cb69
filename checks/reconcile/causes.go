package reconcile

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// The causes that concern whole records.
const (
	causeMissing  = "missing from the derived data"
	causeOrphaned = "not in the source"
	causeRepeated = "repeated key"
	causeNoKey    = "no usable key"
)

type causeID struct {
	field *field // nil for whole records
	cause string
}

// A causeTally counts the differences of one field that have one explanation.
type causeTally struct {
	// shown holds the count and the examples.
	shown             reports.Cause
	remedy            remedy
	measured          bool
	smallest, largest data.Decimal
}

// blame counts a difference under its cause.
func (f *findings) blame(in *field, why *explanation) *causeTally {
	id := causeID{in, why.cause}
	tally := f.causes[id]
	if tally == nil {
		if f.causes == nil {
			f.causes = map[causeID]*causeTally{}
		}
		tally = &causeTally{shown: reports.Cause{Cause: why.cause, Unit: why.unit}, remedy: why.remedy}
		f.causes[id] = tally
	}
	tally.shown.Count++
	if why.measured {
		tally.measure(why.gap)
	}
	return tally
}

func (t *causeTally) measure(gap data.Decimal) {
	if !t.measured || gap.Cmp(t.smallest) < 0 {
		t.smallest = gap
	}
	t.largest = larger(t.largest, gap)
	t.measured = true
}

// causesOf adds up the causes that all goroutines found.
func (r *Run) causesOf(all []*findings) []reports.Cause {
	var causes []reports.Cause
	for _, found := range all {
		for id, tally := range found.causes {
			cause := tally.shown
			if id.field != nil {
				cause.Field = id.field.DerivedPath
				cause.Accept = r.acceptLine(id.field, tally)
			}
			if tally.measured {
				cause.Smallest = tally.smallest.String()
				cause.Largest = tally.largest.String()
			}
			causes = append(causes, cause)
		}
	}
	causes = reports.MergeCauses(causes)
	for i := range causes {
		// With one value known, a difference gives away the other. So does a tolerance that was made from it.
		if cause := &causes[i]; r.Private && cause.Largest != "" {
			cause.Private = new(*cause)
			cause.Smallest, cause.Largest, cause.Unit, cause.Accept = "", "", "", ""
		}
	}
	return causes
}

// A remedy is what a contract would have to say to allow a kind of difference. The zero remedy is none.
type remedy struct {
	// transform goes under compare, for both sides.
	transform string
	// tolerant asks for an absolute tolerance that covers the largest difference.
	tolerant bool
	// setting is a line about a whole side. It helps only a field that is copied.
	setting string
}

// acceptLine returns a line that can be added to the contract as it is. CUE joins it to the lines already there.
func (r *Run) acceptLine(f *field, tally *causeTally) string {
	compare := "compare: " + label(f.DerivedPath) + ": "
	var line string
	switch remedy := tally.remedy; {
	case f.Aggregate != "" && !remedy.tolerant:
		return "" // a transform would apply to each record, not to the aggregate
	case remedy.transform != "":
		line = compare + remedy.transform + ": true"
	case remedy.tolerant && !r.contract.Keyless:
		line = compare + "tolerance: absolute: " + roundedUp(tally.largest).String()
	case remedy.setting != "" && f.expected == f.raw:
		line = remedy.setting
	default:
		return ""
	}
	if r.contract.Table != "" {
		return "tables: " + label(r.contract.Table) + ": " + line
	}
	return line
}

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

// label spells a name as CUE takes it before a colon.
func label(name string) string {
	switch name {
	case "if", "for", "let", "in", "import", "package", "null", "true", "false":
		return strconv.Quote(name)
	}
	if identifier.MatchString(name) {
		return name
	}
	return strconv.Quote(name)
}

// roundedUp returns the least number of one significant digit that is not below a positive one.
func roundedUp(number data.Decimal) data.Decimal {
	whole, fraction, _ := strings.Cut(number.String(), ".")
	places := 1 - len(whole)
	if whole == "0" {
		places = 1 + len(fraction) - len(strings.TrimLeft(fraction, "0"))
	}
	if rounded, err := number.Round(places, data.Up); err == nil {
		return rounded
	}
	return number
}

// allowancesOf lists the fields that are compared loosely, with what their tolerance let pass.
func (r *Run) allowancesOf(all []*findings) []reports.Allowance {
	var allowances []reports.Allowance
	for number, f := range r.encoded {
		var absorbed fieldCounts
		for _, found := range all {
			if found.byField != nil {
				absorbed.absorbed += found.byField[number].absorbed
				absorbed.widest = larger(absorbed.widest, found.byField[number].widest)
			}
		}
		allowance := reports.Allowance{
			Field:      f.DerivedPath,
			Absorbed:   absorbed.absorbed,
			Transforms: f.derivedTransforms(),
		}
		if absorbed.absorbed > 0 && !f.redacted {
			allowance.Largest = absorbed.widest.String()
		}
		if len(allowance.Transforms) == 0 && f.ownTolerance() == nil && absorbed.absorbed == 0 {
			continue
		}
		if f.tolerance != nil {
			allowance.Tolerance = f.tolerance.String()
		}
		allowances = append(allowances, allowance)
	}
	return reports.MergeAllowances(allowances)
}
