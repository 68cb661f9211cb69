policy: {
	commands: tests: {
		run: ["go", "test", "-json", "./..."]
		tests: "stdout"
	}
	checklists: ["specs/*.md"]
}
