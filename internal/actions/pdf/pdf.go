// Package pdf saves a page as a PDF. Safari's dictionary has no export, and its print sheet would take
// the user's screen, so every browser's PDF is made of pictures of the page, with its words beneath them.
package pdf

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"safari/internal/command"
	"safari/internal/download"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/memory/profile"
	"safari/internal/memory/recorder"
	"safari/internal/page"
	"safari/internal/pdfwrite"
	"safari/internal/picture"
	"safari/internal/redact"
	"safari/internal/reply"
	"safari/internal/timing"
)

const (
	maxPages = 200
	// maxStrips ends a page that yields strips of hardly any height.
	maxStrips = 20 * maxPages
)

type input struct {
	Path   string      `arg:"path" help:"the PDF file to write"`
	Target page.Target `flag:"target" help:"only this element, such as a message or a frame"`
	Force  bool        `flag:"force" help:"replace a file that exists"`

	to download.Destination
}

func (in *input) Load(*engine.Call) (err error) {
	if !strings.EqualFold(filepath.Ext(in.Path), ".pdf") {
		return fault.New(fault.BadPath, "%s is not the name of a PDF file", in.Path).Then("give a path that ends in .pdf")
	}
	in.to, err = download.To(in.Path, in.Force)
	return err
}

func (in *input) Acts(string) []recorder.Act {
	return []recorder.Act{{Action: profile.PDF, Target: in.Target, Subject: profile.WholePage, Saves: true}}
}

// Actions lists the package's actions.
func Actions() command.List {
	return command.List{
		engine.Define(command.Action{
			Name: "pdf", Group: "read", Kind: command.Changes, Needs: command.ATab, AnyTab: true, WholePage: true,
			Summary: "Save the whole page as a PDF whose text can be searched", Example: "safari pdf receipt.pdf --force",
			Details: fmt.Sprintf("It shows the page as on the screen, with all of each scrolling pane, on up to %d pages of A4. Secrets are painted over. "+
				"Safari shows the tab meanwhile, then the user's again.", maxPages),
		}, savePDF),
	}
}

func savePDF(c *engine.Call, in *input) (*reply.Reply, error) {
	content, end := in.to.Stream()
	pages, lacks, err := write(c, in.Target, content)
	saved, err := end(err)
	if err != nil {
		return nil, fault.From(err).With(fault.None)
	}
	out := reply.New().Set("path", saved.Path).Set("pages", pages).Set("bytes", saved.Bytes).Say("saved %s, %s", saved.Path, reply.Counted(pages, "page"))
	if c.Tab.CaptureMayBeStale() {
		lacks = append(lacks, "covered")
	}
	for _, lack := range lacks {
		out.Set("incomplete", true)
		c.Warn("incomplete: %s", explain(lack))
	}
	return out, nil
}

func explain(lack string) string {
	switch lack {
	case "wide":
		return "a part of the page scrolls sideways, and is cut off; a larger `safari open URL --size WxH` may fit it"
	case "frame":
		return "a frame of another site is there only as far as it shows, and cannot be searched; open its own address for all of it"
	case "field":
		return "a text field holds more than it shows"
	case "endless":
		return "the page kept growing as it was scrolled, and is cut off"
	case "limit":
		return fmt.Sprintf("the PDF stops at the limit of %d pages; use --target for a part", maxPages)
	case "covered":
		return "the window is covered, so the pictures may show the page as it was earlier; ask the user to uncover it"
	}
	return "a part of the page would not scroll into view; try --target"
}

func write(c *engine.Call, target page.Target, out io.Writer) (pages int, lacks []string, err error) {
	camera, restore, err := c.Tab.Camera()
	if err != nil {
		return 0, nil, fault.From(err)
	}
	defer restore()
	tour, err := c.Tab.Page.StartTour(c.Ctx, target)
	if err != nil {
		return 0, nil, fault.From(err)
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(c.Ctx), timing.ScrollBack)
		defer cancel()
		if err := c.Tab.Page.EndTour(ctx); err != nil {
			c.Warn("the page was not scrolled back: %v", err)
		}
	}()
	known := &redact.Known{Names: c.Session.SecretNames}
	var document *pdfwrite.Document
	var left float64
	for number := 1; ; number++ {
		strip, err := c.Tab.Page.ShowStrip(c.Ctx, number)
		if lacks = strip.Lacks; err != nil {
			return 0, nil, fault.From(err)
		} else if strip.Area == nil {
			break
		} else if document != nil && (document.Pages() >= maxPages-2 || number > maxStrips) {
			lacks = append(lacks, "limit")
			break
		}
		shot, words, err := takeStrip(c, camera, tour, strip, known)
		if err != nil {
			return 0, nil, fault.From(err)
		}
		if document == nil {
			left, document = strip.Area.Left, pdfwrite.New(out, shot.Image().Bounds().Dx(), shot.Scale())
		}
		document.Add(shot.Image(), max(int((strip.Area.Left-left)*shot.Scale()), 0), words)
		c.Progress("page %d", document.Pages()+1)
	}
	if document == nil {
		return 0, nil, fault.New(fault.Hidden, "there is nothing on the screen to picture")
	}
	err = document.Close(known.Text(tour.Title))
	return document.Pages(), lacks, err
}

// takeStrip pictures a strip. A secret is neither in the picture nor among the words.
func takeStrip(c *engine.Call, camera engine.Camera, tour page.Tour, strip page.Strip, known *redact.Known) (*picture.Picture, []pdfwrite.Word, error) {
	_, masks, err := c.Tab.Page.ScrollForCapture(c.Ctx, strip.Scrolled)
	if err != nil {
		return nil, nil, err
	}
	words, err := c.Tab.Page.StripWords(c.Ctx)
	if err != nil {
		return nil, nil, err
	}
	view, err := camera(tour.Viewport)
	if err != nil {
		return nil, nil, err
	}
	shown := page.Area{Right: tour.Viewport.Width, Bottom: tour.Viewport.Height}.Box(strip.Scrolled)
	shot := &picture.Picture{Region: strip.Area.Box(strip.Scrolled).Intersect(shown)}
	if shot.Region.Empty() {
		return nil, nil, fault.New(fault.Hidden, "a part of the page is outside the window").Then("try --target")
	}
	if err := shot.Add(view, shown, shown.Y); err != nil {
		return nil, nil, err
	}
	markSecrets(words, known)
	for _, word := range words {
		if word.Secret {
			masks = append(masks, word.Box(strip.Scrolled))
		}
	}
	for _, mask := range masks {
		shot.Mask(mask)
	}
	var placed []pdfwrite.Word
	for i, word := range words {
		box := word.Box(strip.Scrolled)
		middle := picture.Box{X: box.X + box.Width/2 - 1, Y: box.Y + box.Height/2 - 1, Width: 2, Height: 2}
		if word.Outside || word.Text == "" || box.Empty() || slices.ContainsFunc(masks, func(mask picture.Box) bool { return !mask.Intersect(middle).Empty() }) {
			continue
		}
		placed = append(placed, pdfwrite.Word{Text: word.Text, Box: shot.Pixels(box), Spaced: i+1 < len(words) && !words[i+1].Joined})
	}
	return shot, placed, nil
}

// markSecrets marks the words that redaction takes out of their text.
func markSecrets(words []page.Word, known *redact.Known) {
	var wholes []string
	wholeOf := make([]int, len(words))
	for i, word := range words {
		if !word.Joined || i == 0 {
			wholes = append(wholes, "")
		}
		wholeOf[i] = len(wholes) - 1
		wholes[wholeOf[i]] += word.Text
	}
	counts := map[string]int{}
	for _, whole := range wholes {
		counts[whole]++
	}
	for whole := range strings.SplitSeq(known.Text(strings.Join(wholes, " ")), " ") {
		counts[whole]--
	}
	for i := range words {
		// A field's value is one word with spaces in it.
		if whole := wholes[wholeOf[i]]; strings.Contains(whole, " ") && known.Text(whole) != whole || !strings.Contains(whole, " ") && counts[whole] > 0 {
			words[i].Secret = true
		}
	}
}
