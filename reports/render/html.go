package render

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"github.com/validator/validator/reports"
)

var (
	//go:embed page/page.html
	pageSource string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// pageTemplate passes each text of the report through "text": html/template
// stops markup, but not line breaks or the controls that reorder text.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"text": visible, "number": number, "quantity": quantity, "andMore": andMore,
		"judgedTickets": judgedTickets,
		"heading":       heading, "headingTone": headingTone, "overview": overview,
		"headline": headline, "tone": toneOf, "subject": subject, "spoken": spoken[string],
		"terms": terms, "state": state, "sides": sides, "remarks": remarks,
		"noteworthy": noteworthy, "label": label, "findingTone": findingTone, "passes": passes,
		"fixes": fixes, "nextCommands": nextCommands, "notes": notes,
		"tableLines": tableLines, "overallRemarks": overallRemarks, "detailed": detailed, "causes": causeTableOf,
		"shareBars": shareBars, "fieldBars": fieldBars, "table": tableOf, "contrast": contrast,
	}).Parse(pageSource))
})

func renderHTML(report *reports.Report, _ Options) ([]byte, error) {
	var page bytes.Buffer
	err := pageTemplate().Execute(&page, struct {
		*reports.Report
		Policy string
		Style  template.CSS
		Script template.JS
	}{
		report,
		fmt.Sprintf(
			"default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'",
			hashSource(pageStyle),
			hashSource(pageScript),
		),
		template.CSS(pageStyle),
		template.JS(pageScript),
	})
	// A browser reads the same text, and a workflow log sees no command.
	return bytes.ReplaceAll(page.Bytes(), []byte("##["), []byte("##&#91;")), err
}

// hashSource allows one inline element in a content security policy.
func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// A bar is a share drawn in SVG, since the policy allows no style attribute.
type bar struct {
	share
	X, Width string
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.2f%%", 100*float64(part)/float64(max(whole, 1)))
}

// shareBars lays the shares end to end. One wrong record in a million still gets a visible sliver.
func shareBars(counts reports.Counts) []bar {
	const slivers = 80 // how many of the narrowest fit in the bar
	all := shares(counts)
	records := 0
	for _, share := range all {
		records += share.Count
	}
	edges := []int{0}
	for i, share := range all {
		width := 0
		if share.Count > 0 {
			width = max(share.Count, records/slivers)
		}
		edges = append(edges, edges[i]+width)
	}
	var bars []bar
	for i, share := range all {
		bars = append(
			bars,
			bar{share, percent(edges[i], edges[len(all)]), percent(edges[i+1]-edges[i], edges[len(all)])},
		)
	}
	return bars
}

// fieldBars measures each mismatched field against the worst.
func fieldBars(r reports.Reconciliation) []bar {
	var bars []bar
	fields := mismatchedFields(r)
	for _, field := range fields {
		bars = append(bars, bar{
			share: share{field.Field, field.Mismatches},
			Width: percent(field.Mismatches, fields[0].Mismatches),
		})
	}
	return bars
}

// pageCauses bounds the causes of one reconciliation on the page.
const pageCauses = 300

type causeTable struct {
	Rows []causeRow
	More int
}

func causeTableOf(r reports.Reconciliation) causeTable {
	shown, more := causeRows(r, pageCauses)
	return causeTable{shown, more}
}

type table struct {
	columns
	Rows []row
	More int
}

func tableOf(finding reports.Finding) table {
	shown, more := rows(finding, reports.Shown)
	return table{columnsOf(shown), shown, more}
}

// A marked text is cut around the part in which it differs from another.
type marked struct{ Before, Differs, After string }

// contrast cuts text around what it does not share with other at either end.
func contrast(text, other string) marked {
	a, b := strings.Split(text, ""), strings.Split(other, "")
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return marked{strings.Join(a[:start], ""), strings.Join(a[start:len(a)-end], ""), strings.Join(a[len(a)-end:], "")}
}
