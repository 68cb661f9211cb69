package railyard

import (
	"strings"

	"github.com/validator/validator/checks"
)

// IDMatchesFileName reports a file that is not named after its id.
var IDMatchesFileName = &checks.Check{
	ID:    "id_matches_file_name",
	Title: "each file is named after its id",
	Doc: "The value at `path` equals the file's name without its extension, or without `.result.json`. Case matters. " +
		"With `suffix`, only files whose name ends that way are judged. " + missingID,
	Fix:  "correct the id, or rename the file",
	Args: []string{"path", "optional", "suffix"},
	Run: eachID(func(p *checks.Pass, id checks.Found) {
		if strings.HasSuffix(id.Path, p.Rule.Args.Field("suffix").Text()) && id.Value.Text() != stem(id.Path) {
			violation := id.Violation(stem(id.Path))
			violation.Message = "the file's name gives the id"
			p.Fail(violation)
		}
	}),
}
