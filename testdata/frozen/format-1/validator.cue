policy: {
	approvers: ["architect"]
	commands: tests: {run: ["sh", "test.sh"], timeout: "1m"}

	// Lets this example show receipts. Leave it out, and only `gate --run` passes with no approval.
	assurance: high: "recorded"
}
