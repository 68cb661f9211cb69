package render

import "github.com/validator/validator/reports"

// renderJSON gives the bytes of the stored report, so that both have one digest.
func renderJSON(report *reports.Report, _ Options) ([]byte, error) {
	return reports.Encode(report)
}
