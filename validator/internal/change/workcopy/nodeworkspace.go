package workcopy

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// workspace stands for any package of the project's own.
const workspace = ""

// workspaceUsers returns the packages in a node_modules folder that need one of the project's own, at any remove,
// as a plugin does. They cannot be linked: Node looks for a package's dependencies from its real place, and would
// find the real tree's code.
func (t trees) workspaceUsers(folder string) map[string]bool {
	usersOf := map[string][]string{}
	installed := t.packagesIn(folder)
	for _, name := range installed {
		if target, isLink := t.packageBehind(name, folder); isLink {
			usersOf[target] = append(usersOf[target], name)
		}
	}
	for _, store := range stores {
		for _, stored := range t.entriesOf(path.Join(folder, store)) {
			for _, name := range t.packagesIn(path.Join(stored, nodeModules)) {
				if target, isLink := t.packageBehind(name, folder); isLink {
					usersOf[target] = append(usersOf[target], stored)
				}
			}
		}
	}
	if len(usersOf[workspace]) == 0 {
		return nil
	}
	for _, name := range installed {
		for _, dependency := range t.dependenciesOf(name) {
			target := path.Join(folder, dependency)
			usersOf[target] = append(usersOf[target], name)
		}
	}
	users := map[string]bool{}
	for queue := usersOf[workspace]; len(queue) > 0; queue = queue[1:] {
		if user := queue[0]; !users[user] {
			users[user] = true
			queue = append(queue, usersOf[user]...)
		}
	}
	return users
}

// entriesOf returns the paths in a folder of the real tree, or none if it cannot be read.
func (t trees) entriesOf(folder string) []string {
	entries, _ := os.ReadDir(filepath.Join(t.real, folder))
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = path.Join(folder, entry.Name())
	}
	return paths
}

func (t trees) packagesIn(folder string) []string {
	var packages []string
	for _, name := range t.entriesOf(folder) {
		if isScope(path.Base(name)) {
			packages = append(packages, t.entriesOf(name)...)
		} else if !strings.HasPrefix(path.Base(name), ".") {
			packages = append(packages, name)
		}
	}
	return packages
}

// packageBehind returns what a link leads to: workspace, or else a package of the node_modules folder.
func (t trees) packageBehind(link, folder string) (target string, isLink bool) {
	target, err := os.Readlink(filepath.Join(t.real, link))
	if err != nil {
		return "", false
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(t.real, filepath.Dir(link), target)
	}
	target, inTree := inside(t.real, target)
	target = filepath.ToSlash(target)
	if inTree && !slices.Contains(strings.Split(target, "/"), nodeModules) {
		return workspace, true
	}
	for _, store := range stores {
		if rest, stored := strings.CutPrefix(target, path.Join(folder, store)+"/"); stored {
			name, _, _ := strings.Cut(rest, "/")
			return path.Join(folder, store, name), true
		}
	}
	return target, true
}

// dependenciesOf returns the names that a package's manifest asks for, or none if it cannot be read.
func (t trees) dependenciesOf(name string) []string {
	var manifest struct {
		Dependencies         map[string]string `json:"dependencies"`
		PeerDependencies     map[string]string `json:"peerDependencies"`
		OptionalDependencies map[string]string `json:"optionalDependencies"`
	}
	content, _ := fs.ReadFile(os.DirFS(t.real), path.Join(name, "package.json"))
	_ = json.Unmarshal(content, &manifest)
	names := slices.Collect(maps.Keys(manifest.Dependencies))
	names = slices.AppendSeq(names, maps.Keys(manifest.PeerDependencies))
	return slices.AppendSeq(names, maps.Keys(manifest.OptionalDependencies))
}
