package sites

import (
	"cmp"
	"fmt"
	"strings"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/memory"
	"safari/internal/memory/profile"
	"safari/internal/memory/site"
	"safari/internal/page"
	"safari/internal/redact"
	"safari/internal/reply"
)

// recipeRun is a recipe under way.
type recipeRun struct {
	*engine.Call
	steps        *engine.Sequence
	app          site.App
	origin       command.Origin // the last one seen on the host; until then, without a scheme
	begun        bool
	fingerprints []memory.Fingerprint
	checked      string            // the path last compared with its fingerprint
	held         map[string]string // extracted for later steps, and never printed
	cut          bool              // an extracted text was cut
	extracted    map[string]string
	value        *string
	effect       fault.Effect
	drift        *reply.Reply
	force        bool
	rows         [][]string // of the last table step without a file
	outcome
}

type stepReport struct {
	Line    int    `json:"line"`
	Action  string `json:"action"`
	Locator string `json:"locator,omitempty"`
	OK      bool   `json:"ok"`
	Changes string `json:"changes,omitempty"`
}

func (r *recipeRun) reply(reports []stepReport) *reply.Reply {
	out := cmp.Or(r.drift, reply.New()).Effect(r.effect).Set("steps", reports)
	r.addFiles(out)
	if r.cut {
		out.Cut("an extracted text is longer than --max-bytes")
	}
	if len(r.extracted) > 0 {
		out.Set("extracted", r.extracted)
	}
	for _, report := range reports {
		if text, ok := r.extracted[report.Locator]; ok && report.Action == profile.Extract && r.value != nil && text != *r.value {
			out.Say("%s: %s", report.Locator, text)
		}
	}
	return out
}

// follow takes a plan's steps, up to the first that fails. With tell, it reports each as it goes.
func (r *recipeRun) follow(plan profile.Plan, tell bool) (reports []stepReport, err error) {
	r.held, r.extracted, r.value, r.rows, r.mayHaveSent = map[string]string{}, map[string]string{}, nil, nil, false
	for i, step := range plan.Steps {
		report := stepReport{Line: step.Line, Action: step.Action, Locator: step.Locator}
		name := fmt.Sprintf("step %d of %d (%s, line %d)", i+1, len(plan.Steps), strings.TrimSpace(step.Action+" "+step.Locator), step.Line)
		changes, err := r.take(step)
		r.begun = true
		if report.OK = err == nil; tell && len(r.held) == 0 { // a page may echo what was held
			report.Changes = changes
		}
		if reports = append(reports, report); err != nil {
			return reports, r.stopped(name, step, err)
		}
		if tell {
			_, _ = fmt.Fprintln(r.Stderr(), reply.Printable(redact.Text(strings.TrimSpace(name+": ok\n"+report.Changes))))
		}
	}
	return reports, nil
}

func (r *recipeRun) stopped(name string, step profile.Step, err error) error {
	if fault.Is(err, fault.NotFound, fault.Hidden, fault.Covered, fault.Timeout, fault.Assertion) {
		err = cmp.Or(r.checkSignIn(true), err)
	}
	failure := *fault.From(err)
	failure.Message = name + ": " + failure.Message
	switch {
	case failure.Code == fault.AuthWall:
		failure.Next = "have the user sign in, with `safari handoff 'Please sign in'`"
	case failure.Code == fault.Guarded && step.Action == profile.Click:
		failure.Next = "if the recipe is meant to submit, ask the user to make this a submit step"
	case fault.Is(err, fault.NotFound, fault.Ambiguous) && step.Locator != "":
		failure.Next = "check the arguments; if they are right the site has drifted, so look at the page and propose a new locator"
	}
	return &failure
}

// checkSignIn stops at a sign-in. A page that only has a password field counts if something is amiss already.
func (r *recipeRun) checkSignIn(isAmiss bool) error {
	if r.Tab == nil {
		return nil
	}
	found, err := r.Tab.Page.SignIn(r.Ctx)
	if at, _ := locationOf(r.Tab.Page.URL); err == nil && (found.Certain || isAmiss && (found.Possible || namesSignIn(at.path))) {
		return fault.New(fault.AuthWall, "the tab shows a sign-in at %s%s", at.origin, at.path)
	}
	return nil
}

// take runs one step, and returns what it changed on the page.
func (r *recipeRun) take(step profile.Step) (changes string, err error) {
	switch step.Action {
	case profile.Navigate:
		return "", r.navigate(step.Target)
	case profile.Expect:
		if step.Target == profile.ARedirect {
			return "", r.expectRedirect()
		}
		return "", r.expectWrite()
	case profile.WaitURL: // the way there may lead through another host
		if _, err := r.send("", []string{"wait", "--url=" + step.Target}); err != nil {
			return "", err
		}
		_, err := r.onHost()
		return "", err
	}
	at, err := r.onHost()
	if err == nil {
		err = r.checkStructure(at, step)
	}
	if err != nil {
		return "", err
	}
	if step.Action == profile.Extract || step.Action == profile.Return {
		return "", r.read(step, at)
	}
	words, args := r.commandFor(step, at)
	from := page.Departure{Document: r.Tab.State.Document, URL: r.Tab.Page.URL, Moves: page.AnyMoves}
	isChecked := profile.MaySend(step.Action) && step.File == "" && (r.hasNext || step.Action == profile.Submit)
	var complaints []string
	if isChecked {
		complaints, _ = r.Tab.Page.Complaints(r.Ctx, page.Target{}) // the step will meet the same failure
	}
	r.writes = nil
	result, _ := r.send(at.origin, words, args...)
	result.Field("changes", &changes)
	if step.Action == profile.Table && step.File == "" {
		result.Field("rows", &r.rows)
	}
	if err = r.verify(step, result, from); err == nil && isChecked {
		err = r.checkComplaints(step, complaints)
	}
	return changes, err
}

// commandFor writes a step as the action that it stands for.
func (r *recipeRun) commandFor(step profile.Step, at location) (words, args []string) {
	words, args = []string{step.Action}, []string{step.Target}
	value := *cmp.Or(step.Value, new(r.held[step.From]))
	flag := func(name, value string, isGiven bool) {
		if isGiven {
			words = append(words, "--"+name+"="+value)
		}
	}
	switch step.Action {
	case profile.Type: // so that a second run does not append to the first
		words, args = []string{"fill"}, append(args, value)
	case profile.Append:
		words, args = []string{"type"}, append(args, value)
	case profile.Select, profile.Upload:
		args = append(args, value)
	case profile.Press:
		args = []string{value}
		flag("target", step.Target, step.Locator != "")
	case profile.WaitText:
		words, args = []string{"wait", "--text=" + step.Target}, nil
	case profile.Download:
		if args = append(args, step.File); step.Locator == "" && strings.HasPrefix(step.Target, "/") {
			args[0] = string(at.origin) + step.Target
		}
	case profile.Submit:
		flag("download", step.File, step.File != "")
	case profile.PDF:
		args = []string{step.File}
		flag("target", step.Target, step.Locator != "")
	case profile.Table:
		flag("next", value, step.Value != nil)
		flag("all", "true", step.Value == nil)
		flag("out", step.File, step.File != "")
		flag("max-bytes", "0", true) // the run's own reply is cut
	}
	flag("force", "true", r.force && step.File != "")
	return words, args
}

func (r *recipeRun) send(origin command.Origin, words []string, args ...string) (*reply.Result, error) {
	result := r.steps.Step(origin, words, args...)
	if result.Effect != fault.None {
		r.effect = result.Effect
	}
	r.note(result)
	if result.Err != nil {
		return result, result.Err
	}
	return result, nil
}

// isOnSite holds a recipe to its port only at the start, since its own steps
// may lead to another port of the host.
func (r *recipeRun) isOnSite(at location) bool {
	return at.host == r.app.Host && (r.begun || !r.app.HasOwnPort() || at.app() == r.app)
}

func (r *recipeRun) onHost() (location, error) {
	at, err := locate(r.Call)
	if err != nil {
		return at, err
	}
	if r.isOnSite(at) {
		r.origin = at.origin
		return at, nil
	}
	if at.host != r.app.Host && namesSignIn(string(at.host)+at.path) {
		return at, fault.New(fault.AuthWall, "the tab has left %s for a sign-in at %s", r.app.Host, at.host)
	}
	return at, fault.New(fault.Stale, "the tab is on %s, and the recipe is for %s", at.app(), r.app).Then("open a page of %s first", r.app)
}

// checkStructure looks at each page once, before the first step that acts on it.
func (r *recipeRun) checkStructure(at location, step profile.Step) error {
	index := site.Best(r.fingerprints, at.path, routeOf)
	if index < 0 || at.path == r.checked || step.Action == profile.Wait {
		return nil
	}
	r.checked = at.path
	out, err := compareStructure(r.Call, r.app.Host, r.fingerprints[index])
	if err != nil {
		r.drift = out
	}
	return err
}

// navigate gives a path the scheme and port at which the recipe last saw its site.
func (r *recipeRun) navigate(address string) error {
	at, err := locate(r.Call)
	if err != nil && (r.Options.Origin != "" && r.Tab != nil || !fault.Is(err, fault.NoTab, fault.Stale, fault.Crashed)) {
		return err
	}
	if !r.isOnSite(at) {
		at.origin = r.origin
	}
	if strings.HasPrefix(address, "/") {
		address = string(cmp.Or(r.Options.Origin, at.origin)) + address
	}
	var checked command.Address
	if err := checked.Set(address); err != nil {
		return err
	}
	if to, _ := locationOf(string(checked)); to.host != r.app.Host || r.Options.Origin != "" && to.origin != r.Options.Origin {
		return fault.New(fault.Stale, "the step leads to %s, which is not both on %s and the --origin", to.origin, r.app.Host).Then("check --origin")
	}
	// The step's reply is not shown, so it must not use up the offer of the profile.
	defer func(visited []string) { r.Session.Visited = visited }(r.Session.Visited)
	isThere := r.Tab != nil && r.Tab.State.Owned && r.Tab.Page.URL == string(checked) && strings.Contains(address, "#")
	result, err := r.send("", []string{"open"}, string(checked))
	if err == nil && isThere { // nothing was loaded, so the page still has what the last row left in it
		result, err = r.send("", []string{"reload"})
	}
	var id string
	if result.Field("tab", &id) && r.Session.Find(id) != nil {
		err = cmp.Or(err, r.Browser.Enter(id))
	}
	if err == nil {
		r.checked, r.begun = "", true
		at, err = r.onHost()
	}
	if to, _ := locationOf(string(checked)); err == nil {
		err = r.checkSignIn(at.path != to.path)
	}
	return err
}

func (r *recipeRun) read(step profile.Step, at location) error {
	defer r.Tab.Page.Pin(string(at.origin))()
	var text string
	if step.Locator == "" {
		document, _, err := r.Tab.Page.Describe(r.Ctx)
		if text = r.Tab.Page.URL; step.Target == "title" {
			text = document.Title
		}
		r.value = &text
		return err
	}
	target, err := page.ParseTarget(step.Target)
	if err == nil {
		text, err = r.Tab.Page.Text(r.Ctx, target)
	}
	switch {
	case err != nil:
		return err
	case step.Into != "":
		r.held[step.Into] = text
		return nil
	case step.Action == profile.Extract:
		clean := redact.Text(text) // before the cut, which could hide a secret from it
		r.extracted[step.Locator] = clean[:reply.PageEnd(clean, r.Options.MaxBytes)]
		r.cut = r.cut || len(r.extracted[step.Locator]) < len(clean)
	}
	r.value = &text
	return nil
}
