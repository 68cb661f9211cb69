package render

import (
	"regexp"

	"github.com/validator/validator/reports"
)

const (
	statementType = "https://in-toto.io/Statement/v1"
	predicateType = "https://github.com/validator/validator/report/v1"
)

// A statement is an in-toto Statement: a claim about the files and the commit that its subjects name.
type statement struct {
	Type          string             `json:"_type"`
	Subjects      []statementSubject `json:"subject"`
	PredicateType string             `json:"predicateType"`
	Predicate     *reports.Report    `json:"predicate"`
}

type statementSubject struct {
	Name   string        `json:"name"`
	Digest subjectDigest `json:"digest"`
}

type subjectDigest struct {
	SHA256    string `json:"sha256,omitempty"`
	GitCommit string `json:"gitCommit,omitempty"`
}

var sha256Digest = regexp.MustCompile(`^[0-9a-f]{64}$`)

func renderStatement(report *reports.Report, _ Options) ([]byte, error) {
	subjects := subjectsOf(report)
	if len(subjects) == 0 {
		// A statement needs a subject. A run that read nothing can speak only of its own report.
		content, err := reports.Encode(report)
		if err != nil {
			return nil, err
		}
		subjects = []statementSubject{{"report", subjectDigest{SHA256: reports.Digest(content)}}}
	}
	return reports.Encode(&statement{
		Type:          statementType,
		Subjects:      subjects,
		PredicateType: predicateType,
		Predicate:     report,
	})
}

func subjectsOf(report *reports.Report) []statementSubject {
	var subjects []statementSubject
	// A gate names its head only if the files that it judged were those of that commit.
	if report.Gate != nil && report.Gate.Head != "" {
		subjects = append(subjects, statementSubject{"commit", subjectDigest{GitCommit: report.Gate.Head}})
	}
	listed := map[statementSubject]bool{} // a file that was read in two roles has two bindings
	for _, binding := range report.Bindings {
		file := statementSubject{binding.Path, subjectDigest{SHA256: binding.SHA256}}
		if !listed[file] && sha256Digest.MatchString(binding.SHA256) {
			listed[file] = true
			subjects = append(subjects, file)
		}
	}
	return subjects
}
