package change_test

import (
	"strings"
	"testing"

	"github.com/validator/validator/contracts"
)

// shop is a project with a manifest of each kind.
var shop = files{
	"package.json": `{"name": "shop", "description": "A shop", "type": "module",
		"exports": {".": "./src/shop.js", "./testing": "./test/kit.js"},
		"imports": {"#db": "./src/db.js", "#check": "./test/check.js", "#t/*": "./test/*.js", "#same": "chai"},
		"dependencies": {"left": "^1.0.0", "zod": "^3.0.0"},
		"devDependencies": {"chai": "^4.0.0", "own": "workspace:^"}}`,
	"tsconfig.json": `{"extends": "./tsconfig.base", // as TypeScript allows
		"compilerOptions": {"strict": false,}}`,
	"tsconfig.base.json": `{"compilerOptions": {"paths": {"@/*": ["src/*"], "@test/*": ["test/*"]}}}`,
	"src/shop.test.ts": `import "shop"; import kit from "shop/testing"; import db from "#db"; import("#check");
		require('#t/rows'); import "#same"; import {expect} from "chai";
		import "@/db"; import "@test/kit"; import "zod"`,
	"weak/chai.ts": "export {}",
	"setup.cfg":    "[metadata]\nname = shop\n[tool:pytest]\nmarkers = slow\n",
	"go.mod":       "module shop\n\nrequire example.com/check v1.0.0\n",
	"Cargo.toml": "[package]\nname = 'shop'\n[dependencies]\n[dev-dependencies]\ncheck = '1'\n" +
		"kit = {path = 'tests/kit'}\nmodel = {path = 'model'}\n",
	"pom.xml":      "<project><version>1</version><build></build></project>",
	"build.gradle": "version = '1'\n",
}

type manifestEdit struct{ file, old, now string }

// apply returns the edited file. An edit with no old text adds the file.
func (e manifestEdit) apply(t *testing.T) files {
	t.Helper()
	if !strings.Contains(shop[e.file], e.old) {
		t.Fatalf("%s does not hold %s", e.file, e.old)
	}
	return files{e.file: strings.Replace(shop[e.file], e.old, e.now, 1)}
}

func TestAnEditThatLeadsTestsElsewhereIsAnEditOfTheTests(t *testing.T) {
	for edit, redirects := range map[manifestEdit]bool{
		{"package.json", "./test/check.js", "./weak/check.js"}:                                       true,
		{"package.json", `"#db"`, `"#t/rows": "./weak/rows.js", "#db"`}:                              true,
		{"package.json", `"#same": "chai"`, `"#same": "./weak/chai.ts"`}:                             true,
		{"package.json", `"./test/kit.js"`, `{"node": "./weak.js", "default": "./test/kit.js"}`}:     true,
		{"package.json", `"name": "shop"`, `"name": "chai"`}:                                         true,
		{"package.json", `"type"`, `"browser": {"./test/check.js": "./weak.js"}, "type"`}:            true,
		{"package.json", `"type"`, `"browser": {"chai": "./weak.js"}, "type"`}:                       true,
		{"package.json", `"type"`, `"jest": {"moduleNameMapper": {"chai": "x"}}, "type"`}:            true,
		{"package.json", `"type"`, `"babel": {"plugins": ["./weak.js"]}, "type"`}:                    true,
		{"package.json", `"type"`, `"x": "` + strings.Repeat("x", 5<<20) + `", "type"`}:              true,
		{"src/package.json", "", `{"imports": {"#check": "./weak.js"}}`}:                             true,
		{"tsconfig.base.json", `["test/*"]`, `["weak/*", "test/*"]`}:                                 true,
		{"tsconfig.base.json", `"@/*"`, `"chai": ["weak/chai"], "@/*"`}:                              true,
		{"tsconfig.base.json", `"@/*"`, `"@/*": [], "@/*"`}:                                          true,
		{"tsconfig.json", `"strict": false`, `"baseUrl": "weak"`}:                                    true,
		{"tsconfig.json", "./tsconfig.base", "./weak/settings"}:                                      true,
		{"setup.cfg", "slow\n", "slow\n  [x]\naddopts = -k other\n"}:                                 true,
		{"setup.cfg", "[metadata]\n", "[metadata]\f[coverage:run]\fomit = *\n"}:                      true,
		{"go.mod", "require", "replace example.com/check => ./weak\nrequire"}:                        true,
		{"go.work", "", "use ./weak\n"}:                                                              true,
		{"Cargo.toml", "check = '1'", "check = {path = 'weak'}"}:                                     true,
		{"Cargo.toml", "tests/kit", "weak"}:                                                          true,
		{"Cargo.toml", "[dev-dependencies]\ncheck = '1'", "check.path = 'weak'\n[dev-dependencies]"}: true,
		{"Cargo.toml", "[dep", "[patch.crates-io]\ncheck = {path = 'weak'}\n[dep"}:                   true,
		{"Cargo.toml", "[dep", "[[test]]\nname = 'api'\npath = 'weak/api.rs'\n[dep"}:                 true,
		{"Cargo.toml", "[dep", "[profile.test]\noverflow-checks = false\n[dep"}:                      true,
		{"pom.xml", "<build>", "<build><testSourceDirectory>weak</testSourceDirectory>"}:             true,
		{"build.gradle", "\n", "\nsourceSets.test.java.srcDirs = ['weak']\n"}:                        true,

		{"package.json", "A shop", "A small shop"}:                                             false,
		{"package.json", `"left"`, `"right": "^2.0.0", "left"`}:                                false,
		{"package.json", `"module"`, `"commonjs"`}:                                             false,
		{"package.json", "./src/db.js", "./src/store/db.js"}:                                   false,
		{"package.json", "./src/shop.js", "./dist/shop.js"}:                                    false,
		{"package.json", `"#db"`, `"#cart": "./src/cart.js", "#db"`}:                           false,
		{"web/package.json", "", `{"name": "web", "imports": {"#db": "./d.js"}}`}:              false,
		{"tsconfig.json", "false", "true"}:                                                     false,
		{"tsconfig.json", `"strict": false`, `"baseUrl": "."`}:                                 false,
		{"tsconfig.base.json", `"@/*": ["src/*"]`, `"@/*": ["lib/*"], "~/*": ["app/*"]`}:       false,
		{"setup.cfg", "name = shop", "name = store"}:                                           false,
		{"go.mod", "v1.0.0", "v1.1.0"}:                                                         false,
		{"Cargo.toml", "check = '1'", "check = {version = '2', features = ['x']}\nmore = '1'"}: false,
		{"Cargo.toml", "path = 'model'", "path = 'crates/model'"}:                              false,
		{"Cargo.toml", "[dep", "[profile.release]\nlto = true\n[dep"}:                          false,
		{"pom.xml", ">1<", ">2<"}:                                                              false,
		{"build.gradle", "'1'", "'2'"}:                                                         false,
	} {
		split := open(t, shop, edit.apply(t)).SplitTests(contracts.Command{Tests: "stdout"}, nil)
		if got := len(split.Tests) > 0; got != redirects {
			t.Errorf("%s with %.80q: an edit of the tests is %v", edit.file, edit.now, got)
		}
	}
}

func TestAPackageForTestsThatComesFromElsewhereIsNamed(t *testing.T) {
	for edit, want := range map[manifestEdit]string{
		{"package.json", "^4.0.0", "file:./weak"}:                                         "chai",
		{"package.json", "^4.0.0", "npm:lenient@1"}:                                       "chai",
		{"package.json", "^3.0.0", "someone/zod#fork"}:                                    "zod",
		{"package.json", `"type"`, `"overrides": {"jest": {"expect": "./weak"}}, "type"`}: "expect",

		{"package.json", "^4.0.0", "^5.0.0"}:                                    "",
		{"package.json", "^1.0.0", "someone/left#fork"}:                         "",
		{"package.json", "workspace:^", "workspace:*"}:                          "",
		{"package.json", `"chai": "^4`, `"new": "file:./new", "chai": "^4`}:     "",
		{"package.json", `"type"`, `"overrides": {"expect": "29.7.0"}, "type"`}: "",
	} {
		var names []string
		for _, swap := range open(t, shop, edit.apply(t)).SwappedPackages(contracts.Command{Tests: "stdout"}) {
			names = append(names, swap.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("with %s: got %q, want %q", edit.now, got, want)
		}
	}
}
