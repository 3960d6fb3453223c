package fault

// LeaveSandbox is the next step for a command that an agent's sandbox has stopped.
const LeaveSandbox = "run `safari` by itself, with no pipe, redirection or here-document, which keep it in the agent's sandbox; " +
	"if it fails again, ask the user to run `safari setup`, which lets it out (in Claude Code, by \"safari *\" in sandbox.excludedCommands)"
