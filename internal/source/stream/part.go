package stream

import (
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// ChoosePart finds a sheet or table among names, in any letter case. With no name given, there must be only one.
func ChoosePart(part, kind string, names []string) (int, error) {
	at := slices.Index(names, part)
	if at < 0 {
		at = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, part) })
	}
	switch {
	case at >= 0:
		return at, nil
	case len(names) == 0:
		return 0, reports.Problemf(
			reports.Position{},
			"the file has no %ss",
			kind,
		).WithHint(
			"check that the step which writes it has run",
		)
	case part != "":
		return 0, reports.Problemf(
			reports.Position{},
			"there is no %s %q",
			kind,
			part,
		).WithHint(
			suggest.Hint(part, names),
		)
	case len(names) > 1:
		return 0, reports.Problemf(
			reports.Position{},
			"the file has %d %ss: %s",
			len(names),
			kind,
			strings.Join(names, ", "),
		).
			WithHint(
				fmt.Sprintf("name one after the path, as in #%s", names[0]),
			)
	}
	return 0, nil
}
