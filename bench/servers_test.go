//go:build !race && unix

package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestAMissingServerIsSaid(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("VALIDATOR_TEST_TRINO", "")
	var out strings.Builder
	b := newTestBench(t)
	b.out = &out
	b.rows = 2000
	b.filter = regexp.MustCompile("servers/Trino")
	b.printServers(b.chosenServers())
	if !strings.Contains(out.String(), "| Trino |  | **missing: trino-server is not on the PATH** |") {
		t.Error(out.String())
	}
}
