package reports

import (
	"runtime/debug"
	"sync"
)

const modulePath = "github.com/validator/validator"

// release is set by the linker for archives and for the Action's own build.
var release string

// Version names the build of this module that is running: a release, a
// pseudo-version, or "devel" when the build recorded neither.
var Version = sync.OnceValue(func() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
})
