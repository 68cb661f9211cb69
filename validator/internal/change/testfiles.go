package change

import (
	"path"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source"
)

// testCases match the files that hold tests, by their usual names.
var testCases = []string{
	"**/*_test.go",
	"**/{test_*,*_test,tests}.py",
	"**/*{.,-,_}{test,spec,test-d}.{js,jsx,mjs,cjs,ts,tsx,mts,cts}",
	"**/{test,test-*}.{js,mjs,cjs,ts,mts,cts}",
	"**/{tests,test,*_test,*_tests}.rs",
}

// testSupport match the folders of tests, and their helpers, fixtures and snapshots.
var testSupport = []string{
	"**/{test,tests,__tests__,spec,e2e,testFixtures,integrationTest,androidTest}/**",
	"**/{testdata,test_data,test-data,fixtures,__fixtures__,__mocks__,__snapshots__,snapshots,golden,goldens}/**",
	"**/{test,testing}{,-,_}{util,utils,helper,helpers,support}{/**,.*}",
	"**/{*.snap,*.golden,*.ambr}",
	"**/{setupTests,setup-tests,test-setup,test.setup,jest.setup,jest-setup,vitest.setup,vitest-setup}.*",
	"testing/**",
}

// runnerFiles match the files that configure a test runner, or that it loads unasked.
var runnerFiles = []string{
	"**/{conftest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,tox.ini,.coveragerc}",
	"**/{sitecustomize,usercustomize}.py",
	"**/*.{dist,egg}-info/entry_points.txt",
	"{pytest,unittest,pluggy}{.py,/**}",
	"**/{jest,vitest,vite,babel,ava,playwright}.config.*",
	"**/{vitest.workspace.*,vitest.projects.*,node.config.json,.mocharc*,.babelrc*,.swcrc,.nycrc*,.c8rc*}",
	"**/{.config/nextest.toml,.cargo/config,.cargo/config.toml}",
	"**/{junit-platform.properties,testng.xml,.mvn/maven.config,.mvn/jvm.config}",
	"**/go.work",
}

// prose matches the files that are neither tests nor the code that they test.
var prose = []string{
	"**/*.{md,mdx,markdown,rst,adoc,png,jpg,jpeg,gif,svg,ico}",
	"**/{LICENSE,LICENCE,NOTICE,AUTHORS,CHANGELOG,README,CODEOWNERS}{,.txt}",
	"**/{.gitignore,.gitattributes,.editorconfig}",
	".github/**",
}

// IsProse reports whether a file is documentation, a picture or a setting of the repository.
func IsProse(name string) bool { return glob.MatchAny(prose, name) }

// IsCode reports whether a file may hold code: it is neither prose nor a table, a document or a lock file.
func IsCode(name string) bool {
	isSettings := glob.Match("**/*.{yaml,yml,toml}", name)
	isData := source.ParseLocation(name).IsKnown() && !isSettings ||
		glob.Match("**/*{.lock,.sum,-lock.yaml,.txt}", name)
	return !IsProse(name) && !isData
}

// IsTestFile reports whether a file is a test of a command or belongs to one. The command's
// test_files replace the usual names of tests, and never those of a runner's configuration.
func IsTestFile(command contracts.Command, name string) bool {
	if len(command.TestFiles) > 0 {
		return glob.CoversAny(command.TestFiles, name) || glob.MatchAny(runnerFiles, name)
	}
	return glob.MatchAny(testCases, name) || glob.MatchAny(testSupport, name) || glob.MatchAny(runnerFiles, name)
}

// IsRunnerFile reports whether a file configures a test runner, in whole or in part.
func IsRunnerFile(name string) bool {
	return glob.MatchAny(runnerFiles, name) || manifests[path.Base(name)] != nil
}

// IsTestOf reports whether a file is a test that one of a policy's commands compares with the base's.
func IsTestOf(policy contracts.Policy, name string) bool {
	for _, command := range policy.Commands {
		if command.ComparesTests(true) && IsTestFile(command, name) {
			return true
		}
	}
	return false
}
