package forms

import (
	"safari/internal/memory/profile"
	"safari/internal/memory/recorder"
	"safari/internal/page"
)

// What each input does in a recipe's terms.

func (in *submitInput) Acts(string) []recorder.Act {
	return []recorder.Act{{Action: profile.Submit, Target: in.Target, Saves: in.Download != nil}}
}

func (in *uploadInput) Acts(string) []recorder.Act {
	if len(in.Paths) != 1 {
		return []recorder.Act{{}}
	}
	return []recorder.Act{{Action: profile.Upload, Target: in.Target, Reads: true}}
}

func (in *formFillInput) Acts(string) (acts []recorder.Act) {
	for _, spec := range in.specs {
		act := recorder.Act{Target: spec.Target}
		if act.Target.Source == "" {
			act.Target, _ = page.ParseTarget("label=" + spec.Label)
		}
		switch value := spec.Value.(type) {
		case string:
			act.Action, act.Typed = recorder.Enter, &value
		case bool:
			act.Action = map[bool]string{true: profile.Check, false: profile.Uncheck}[value]
		}
		if spec.Discovered && spec.Checked != nil {
			act.Action, act.Typed = map[bool]string{true: profile.Check, false: profile.Uncheck}[*spec.Checked], nil
		}
		acts = append(acts, act)
	}
	return acts
}
