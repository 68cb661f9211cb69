package reports

// A Verdict is the outcome of a whole run, or of one artifact.
type Verdict string

// The verdicts, worst first.
const (
	Fail         Verdict = "fail"                  // the work is wrong
	Blocked      Verdict = "blocked"               // the work could not be judged
	HumanReview  Verdict = "human_review_required" // a person must decide
	Inconclusive Verdict = "inconclusive"          // the evidence is not enough
	Pass         Verdict = "pass"
)

// ExitUsage is the exit code for a wrong command line. No verdict uses it.
const ExitUsage = 2

// ExitCode returns the exit code of a judging command. An unknown verdict is blocked.
func (v Verdict) ExitCode() int {
	switch v {
	case Pass:
		return 0
	case Fail:
		return 1
	case Inconclusive:
		return 4
	case HumanReview:
		return 5
	default:
		return 3
	}
}

// weight orders verdicts: the heavier one wins when two are combined.
func (v Verdict) weight() int {
	switch v {
	case Pass:
		return 0
	case Inconclusive:
		return 1
	case HumanReview:
		return 2
	case Fail:
		return 4
	default:
		return 3
	}
}

// Worst returns the worse of two verdicts.
func Worst(a, b Verdict) Verdict {
	if b.weight() > a.weight() {
		return b
	}
	return a
}

// Judge returns the verdict that findings add up to. Findings that checked nothing are blocked.
func Judge(findings []Finding) Verdict {
	verdict := Pass
	checked := false
	for i := range findings {
		verdict = Worst(verdict, findings[i].Verdict())
		checked = checked || findings[i].Status != StatusNotApplicable
	}
	if !checked {
		return Blocked
	}
	return verdict
}
