package read

import (
	"safari/internal/memory/profile"
	"safari/internal/memory/recorder"
	"safari/internal/page"
)

// What each input does in a recipe's terms. A mere look at the page is no step.

func (in *tableInput) Acts(string) []recorder.Act {
	if in.Out == nil && !in.Next.Given() {
		return nil
	}
	act := recorder.Act{Action: profile.Table, Target: in.Target, Saves: in.Out != nil}
	if in.Next.Given() {
		if act.Literal = &in.Next.Source; profile.Fleeting(in.Next) {
			act = recorder.Act{}
		}
	}
	return []recorder.Act{act}
}

func (in *extractInput) Acts(string) []recorder.Act {
	if in.Out == nil && !in.Next.Given() {
		return nil
	}
	return []recorder.Act{{}}
}

func (in *waitInput) Acts(string) (acts []recorder.Act) {
	if in.URL != "" {
		acts = append(acts, recorder.Act{Action: profile.WaitURL, Subject: in.URL})
	}
	if !in.Gone {
		acts = append(acts, waitFor(in.Target, in.Text)...)
	}
	return acts
}

func (in *assertInput) Acts(string) []recorder.Act {
	if in.Count != nil {
		return nil
	}
	return waitFor(in.Target, in.Text)
}

func waitFor(target page.Target, text *string) []recorder.Act {
	if text != nil {
		return []recorder.Act{{Action: profile.WaitText, Subject: *text}}
	} else if target.Given() {
		return []recorder.Act{{Action: profile.Wait, Target: target}}
	}
	return nil
}
