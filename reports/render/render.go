// Package render writes a finished report for people and for other tools.
// In every format users' text stays text, also when it is printed to a CI log.
package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/validator/validator/reports"
)

// Options adjusts how a report is written.
type Options struct {
	// Color adds terminal colours to the text format.
	Color bool
	// Folder is the project root from the top of its repository, where the paths of SARIF start.
	Folder string
}

var formats = []struct {
	name   string
	render func(*reports.Report, Options) ([]byte, error)
}{
	{"text", renderText},
	{"json", renderJSON},
	{"markdown", renderMarkdown},
	{"sarif", renderSARIF},
	{"junit", renderJUnit},
	{"html", renderHTML},
	{"intoto", renderStatement},
}

// Formats lists the names that Write accepts, the default first.
func Formats() []string {
	var names []string
	for _, format := range formats {
		names = append(names, format.name)
	}
	return names
}

// Write writes report to w in one of Formats. Any other format is an error.
func Write(w io.Writer, format string, report *reports.Report, options Options) error {
	for _, known := range formats {
		if known.name != format {
			continue
		}
		content, err := known.render(report, options)
		if err != nil {
			return fmt.Errorf("render %s: %w", format, err)
		}
		_, err = w.Write(content)
		return err
	}
	return reports.Problemf(reports.Position{}, "unknown format %q", format).
		WithHint("use one of " + strings.Join(Formats(), ", "))
}
