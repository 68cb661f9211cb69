package coverage

import (
	"encoding/xml"
	"io"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/validator/validator/reports"
)

// A cobertura is the part of a document that counts lines.
type cobertura struct {
	XMLName xml.Name
	Sources []string `xml:"sources>source"`
	// Clover's root has the same name, and a project in place of packages.
	Clover  *struct{} `xml:"project"`
	Classes []struct {
		File  string `xml:"filename,attr"`
		Lines []struct {
			Number string `xml:"number,attr"`
			Hits   string `xml:"hits,attr"`
		} `xml:"lines>line"`
	} `xml:"packages>package>classes>class"`
}

// readCobertura reads the XML that coverage.py, Istanbul and others write. A file may hold several classes.
func readCobertura(content io.Reader) (*listing, error) {
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = charset.NewReaderLabel
	var document cobertura
	if err := decoder.Decode(&document); err != nil {
		return nil, reports.Problemf(reports.Position{}, "the XML cannot be read: %v", err).
			WithHint("have the command write the whole file anew")
	}
	if document.XMLName.Local != "coverage" || document.Clover != nil {
		return nil, unknownFormat()
	}
	listed := &listing{}
	for _, source := range document.Sources {
		listed.roots = append(listed.roots, strings.ReplaceAll(strings.TrimSpace(source), `\`, "/"))
	}
	for _, class := range document.Classes {
		file := listed.file(strings.ReplaceAll(class.File, `\`, "/"))
		for _, line := range class.Lines {
			if !file.noteText(line.Number, line.Hits) {
				return nil, reports.Problemf(reports.Position{}, "a line of %s has no number or no hits", class.File).
					WithHint("have the command write the whole file anew")
			}
		}
	}
	return listed, nil
}
