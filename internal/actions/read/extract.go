package read

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"safari/internal/article"
	"safari/internal/command"
	"safari/internal/download"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/sheet"
)

const (
	usualPages = 100
	maxPages   = 10_000
	maxFields  = 200
)

// listFlags are what `table` and `extract` share.
type listFlags struct {
	CSV   bool        `flag:"csv" help:"print CSV, with an apostrophe before what a spreadsheet would run"`
	All   bool        `flag:"all" help:"scroll through a virtual or endless list, to read all its rows"`
	Next  page.Target `flag:"next" help:"click this Next or Load more control, and read on, to the list's end"`
	Pages *int        `flag:"pages" help:"with --next, the most pages to read; 100 if left out"`
	Out   *string     `flag:"out" help:"write the rows to this .csv or .json file, and print none"`
	Force bool        `flag:"force" help:"with --out, replace a file that exists"`

	to     download.Destination
	format sheet.Format
}

func (in *listFlags) Validate() error {
	switch {
	case in.Pages != nil && !in.Next.Given():
		return fault.New(fault.Usage, "--pages goes with --next")
	case in.Pages != nil && (*in.Pages < 1 || *in.Pages > maxPages):
		return fault.New(fault.Usage, "--pages takes a number from 1 to %d", maxPages)
	case in.Force && in.Out == nil:
		return fault.New(fault.Usage, "--force goes with --out")
	}
	return nil
}

func (in *listFlags) Load(c *engine.Call) (err error) {
	if in.Out != nil {
		if in.format, err = sheet.FormatOf(*in.Out); err == nil {
			in.to, err = download.To(*in.Out, in.Force)
		}
	}
	switch {
	case in.Next.Given() && c.Options.Page > 1:
		return fault.New(fault.Usage, "--page would turn the list's pages again, from where it is now").
			Then("go back to its first page, and use --out FILE or --max-bytes 0")
	case in.Next.Given() || in.Out != nil:
		// Unlike scrolling, these last, so the reply is a change's too.
		changing := *c.Action
		changing.Kind, changing.AnyTab = command.Changes, !in.Next.Given() && !in.All
		c.Action = &changing
	case in.All:
		c.ActAsChange()
	}
	return err
}

type tableInput struct {
	Target page.Target `arg:"target" help:"a table or grid, or an element that holds just one"`
	listFlags
}

type extractInput struct {
	Item  page.Target `arg:"item" help:"matches each item of the list"`
	Field []string    `flag:"field,required" help:"a column, as NAME=TARGET, NAME=TARGET@ATTR or, of the item itself, NAME= or NAME=@ATTR"`
	listFlags

	names  []string
	fields []page.ItemField
}

func (in *extractInput) Validate() error {
	if len(in.Field) > maxFields {
		return fault.New(fault.TooLarge, "there are more than %d fields", maxFields)
	}
	in.names, in.fields = nil, nil
	// An @ within quotes or brackets is a part of the target.
	attribute := regexp.MustCompile(`@([A-Za-z_][\w:-]*)$`)
	for _, given := range in.Field {
		name, source, found := strings.Cut(given, "=")
		if name = strings.TrimSpace(name); !found || name == "" || slices.Contains(in.names, name) {
			return fault.New(fault.Usage, "the field %q needs a name of its own", given).Then("write it like total=.sum or link=a@href")
		}
		var field page.ItemField
		if source = strings.TrimSpace(source); attribute.MatchString(source) {
			at := strings.LastIndexByte(source, '@')
			source, field.Attribute = source[:at], source[at+1:]
		}
		if source != "" && source != "." && source != ":scope" {
			if err := field.Target.Set(source); err != nil {
				return err
			}
		}
		if isRef(field.Target) || source == "" && regexp.MustCompile(`^e\d+$`).MatchString(field.Attribute) {
			return fault.New(fault.Usage, "the field %s is a ref, which names one element and not a part of each item", name).
				Then("use CSS, role= or text=; `safari get html ITEM` shows what an item holds")
		}
		in.names, in.fields = append(in.names, name), append(in.fields, field)
	}
	return in.listFlags.Validate()
}

func isRef(target page.Target) bool { return target.Given() && target.Steps[0].Engine == "ref" }

const pagingHelp = "--next clicks as `click` would, until the control is gone, is disabled or gives nothing new, and leaves the tab on the last page. " +
	"It scrolls through each page that is virtual. A failure midway keeps the rows so far. --all scrolls back afterwards. "

func extractActions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "table", Group: "read", Kind: command.Reads, Needs: command.ATab, WholePage: true, MayClick: true,
			Summary: "Read a table or grid as rows, header first", Example: "safari table '#orders' --csv --max-bytes 0",
			Details: "A cell that spans rows or columns is repeated in each. Rows come in the order shown, with pinned columns joined. " +
				pagingHelp + sweepHelp,
		}, readTable),
		engine.Define(command.Action{
			Name: "extract", Group: "read", Kind: command.Reads, Needs: command.ATab, WholePage: true, MayClick: true,
			Summary: "Read a list of cards or items as rows, header first", Example: "safari extract .order --field total=.sum --field link=a@href",
			Details: "Each field is looked for inside each item. A missing one is empty, several are joined with \"; \", and @href is a whole address. " +
				pagingHelp + sweepHelp,
		}, func(c *engine.Call, in *extractInput) (*reply.Reply, error) {
			return readList(c, page.ListQuery{Target: in.Item, Fields: in.fields, Next: in.Next}, in.names, &in.listFlags)
		}),
	}
}

func readTable(c *engine.Call, in *tableInput) (*reply.Reply, error) {
	query := page.ListQuery{Target: in.Target, Next: in.Next}
	if in.Next.Given() || in.Out != nil {
		return readList(c, query, nil, &in.listFlags)
	}
	table, missing, err := tableOf(c, in.Target, in.All)
	if err == nil && in.All {
		var beyond string
		beyond, err = otherPages(c, query)
		missing = cmp.Or(beyond, missing)
	}
	if err != nil {
		return nil, err
	}
	if len(table.Rows) == 0 {
		c.Warn("the table has no visible rows")
	}
	return listRows(markIncomplete(c, reply.New(), missing), table.Rows, table.HasHeader, in.CSV), nil
}

// tableOf also says what is missing, if anything.
func tableOf(c *engine.Call, target page.Target, scroll bool) (table article.Table, missing string, err error) {
	content, missing, err := contentOf(c, target, true, scroll)
	if err == nil {
		table, err = article.ReadTable(article.Decode(content))
	}
	if drawn := len(table.Rows); table.Declared > drawn && missing != "" {
		missing = fmt.Sprintf("%d of the table's %d rows were read: %s", drawn, table.Declared, missing)
	}
	return table, missing, err
}

// otherPages says that a list has some, if it does.
func otherPages(c *engine.Call, query page.ListQuery) (string, error) {
	pager, err := c.Tab.Page.PagerBeside(c.Ctx, query)
	if err != nil || pager.Target == "" {
		return "", err
	}
	return fmt.Sprintf("the list has other pages, behind %q (%s); on its first page, --next TARGET reads them all", pager.Name, pager.Target), nil
}

func listRows(out *reply.Reply, rows [][]string, hasHeader, asCSV bool) *reply.Reply {
	return reply.List(out, "rows", rows, func(row []string) string {
		if asCSV {
			return article.CSVRow(row)
		}
		line := article.MarkdownRow(row)
		if hasHeader {
			line, hasHeader = line+"\n"+article.MarkdownRule(len(row)), false
		}
		return line
	})
}
