package setup

import (
	"path"
	"slices"
)

func mavenSuites(l listing) []Suite {
	modules := l.foldersWith("pom.xml")
	var suites []Suite
	for _, dir := range outermost(modules) {
		run := []string{wrapperOr(l, dir, "mvnw", "mvn"), "--batch-mode", "--fail-at-end"}
		suites = append(suites, Suite{
			Runner: "Maven",
			Dir:    dir,
			// Without clean, a test whose source is gone would still run.
			Run:       slices.Concat(run, unlessRoot(dir, "--file", dir), []string{"clean", "test"}),
			Tests:     path.Join(dir, "**/target/surefire-reports/TEST-*.xml"),
			Leaves:    outputFolders(modules, dir, "target/"),
			toolchain: javaToolchain(l),
		})
	}
	return suites
}

func gradleSuites(l listing) []Suite {
	modules := l.foldersWith("settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts")
	var suites []Suite
	for _, dir := range outermost(modules) {
		run := []string{wrapperOr(l, dir, "gradlew", "gradle"), "--continue", "--no-daemon", "--no-build-cache"}
		suites = append(suites, Suite{
			Runner: "Gradle",
			Dir:    dir,
			// Without cleanTest, Gradle finds the tests up to date and writes no results.
			Run:       slices.Concat(run, unlessRoot(dir, "--project-dir", dir), []string{"cleanTest", "test"}),
			Tests:     path.Join(dir, "**/build/test-results/**/*.xml"),
			Leaves:    append(outputFolders(modules, dir, "build/"), ".gradle/", ".kotlin/"),
			toolchain: javaToolchain(l),
		})
	}
	return suites
}

// wrapperOr returns a build's own wrapper script if it has one, and otherwise the installed program.
func wrapperOr(l listing, dir, wrapper, program string) string {
	if script := path.Join(dir, wrapper); l.has(script) {
		return "./" + script
	}
	return program
}

// outputFolders names the output folder of each module of a build. A bare "build/" could hide a package of that name.
func outputFolders(modules []string, build, output string) []string {
	var lines []string
	for _, module := range modules {
		if module == build || isBelow(module, build) {
			lines = append(lines, anchored(module, output))
		}
	}
	return lines
}

func javaToolchain(l listing) step {
	version := l.versionInput("java-version", "21", ".java-version")
	return step{uses: "actions/setup-java@v5", with: []input{{"distribution", "temurin"}, version}}
}
