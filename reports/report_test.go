package reports

import (
	"strings"
	"testing"
)

func encoded(t *testing.T, report *Report) string {
	t.Helper()
	content, err := Encode(report)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func reread(t *testing.T, report *Report) *Report {
	t.Helper()
	decoded, err := Decode([]byte(encoded(t, report)))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestEncodeIsInertAndLosesNothing(t *testing.T) {
	part := mismatching(0)
	v := Violation{Observed: "é日🙂 ###[x] \\##[ \r\x1b\x7f\u009b\u202e\u2028\U000e0041"}
	part.Tally.Add(values, Failed, v)
	report := assembled(part)
	content := encoded(t, report)
	want := `"é日🙂 ###\u005bx] \\##\u005b \r\u001b\u007f\u009b\u202e\u2028\udb40\udc41"`
	if !strings.Contains(content, want) {
		t.Errorf("no %s in\n%s", want, content)
	}
	decoded := reread(t, report)
	if got := decoded.Findings[0].Violations[0]; got != v || encoded(t, decoded) != content {
		t.Errorf("read back as %+v", got)
	}
}

func TestEncodeReplacesInvalidUTF8(t *testing.T) {
	if got := reread(t, assembled(NewPart("a\xffb", "1"))).ContractID; got != "a\ufffdb" {
		t.Errorf("got %q", got)
	}
}

func TestDecodeRefuses(t *testing.T) {
	for content, want := range map[string]string{
		``:                                       "ends too early",
		`{"report_format": 1`:                    "ends too early",
		`[]`:                                     "the document has the wrong type",
		`{"findings": 1}`:                        "/findings has the wrong type",
		`{"overall_verdict": "pass"}`:            "no report_format",
		`{"report_format": -1}`:                  "no report_format",
		`{"report_format": 2}`:                   "newer than this release",
		`{"report_format":1, "report_format":1}`: `"report_format" is repeated`,
	} {
		if _, err := Decode([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Decode(%s): %v, want %s", content, err, want)
		}
	}
}

func TestPrivateValuesAreNeverStored(t *testing.T) {
	part := mismatching(0)
	part.Tally.Add(values, Failed, Violation{Observed: Redacted, Private: &Violation{Observed: "secret"}})
	report := assembled(part)
	if got := report.Revealed().Findings[0].Violations[0].Observed; got != "secret" {
		t.Errorf("revealed %q", got)
	}
	if content := encoded(t, report); strings.Contains(content, "secret") {
		t.Errorf("stored:\n%s", content)
	}
}

func TestPositionString(t *testing.T) {
	for at, want := range map[Position]string{
		{}: "", {"a", 0, 3}: "a", {"a", 2, 3}: "a:2:3", {"", 2, 0}: "2", {":a", 2, 0}: ":a:2",
	} {
		if got := at.String(); got != want {
			t.Errorf("%#v is %q, want %q", at, got, want)
		}
	}
}
