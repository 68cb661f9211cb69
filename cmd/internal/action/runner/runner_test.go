package runner

import (
	"strings"
	"testing"
)

func TestAnnotate(t *testing.T) {
	for want, annotation := range map[string]Annotation{
		"::warning title=rule::no file\n": {Level: Warning, Title: "rule", Message: "no file", Line: 3},
		"::error title=a%3A%3Ab,file=c%2Cd%250A,line=3,col=7::1%25%0D%0A::e\n": {
			Level: Error, Title: "a::b", File: "c,d%0A", Line: 3, Column: 7, Message: "1%\r\n::e",
		},
	} {
		var log strings.Builder
		if err := (Step{Log: &log}).Annotate(annotation); err != nil || log.String() != want {
			t.Errorf("got %q and %v, want %q", &log, err, want)
		}
	}
}
