package stream

import (
	"slices"
	"strings"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// ChoosePart finds a sheet or table among names, in any letter case. With no name given, there must be only one.
func ChoosePart(part string, kind reports.Plain, names []string) (int, error) {
	at := slices.Index(names, part)
	if at < 0 {
		at = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, part) })
	}
	var wholeFile reports.Position
	switch {
	case at >= 0:
		return at, nil
	case len(names) == 0:
		return 0, reports.Problemf(wholeFile, "the file has no %ss", kind).
			WithHint("check that the step which writes it has run")
	case part != "":
		return 0, reports.Problemf(wholeFile, "there is no %s %q", kind, reports.Plain(part)).
			WithHint(suggest.Hint(part, names))
	case len(names) > 1:
		listed := reports.Plain(strings.Join(names, ", "))
		return 0, reports.Problemf(wholeFile, "the file has %d %ss: %s", len(names), kind, listed).
			WithHint("name one after the path, as in #" + names[0])
	}
	return 0, nil
}
