package workcopy_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/validator/internal/change/workcopy"
)

func TestPlugAndPlayFindsYarnsCache(t *testing.T) {
	r := gittest.New(t)
	write(r, map[string]string{".gitignore": ".pnp.*\n", "web/package.json": "{}"})
	r.Commit("base")
	r.Write("web/.pnp.cjs", `"packageLocation": "./packages/own/",
		"packageLocation": "../../../cache/a.zip/node_modules/a/",
		"packageLocation": "./.yarn/__virtual__/b-virtual-01/4/cache/b.zip/node_modules/b/",`)

	web := filepath.Join(copyOf(t, r.Dir, workcopy.Spec{}).Dir, "web")
	content := string(must(os.ReadFile(filepath.Join(web, ".pnp.cjs"))))
	locations := regexp.MustCompile(`: "(.*)"`).FindAllStringSubmatch(content, -1)
	cache := filepath.Join(must(filepath.EvalSymlinks(r.Dir)), "../../cache")

	same(t, locations[0][1], "./packages/own/")
	same(t, filepath.Join(web, locations[1][1]), filepath.Join(cache, "a.zip/node_modules/a"))
	steps, rest, _ := strings.Cut(strings.TrimPrefix(locations[2][1], "./.yarn/__virtual__/b-virtual-01/"), "/")
	up := strings.Repeat("../", must(strconv.Atoi(steps)))
	same(t, filepath.Join(web, ".yarn", up, rest), filepath.Join(cache, "b.zip/node_modules/b"))
}
