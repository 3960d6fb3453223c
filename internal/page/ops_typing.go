package page

import "safari/internal/browser"

// Entry is text for a field.
type Entry struct {
	Target Target
	Text   string
	Append bool // type it after what is there
	Native bool
	Secret bool // say nothing of it afterwards
}

// Entered is what a field made of its text.
type Entered struct {
	Reformatted bool
	Value       string // what it holds, if it reformatted the text
	Taken       bool   // the page moved the text out of the field, and shows it
}

// Fill enters text, and reads it back.
func Fill(entry Entry, entered *Entered) Change {
	args := Args{"target": entry.Target, "append": entry.Append, "native": entry.Native, "secret": entry.Secret}
	change := Change{request: Request{Op: "fill", Args: args, Private: entry.Text, purpose: Composing}, out: entered}
	switch {
	case !entry.Native:
	case entry.Text == "":
		change.inputs = []browser.Input{{Kind: browser.PressKey, Key: browser.Key{Name: "Backspace"}}}
	default:
		change.inputs = []browser.Input{{Kind: browser.TypeText, Text: entry.Text}}
	}
	return change
}

// SecretEntered says what is left to do to send a secret.
type SecretEntered struct {
	Sent   bool   // the page sent it unasked
	Field  string // otherwise, the ref of the field or of its last box
	InForm bool
}

// EnterSecret fills a password or one-time-code field, or a row of boxes. With
// maySubmit, the page may answer by submitting its form.
func EnterSecret(target Target, secret string, maySubmit bool, entered *SecretEntered) Change {
	return Change{request: Request{Op: "secret", Args: Args{"target": target, "submit": maySubmit}, Private: secret}, out: entered}
}

// Highlight selects words inside the target. Without nth, they must occur once.
func Highlight(target Target, words string, nth *int) Change {
	return Change{request: Request{Op: "highlight", Args: Args{"target": target, "nth": nth}, Private: words}}
}
