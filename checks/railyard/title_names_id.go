package railyard

import (
	"regexp"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

var afterID = regexp.MustCompile(`^\s+-\s+\S`)

// TitleNamesID reports a title that does not start with its file's id.
var TitleNamesID = &checks.Check{
	ID:    "title_names_id",
	Title: "each title names its id",
	Doc: "The first `#` heading of a Markdown file reads `ID - words`, where ID is the value at `path` and the " +
		"dash is a plain hyphen. A file with no title fails. " + missingID,
	Fix:  "write the title as `# ID - what it is about`, with a plain hyphen",
	Args: []string{"path", "optional"},
	Run: eachID(func(p *checks.Pass, id checks.Found) {
		var title data.Value
		if p.Scope.Within != nil {
			title = p.Scope.Within.Value.Field("title")
		}
		if rest, ok := strings.CutPrefix(title.Text(), id.Value.Text()); !ok || !afterID.MatchString(rest) {
			p.Fail(reports.Violation{
				Position: id.At(title),
				Field:    "title",
				Expected: id.Value.Text() + " - …",
				Observed: title.String(),
			})
		}
	}),
}
