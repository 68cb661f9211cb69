package checks

import (
	"fmt"
	"strings"
)

// Explanation returns the check's documentation as Markdown that also reads well as plain text.
func (c *Check) Explanation() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Requires that %s. Severity: %s.\n\n", c.Title, c.Rule().Severity)
	if c.Doc != "" {
		text.WriteString(c.Doc + "\n\n")
	}
	var followed []string
	for _, other := range c.Follows {
		followed = append(followed, other.ID)
	}
	writeNames := func(label string, names []string) {
		if len(names) > 0 {
			fmt.Fprintf(&text, "%s `%s`.\n\n", label, strings.Join(names, "`, `"))
		}
	}
	writeNames("Another name for", followed)
	writeNames("Also named", c.Aliases)
	if c.Follows == nil {
		writeNames("Arguments:", c.Args)
	}
	return text.String() + "To fix: " + c.Fix + ".\n"
}
