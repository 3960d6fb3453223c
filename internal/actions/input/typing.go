package input

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"safari/internal/browser"
	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
)

const (
	// MaxTextBytes bounds the text of fill and secret.
	MaxTextBytes = 4 << 20
	// MaxTypedCharacters bounds text that goes in key by key.
	MaxTypedCharacters = 5000
)

type textInput struct {
	Target      page.Target `arg:"target" help:"the field"`
	Text        *string     `arg:"text,optional" help:"the text"`
	Stdin       bool        `flag:"stdin" help:"read the text from standard input"`
	SecretStdin bool        `flag:"secret-stdin" help:"the same, and say nothing of it afterwards"`
	Native      bool        `flag:"native" help:"use the real keyboard; takes the screen for a moment"`
}

func (in *textInput) Validate() error {
	if in.Stdin && in.SecretStdin || (in.Text != nil) == (in.Stdin || in.SecretStdin) {
		return fault.New(fault.Usage, "give exactly one of TEXT, --stdin and --secret-stdin; \"\" empties a field")
	}
	return nil
}

type secretInput struct {
	Target      page.Target `arg:"target" help:"a password, one-time-code or token field"`
	SecretStdin bool        `flag:"secret-stdin,required" help:"read the secret from standard input"`
	Submit      bool        `flag:"submit" help:"then submit its form"`

	secret string
}

type highlightInput struct {
	Target page.Target `arg:"target" help:"an editor, a field or any element with text"`
	Text   string      `arg:"text" help:"the words"`
	Nth    *int        `flag:"nth" help:"which occurrence, from 0, if there are several"`
}

func (in *highlightInput) Validate() error {
	if strings.TrimSpace(in.Text) == "" {
		return fault.New(fault.Usage, "give the words to select")
	}
	if in.Nth != nil && *in.Nth < 0 {
		return fault.New(fault.Usage, "--nth counts from 0")
	}
	return nil
}

func typingActions() command.List {
	const stdin = "the text, with --stdin or --secret-stdin"
	return command.List{
		engine.Define(command.Action{
			Name: "fill", Group: "act", Kind: command.Changes, Needs: command.ATab, Stdin: stdin,
			Summary: "Replace the text of a field or editor, or set a slider, and read it back",
			Details: "An editor gets exactly the text, or keeps the text that it had.",
			Example: `safari fill label=Name "Ada Lovelace"`,
		}, enterText),
		engine.Define(command.Action{
			Name: "type", Group: "act", Kind: command.Changes, Needs: command.ATab, Stdin: stdin,
			Summary: "Add text to a field key by key", Example: "safari type label=City Osl",
			Details: "A code editor gets exactly the text, by a paste, or keeps the text that it had.",
		}, enterText),
		engine.Define(command.Action{
			Name: "highlight", Group: "act", Kind: command.Changes, Needs: command.ATab, Summary: "Select words inside an element, as before making them bold",
			Example: `safari highlight label=Post "green tea"`,
		}, func(c *engine.Call, in *highlightInput) (*reply.Reply, error) {
			return c.Tab.Change(page.Highlight(in.Target, in.Text, in.Nth))
		}),
		engine.Define(command.Action{
			Name: "secret", Group: "guarded input", Kind: command.Guarded, Needs: command.ATab, Stdin: "the secret", NeedsOrigin: true,
			Summary: "Enter a password or one-time code, never a card",
			Details: "It needs --origin, and drops one final newline. For a code in a row of boxes, name any of them or the row.",
			Example: "safari secret label=Password --secret-stdin --origin https://example.com",
		}, enterSecret),
	}
}

// readSecret also keeps the secret out of whatever this call goes on to print.
func readSecret(c *engine.Call) (string, error) {
	text, err := c.ReadStdinText(MaxTextBytes)
	if line, ok := strings.CutSuffix(text, "\n"); ok {
		text = strings.TrimSuffix(line, "\r")
	}
	if err == nil && text == "" {
		return "", fault.New(fault.Usage, "standard input is empty").Then("pipe the secret in")
	}
	c.HideSecret(text)
	return text, err
}

func (in *textInput) Load(c *engine.Call) (err error) {
	var text string
	switch {
	case in.Text != nil:
		return nil
	case in.Stdin:
		text, err = c.ReadStdinText(MaxTextBytes)
	default:
		text, err = readSecret(c)
	}
	in.Text = &text
	return err
}

func (in *secretInput) Load(c *engine.Call) (err error) {
	in.secret, err = readSecret(c)
	return err
}

func enterText(c *engine.Call, in *textInput) (*reply.Reply, error) {
	text, appends := *in.Text, c.Action.Name == "type"
	if (appends || in.Native) && utf8.RuneCountInString(text) > MaxTypedCharacters {
		return nil, fault.New(fault.TooLarge, "typing is limited to %d characters", MaxTypedCharacters).Then("use `safari fill` without --native")
	}
	if in.Native && (strings.ContainsFunc(text, unicode.IsControl) || appends && text == "") {
		return nil, fault.New(fault.Usage, "--native types one line of text: a line break or tab would be a key").Then("leave out --native")
	}
	var held page.Entered
	out, err := c.Tab.Change(page.Fill(page.Entry{Target: in.Target, Text: text, Append: appends, Native: in.Native, Secret: in.SecretStdin}, &held))
	if err != nil || in.SecretStdin {
		return out, err
	}
	if held.Reformatted {
		out.Set("reformatted", true).Set("value", held.Value).Say("the field wrote it as %q", held.Value)
	}
	if held.Taken {
		out.Set("taken", true).Say("the page took the text out of the field and shows it; do not enter it again")
	}
	return out.Set("text_bytes", len(text)), nil
}

func enterSecret(c *engine.Call, in *secretInput) (*reply.Reply, error) {
	var entered page.SecretEntered
	out, err := c.Tab.Change(page.EnterSecret(in.Target, in.secret, in.Submit, &entered))
	if err != nil || !in.Submit {
		return out, err
	}
	if entered.Sent || entered.Field == "" {
		return out.Say("the page went on by itself once the secret was in, so nothing more was submitted"), nil
	}
	field, err := page.ParseTarget(entered.Field)
	if err == nil {
		send := page.Submit(field)
		if !entered.InForm {
			send = page.Press(browser.Key{Name: "Enter"}, field, false, new(page.Pressed))
		}
		out, err = c.Tab.Change(send)
	}
	if err != nil && fault.From(err).Effect != fault.Unknown {
		failure := *fault.From(err)
		failure.Message = "the secret was entered, but " + failure.Message
		return out, failure.With(fault.Done)
	}
	return out, err
}
