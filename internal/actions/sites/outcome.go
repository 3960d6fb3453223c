package sites

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"safari/internal/fault"
	"safari/internal/memory/profile"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/timing"
)

// outcome is what a run's steps have sent and saved.
type outcome struct {
	// hasNext says that another row's load may follow, and would cut short what is still under way.
	hasNext bool
	// writes are those of the last step that acted.
	writes []write
	// unanswered is where a load began that has not arrived.
	unanswered *page.Departure
	// mayHaveSent says that the plan under way has sent something, or that we cannot tell.
	mayHaveSent bool
	files       []string
	incomplete  bool
}

type write struct {
	Method, URL string
	Status      int
}

func isSet(result *reply.Result, name string) (value bool) {
	result.Field(name, &value)
	return value
}

// note takes from a step's result what it sent and saved.
func (o *outcome) note(result *reply.Result) {
	var sent, unchecked []write
	result.Field("sent", &sent)
	result.Field("unchecked", &unchecked)
	o.writes = slices.Concat(o.writes, sent, unchecked)
	o.mayHaveSent = o.mayHaveSent || len(sent)+len(unchecked) > 0
	o.incomplete = o.incomplete || isSet(result, "incomplete")

	var path, folder string
	var downloads []string
	if result.Field("path", &path) {
		o.files = append(o.files, path)
	}
	result.Field("downloads", &downloads)
	result.Field("downloads_folder", &folder)
	for _, name := range downloads {
		o.files = append(o.files, filepath.Join(folder, name))
	}
}

func (o *outcome) addFiles(out *reply.Reply) {
	if len(o.files) > 0 {
		out.Set("files", o.files)
	}
	for _, path := range o.files {
		out.Say("saved %s", reply.OneLine(path))
	}
	if o.incomplete {
		out.Set("incomplete", true)
	}
}

// verify follows a step to its end, and fails it if the site refused what it sent.
func (r *recipeRun) verify(step profile.Step, result *reply.Result, from page.Departure) error {
	var downloads []string
	result.Field("downloads", &downloads)
	isPending := isSet(result, "pending") && len(downloads) == 0
	if profile.MaySend(step.Action) && result.Effect != fault.None {
		r.mayHaveSent = r.mayHaveSent || step.Action == profile.Submit || result.Err != nil || isPending
	}
	if result.Err != nil {
		return result.Err
	}
	if r.unanswered = nil; isPending {
		r.unanswered = &from
	}
	if r.hasNext {
		if err := r.awaitLoad(); err != nil {
			return err
		}
	}
	if (r.hasNext || step.Action == profile.Submit) && isSet(result, "busy") && len(r.writes) > 0 {
		// Only a next row could cut them short, so a page that is never idle does not fail a single run.
		if _, err := r.send("", []string{"wait", "--idle"}); err != nil && (r.hasNext || !fault.Is(err, fault.Timeout)) {
			return err
		}
	}
	if r.hasNext || step.Action == profile.Submit {
		if err := r.checkAnswers(); err != nil {
			return err
		}
	}
	if isPending || isSet(result, "navigated") {
		return r.checkSignIn(false)
	}
	return nil
}

// awaitLoad waits for a load that the last step began.
func (r *recipeRun) awaitLoad() error {
	from := r.unanswered
	if r.unanswered = nil; from == nil {
		return nil
	}
	_, err := r.Tab.Page.AwaitLoad(r.Ctx, *from, timing.Load, timing.Load)
	if errors.Is(err, page.ErrNotCommitted) {
		return fault.New(fault.Timeout, "the site did not answer the step")
	}
	return err
}

// expectRedirect stands in for the status of a form's answer, which WebKit does not tell.
func (r *recipeRun) expectRedirect() error {
	if err := r.awaitLoad(); err != nil {
		return err
	}
	document, _, err := r.Tab.Page.Describe(r.Ctx)
	if err == nil && !document.Redirected {
		return fault.New(fault.NotVerified, "the site did not redirect, as it does when it takes the form").Then("read the page for the reason")
	}
	return err
}

// checkAnswers goes by the site's own answers, and not by those of its trackers.
func (r *recipeRun) checkAnswers() error {
	for _, sent := range r.writes {
		to, _ := locationOf(sent.URL)
		switch isOwn := strings.HasSuffix(string(to.host), strings.TrimPrefix(string(r.app.Host), "www.")); {
		case isOwn && sent.Status == 401:
			return fault.New(fault.AuthWall, "the site answered %s %s with status 401", sent.Method, sent.URL)
		case isOwn && sent.Status >= 400:
			return fault.New(fault.NotVerified, "the site answered %s %s with status %d", sent.Method, sent.URL, sent.Status).Then("read the page for the reason")
		}
	}
	return nil
}

// checkComplaints fails a write after which the page shows a new error, as a refused form does, or is an error page.
func (r *recipeRun) checkComplaints(step profile.Step, before []string) error {
	if len(r.writes) == 0 {
		return nil
	}
	var target page.Target
	if step.Locator != "" {
		target, _ = page.ParseTarget(step.Target) // the step has used it
	}
	now, err := r.Tab.Page.Complaints(r.Ctx, target)
	if now = slices.DeleteFunc(now, func(text string) bool { return slices.Contains(before, text) }); len(now) > 0 {
		return fault.New(fault.NotVerified, "the site seems to have refused it, and says %q", strings.Join(now, "; ")).Then("correct what it names")
	}
	return err
}

// expectWrite fails a step that the page has turned down by itself, as it does a field that is not valid.
func (r *recipeRun) expectWrite() error {
	if len(r.writes) == 0 {
		if _, err := r.send("", []string{"wait", "--idle"}); err != nil && !fault.Is(err, fault.Timeout) {
			return err
		}
	}
	if len(r.writes) == 0 {
		return cmp.Or(r.checkSignIn(false), error(fault.New(fault.NotVerified, "the step before sent nothing").Then("read the page for the reason")))
	}
	return r.checkAnswers()
}
