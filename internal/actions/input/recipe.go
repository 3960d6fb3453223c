package input

import (
	"unicode"

	"safari/internal/memory/profile"
	"safari/internal/memory/recorder"
	"safari/internal/page"
)

// What each input does in a recipe's terms.

func (in *targetInput) Acts(action string) []recorder.Act {
	return []recorder.Act{{Action: action, Target: in.Target}}
}

func (in *pointInput) Acts(action string) []recorder.Act {
	if in.At != nil || in.Modifiers.Given() {
		return []recorder.Act{{}}
	}
	return in.targetInput.Acts(action)
}

func (in *clickInput) Acts(action string) []recorder.Act {
	if in.button() != page.LeftButton {
		return []recorder.Act{{}}
	}
	return in.pointInput.Acts(action)
}

func (in *textInput) Acts(action string) []recorder.Act {
	act := recorder.Act{Action: profile.Type, Target: in.Target, Typed: in.Text}
	if in.SecretStdin {
		act.Action, act.Typed = "", new("")
	} else if action == "type" {
		act.Action = profile.Append
	}
	return []recorder.Act{act}
}

func (in *secretInput) Acts(string) []recorder.Act {
	return []recorder.Act{{Target: in.Target, Typed: new("")}}
}

func (in *selectInput) Acts(string) []recorder.Act {
	if len(in.Options) != 1 {
		return []recorder.Act{{}}
	}
	return []recorder.Act{{Action: profile.Select, Target: in.Target, Literal: &in.Options[0]}}
}

func (in *pressInput) Acts(string) []recorder.Act {
	letters := []rune(in.Key.Name)
	if len(letters) == 1 && !unicode.IsSpace(letters[0]) && !in.Key.Control && !in.Key.Meta {
		return []recorder.Act{{}} // it may be typed text
	}
	act := recorder.Act{Action: profile.Press, Target: in.Target, Literal: &in.Key.written}
	if !in.Target.Given() {
		act.Subject = profile.Focused
	}
	return []recorder.Act{act}
}

// Acts has none, since every step brings its own element into view.
func (in *scrollInput) Acts(string) []recorder.Act { return nil }
