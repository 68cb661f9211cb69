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
		"andMore":        andMore,
		"causes":         causeTableOf,
		"contrast":       contrast,
		"detailed":       detailed,
		"fieldBars":      fieldBars,
		"findingTone":    findingTone,
		"fixes":          fixes,
		"heading":        heading,
		"headingTone":    headingTone,
		"headline":       headline,
		"judgedTickets":  judgedTickets,
		"label":          label,
		"nextCommands":   nextCommands,
		"notes":          notes,
		"noteworthy":     noteworthy,
		"number":         number,
		"overallRemarks": overallRemarks,
		"overview":       overview,
		"passes":         passes,
		"quantity":       quantity,
		"remarks":        remarks,
		"shareBars":      shareBars,
		"sides":          sides,
		"spoken":         spoken[string],
		"state":          state,
		"subject":        subject,
		"table":          tableOf,
		"tableLines":     tableLines,
		"terms":          terms,
		"text":           visible,
		"tone":           toneOf,
	}).Parse(pageSource))
})

// pageData is what the template is given.
type pageData struct {
	*reports.Report
	// Policy is the content security policy: the page may use its own style and script, and nothing else.
	Policy string
	Style  template.CSS
	Script template.JS
}

func renderHTML(report *reports.Report, _ Options) ([]byte, error) {
	const policy = "default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'"
	var page bytes.Buffer
	err := pageTemplate().Execute(&page, pageData{
		Report: report,
		Policy: fmt.Sprintf(policy, hashSource(pageStyle), hashSource(pageScript)),
		Style:  template.CSS(pageStyle),
		Script: template.JS(pageScript),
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
	whole := edges[len(all)]
	var bars []bar
	for i, share := range all {
		bars = append(bars, bar{share: share, X: percent(edges[i], whole), Width: percent(edges[i+1]-edges[i], whole)})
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
	return table{columns: columnsOf(shown), Rows: shown, More: more}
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
	return marked{
		Before:  strings.Join(a[:start], ""),
		Differs: strings.Join(a[start:len(a)-end], ""),
		After:   strings.Join(a[len(a)-end:], ""),
	}
}
