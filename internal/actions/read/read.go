package read

import (
	"strings"

	"safari/internal/article"
	"safari/internal/command"
	"safari/internal/download"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
)

// A reply says that text was left out when that is this much, and this share of the page.
const (
	muchLeftOutBytes   = 200
	muchLeftOutPercent = 20
)

type readInput struct {
	Target   page.Target       `arg:"target,optional" help:"read all of this element, and nothing else"`
	All      bool              `flag:"all" help:"all visible text, not only the main content"`
	Outline  bool              `flag:"outline" help:"only the headings"`
	Format   string            `flag:"format" choices:"markdown|text" help:"markdown, unless told otherwise"`
	Scroll   bool              `flag:"scroll" help:"scroll through virtual lists and feeds, to read all their rows"`
	From     download.Source   `flag:"from" help:"read the PDF or text file that this link, button, embed or address gives"`
	Encoding download.Encoding `flag:"encoding" help:"a text file's charset, such as shift_jis, where the site declares none or a wrong one"`
}

func (in *readInput) Validate() error {
	if in.From.Given() && (in.Target.Given() || in.Outline || in.Scroll) {
		return fault.New(fault.Usage, "--from reads a whole file, and takes no target, --outline or --scroll")
	}
	return nil
}

func (in *readInput) Load(c *engine.Call) error {
	if in.Scroll || in.From.Given() {
		c.ActAsChange()
	}
	return nil
}

func (in *readInput) FileFlag() string {
	if !in.From.Given() {
		return ""
	}
	return in.Encoding.ReadFlags()
}

func readActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "read", Group: "read", Kind: command.Reads, Needs: command.ATab, WholePage: true, MayClick: true,
			Summary: "Read the page's main content as Markdown", Example: "safari read --outline",
			Details: "An article comes without what surrounds it; any other page, without the site's header, menus and footer. " +
				"Hidden text is left out, and so are the values of fields, except in a table's rows. In a tab that shows a PDF or text file, it gives the file's text. " +
				"--scroll reads all visible text, and scrolls back afterwards. " + sweepHelp,
		}, readPage),
	}
}

func readPage(c *engine.Call, in *readInput) (*reply.Reply, error) {
	if in.From.Given() {
		return c.Tab.Download().Read(in.From, in.Encoding)
	}
	content, missing, err := contentOf(c, in.Target, false, in.Scroll)
	if err != nil {
		return nil, err
	}
	body := article.Decode(content)
	switch kind := article.DocumentType(content); {
	case in.Target.Given():
	case strings.HasSuffix(kind, "/pdf"):
		return c.Tab.Download().ReadShown(in.Encoding)
	case isTextFile(kind) && !in.Outline:
		return readShownText(c, article.Write(body, article.Text), in.Encoding)
	case !in.All && !in.Scroll:
		share := article.KeepMain(body)
		if left := share.Whole - share.Kept; left >= muchLeftOutBytes && 100*left >= muchLeftOutPercent*share.Whole {
			c.Warn("%d%% of the page's text is outside its main content and was left out; --all gives it", 100*left/share.Whole)
		}
	}
	format := article.Markdown
	if in.Format == "text" {
		format = article.Text
	}
	write, what := article.Write, "text"
	if in.Outline {
		write, what = article.Outline, "heading"
	}
	text := write(body, format)
	if text == "" {
		c.Warn("no %s is visible; `safari snapshot` shows what is there", what)
	}
	return markIncomplete(c, reply.New().Set("url", c.Tab.Page.URL).Content("text", text), missing), nil
}
