package reports

import (
	"io"
	"os"
	"runtime/debug"
	"strings"
	"sync"
)

const modulePath = "github.com/validator/validator"

// release is set by the linker for archives and for the Action's own build.
var release string

// Version names the build of this module that is running: a release or a
// pseudo-version or, where the source had neither, "devel" and the program's fingerprint.
// Two builds with one Version write the same bytes.
func Version() string { return version() }

var version = sync.OnceValue(func() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Replace == nil && strings.HasPrefix(module.Version, "v") &&
				!strings.HasSuffix(module.Version, "+dirty") {
				return module.Version
			}
		}
	}
	return "devel-" + fingerprint()
})

// fingerprint digests the start of the program, where the linker puts a build id made from all of it.
func fingerprint() string {
	path, _ := os.Executable() // Open fails on ""
	program, err := os.Open(path)
	if err != nil {
		return "unknown"
	}
	defer program.Close()
	head, _ := io.ReadAll(io.LimitReader(program, 32<<10)) // what was read will do
	return Digest(head)[:12]
}
