package rules

import "safari/internal/memory/recorder"

// An answer to a held write amends the recorded step that caused it.

func (in *sendInput) Acts(string) []recorder.Act {
	return []recorder.Act{{Action: recorder.Send, Saves: in.Download != nil}}
}

func (in *cancelInput) Acts(string) []recorder.Act { return []recorder.Act{{Action: recorder.Cancel}} }
