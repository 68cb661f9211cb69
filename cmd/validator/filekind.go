package main

import (
	"os"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/cmd/internal/difflist"
)

// A fileKind is a kind of file that validator writes, in the word that messages use for it.
type fileKind string

const (
	reportFile   fileKind = "report"
	recordFile   fileKind = "record"
	receiptFile  fileKind = "receipt"
	draftFile    fileKind = "draft" // it replaces nothing, since its author edits it
	mismatchList fileKind = "list of mismatches"
)

// outputKindOf returns what a command writes to --output.
func outputKindOf(command string) fileKind {
	switch command {
	case "record":
		return recordFile
	case "init":
		return draftFile
	case "run":
		return receiptFile
	default:
		return reportFile
	}
}

// matches reports whether the file at a path is of this kind. Railyard's own reports and records count too,
// since validator takes the place of the scripts that wrote them.
func (k fileKind) matches(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	if k == mismatchList {
		return difflist.IsList(file)
	}
	var marks struct {
		Role          string `json:"validator_role"`
		Verdict       string `json:"overall_verdict"`
		ReportDigest  string `json:"report_sha256"`
		ReceiptFormat int    `json:"receipt_format"`
	}
	if json.UnmarshalRead(file, &marks) != nil {
		return false
	}
	switch k {
	case recordFile:
		return marks.Role != "" && marks.ReportDigest != ""
	case receiptFile:
		return marks.ReceiptFormat > 0
	default:
		return marks.Role != "" && marks.Verdict != ""
	}
}
