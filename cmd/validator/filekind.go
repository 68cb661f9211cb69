package main

import (
	"errors"
	"io"
	"io/fs"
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

// mayReplace reports whether nothing is lost if a file of this kind is written to a path. It opens the path once,
// since another run may remove or replace the file at any time.
func (k fileKind) mayReplace(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	// An empty file holds nothing to lose, and is what mktemp makes.
	info, err := file.Stat()
	return err == nil && info.Size() == 0 || k.matches(file)
}

// matches reports whether a file is of this kind. Railyard's own reports and records count too,
// since validator takes the place of the scripts that wrote them.
func (k fileKind) matches(file io.Reader) bool {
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
