// Command release builds the archives of a release, with their checksums.
// The same commit and the same Go toolchain give the same bytes on any machine.
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// A platform is a GOOS and a GOARCH.
type platform struct{ os, arch string }

var platforms = []platform{
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"linux", "amd64"}, {"linux", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage, from the root of the repository: go run ./release FOLDER")
		os.Exit(2)
	}
	if err := release(".", os.Args[1], platforms); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// release writes an archive of the source for each platform, and then SHA256SUMS.
func release(source, out string, platforms []platform) error {
	scratch, err := os.MkdirTemp("", "validator-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b := builder{source, scratch}
	version, completions, err := b.describe()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range platforms {
		program, buildErr := b.program(target, version)
		licences, licenceErr := b.licences(target)
		if err := errors.Join(buildErr, licenceErr); err != nil {
			return err
		}
		pack := tarGzip
		extension := ".tar.gz"
		if target.os == "windows" {
			pack = zipped
			extension = ".zip"
		}
		folder := fmt.Sprintf("validator_%s_%s_%s", version, target.os, target.arch)
		archive, err := pack(folder, slices.Concat([]file{program}, licences, completions))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, folder+extension), archive, 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), folder+extension)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o644)
}
