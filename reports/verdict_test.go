package reports

import "testing"

func TestWorst(t *testing.T) {
	order := []Verdict{Pass, Inconclusive, HumanReview, Blocked, Fail}
	for i, a := range order {
		for j, b := range order {
			if got, want := Worst(a, b), order[max(i, j)]; got != want {
				t.Errorf("Worst(%s, %s) = %s, want %s", a, b, got, want)
			}
		}
	}
	if Worst(Pass, "") == Pass || Worst("passed", Pass) == Pass {
		t.Error("an unknown verdict gives way to a pass")
	}
}

func TestExitCode(t *testing.T) {
	for verdict, want := range map[Verdict]int{
		Pass: 0, Fail: 1, Blocked: 3, Inconclusive: 4, HumanReview: 5, "": 3, "PASS": 3,
	} {
		if got := verdict.ExitCode(); got != want {
			t.Errorf("%q exits %d, want %d", verdict, got, want)
		}
	}
}

func TestJudge(t *testing.T) {
	for _, test := range []struct {
		findings []Finding
		want     Verdict
	}{
		{nil, Blocked},
		{[]Finding{{Status: StatusNotApplicable}}, Blocked},
		{[]Finding{{Status: StatusNotApplicable}, {Status: StatusPass}}, Pass},
		{[]Finding{{Status: StatusFail, Severity: Warn}, {Status: StatusFail, Severity: Info}}, Pass},
		{[]Finding{{Status: StatusFail, Severity: Error}, {Status: StatusBlocked}}, Fail},
		{[]Finding{{Status: StatusFail, Severity: "warning"}}, Fail},
		{[]Finding{{Status: StatusBlocked, Severity: Info}}, Blocked},
		{[]Finding{{Status: StatusInconclusive, Severity: Warn}}, Inconclusive},
		{[]Finding{{Status: StatusInconclusive}, {Status: StatusInconclusive, NeedsReview: true}}, HumanReview},
		{[]Finding{{Status: StatusPass}, {Status: "ok"}}, Blocked},
	} {
		if got := Judge(test.findings); got != test.want {
			t.Errorf("Judge(%+v) = %s, want %s", test.findings, got, test.want)
		}
	}
}
