// Package evidence examines records and their reports, and runs the reports again. The gate, verify and ready
// all believe evidence only as far as this package bears it out.
package evidence

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/validator/validator/internal/shell"
	"github.com/validator/validator/reports"
)

// Folder is where a project keeps its evidence.
const Folder = "evidence/"

const (
	recordSuffix  = ".validator-record.json"
	reportSuffix  = ".validator-report.json"
	receiptSuffix = ".receipt.json"
)

// RecordPath returns the usual place of a ticket's record.
func RecordPath(ticketID string) string { return Folder + ticketID + recordSuffix }

// ReportPath returns the usual place of a ticket's report.
func ReportPath(ticketID string) string { return Folder + ticketID + reportSuffix }

// IsOwnFile reports whether a file is named as the records, reports and receipts are that we write.
func IsOwnFile(name string) bool {
	return slices.ContainsFunc([]string{recordSuffix, reportSuffix, receiptSuffix}, func(suffix string) bool {
		return strings.HasSuffix(name, suffix)
	})
}

// IsFile reports whether a file is evidence, and so no part of the work. Only kinds of file that hold no code count.
func IsFile(name string) bool {
	withoutCode := []string{".json", ".xml", ".log", ".txt", ".md", ".html", ".png"}
	return strings.HasPrefix(name, Folder) && slices.Contains(withoutCode, path.Ext(name))
}

// ApprovalHint is the way forward from whatever needs approval.
const ApprovalHint = "have an approver review the change (on your own machine: --approved-by NAME)"

// RemakeCommand returns, in backticks, the command that writes a ticket's evidence.
func RemakeCommand(ticketID string) string {
	return "`validator gate --ticket " + shell.Quote(ticketID) + " --run`"
}

// A File is evidence to be written, at a path from the project root.
type File struct {
	Path    string
	Role    reports.Role
	Content []byte
}

// Write returns a ticket's report and the record that points at it.
func Write(ticketID string, report *reports.Report, recordPath, producer string, now time.Time) ([]File, error) {
	content, err := reports.Encode(report)
	if err != nil {
		return nil, err
	}
	reportPath := ReportPath(ticketID)
	record, err := reports.Encode(
		reports.NewRecord(ticketID, cmp.Or(producer, "validator-gate"), reportPath, content, now),
	)
	return []File{{reportPath, reports.RoleReport, content}, {recordPath, reports.RoleRecord, record}}, err
}

func at(path string) reports.Position { return reports.Position{Path: path} }
