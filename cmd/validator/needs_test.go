package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// needs PROGRAM... fails a script in CI if a program is missing, so that a skip which follows cannot hide that.
// It gives the programs a home of their own.
func needs(ts *testscript.TestScript, _ bool, programs []string) {
	t := ts.Value(testKey{}).(*testing.T)
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
			ts.Fatalf("%v", err)
		}
	}
	for _, variable := range toolEnvironment(t) {
		if name, value, _ := strings.Cut(variable, "="); name != "PATH" {
			ts.Setenv(name, value)
		}
	}
	if home, err := os.UserHomeDir(); err == nil { // rustup keeps its toolchains there
		ts.Setenv("RUSTUP_HOME", cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")))
	}
}
