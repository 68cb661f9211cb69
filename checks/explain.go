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
	for _, list := range []struct {
		label string
		names []string
	}{{"Another name for", followed}, {"Also named", c.Aliases}, {"Arguments:", c.Args}} {
		if len(list.names) > 0 && (c.Follows == nil || list.label != "Arguments:") {
			fmt.Fprintf(&text, "%s `%s`.\n\n", list.label, strings.Join(list.names, "`, `"))
		}
	}
	return text.String() + "To fix: " + c.Fix + ".\n"
}
