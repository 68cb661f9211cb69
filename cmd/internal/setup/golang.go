package setup

import (
	"path"
	"slices"
	"strings"
)

// goSuites finds each module that has a test. `./...` stops at the border of a module, so each needs its own command.
func goSuites(l listing) []Suite {
	tested := map[string]bool{}
	for _, name := range l.names {
		if !strings.HasSuffix(name, "_test.go") {
			continue
		}
		if module, found := l.nearest(path.Dir(name), "go.mod"); found {
			tested[module] = true
		}
	}
	var suites []Suite
	for _, dir := range l.foldersWith("go.mod") {
		if tested[dir] {
			suites = append(suites, Suite{
				Runner: "go test",
				Dir:    dir,
				Run:    slices.Concat([]string{"go"}, unlessRoot(dir, "-C", dir), []string{"test", "-json", "./..."}),
				Tests:  "stdout",
				// The version in go.mod is the oldest that will do, and may be too old for these flags.
				toolchain: step{uses: "actions/setup-go@v7", with: []input{{"go-version", "stable"}}},
			})
		}
	}
	return suites
}
