package records_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

// Each is the markup around a paragraph, which is left open.
var (
	unseen = []string{
		`<div style=opacity:0>`, `<div style=opacity:.01>`, `<div style="opacity:0;transition:opacity .3s;position:absolute;top:0">`,
		`<div role=status style="opacity:0;transition:opacity .3s">`, `<div style=content-visibility:hidden>`,
		`<div style=transform:scale(0)>`, `<div style="scale:1 0">`, `<div style=clip-path:inset(100%)>`,
		`<div style="clip-path:inset(0 100% 0 0)">`, `<div style=clip-path:circle(0)>`, `<div style="clip-path:polygon(0 0,100% 0,100% 0,0 0)">`,
		`<div style="position:absolute;clip:rect(0,0,0,0)">`, `<div style=max-height:0;overflow:hidden>`, `<div style=width:0;overflow:hidden>`,
		`<div style=height:20px;overflow:hidden><div style=padding-top:30px>`, `<div style=font-size:0>`, `<div style=text-indent:-9999px>`,
		`<div style=position:absolute;left:-9999px>`, `<div style=width:200px;margin-left:-300px>`,
		`<div style="position:fixed;top:0;right:0;width:200px;transform:translateX(100%)">`, `<div style=position:fixed;top:100%>`,
		`<div style=position:relative;overflow:hidden;height:200px;width:300px><div style=position:absolute;left:100%;width:99px>`,
		`<div style=overflow:hidden><div style="transform:translateY(-200%)">`,
	}
	seen = []string{
		`<div style=opacity:.4>`, `<div style=transform:scale(.8)>`, `<div style="clip-path:inset(1px round 4px)">`,
		`<div style=height:40px;overflow:auto><div style=padding-top:900px>`, `<div style=overflow:auto><div style=margin-left:4000px;width:99px>`,
		`<div style=height:300px;overflow:hidden><div style=padding-top:900px>`, `<div style=height:0>`, `<div style=position:fixed;top:0;left:50%>`,
		`<div style=height:0;overflow:hidden><div style=position:absolute>`, `<div style=position:relative;left:-3000px;width:9px><div style=margin-left:3000px;width:99px>`,
		`<div style=margin-top:5000px;content-visibility:auto>`, `<div style="opacity:0;transition:opacity 1s">`,
	}
)

func TestEveryReadingSeesWhatAPersonSees(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		var page strings.Builder
		for i, open := range unseen {
			fmt.Fprintf(&page, "%s<p>Unseen%dx</p>%s", open, i, strings.Repeat("</div>", strings.Count(open, "<div")))
		}
		for i, open := range seen {
			fmt.Fprintf(&page, "%s<p>Shown%dx</p>%s", open, i, strings.Repeat("</div>", strings.Count(open, "<div")))
		}
		page.WriteString(`<style>.faded { opacity: 0 }</style><p class=faded>Unseen by a rule</p>`)
		tool.Open(page.String())
		for _, command := range [][]string{{"read", "--all"}, {"snapshot"}, {"get", "text"}, {"find", "x"}} {
			text := tool.OK(command...).Stdout
			for i, open := range unseen {
				assert.NotContains(t, text, fmt.Sprintf("Unseen%dx", i), "%s: %s", command, open)
			}
			for i, open := range seen {
				assert.Contains(t, text, fmt.Sprintf("Shown%dx", i), "%s: %s", command, open)
			}
		}
		tool.Soon(fault.Timeout, "wait", "--text", "Unseen")
		tool.JS("document.querySelector('.faded').remove(); document.querySelector('style').remove()")
		tool.OK("wait", "--text", "Shown10x")
		tool.Soon(fault.Timeout, "wait", "--text", "Unseen")
		tool.Soon(fault.Assertion, "assert", "role=status", "--text", "Unseen")
		tool.OK("wait", "role=status", "--gone")
		tool.Soon(fault.Hidden, "read", "role=status")
		assert.Equal(t, false, tool.OK("is", "visible", "role=status").Get("value"))
	})
}

func TestControlsThatAreWorkedUnseenStayListed(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<label><input type=checkbox style=position:absolute;opacity:0> Styled</label>
		<div style=height:0;overflow:hidden><textarea aria-label=Editor></textarea></div>
		<ul><li>Ann <span style=opacity:0><button onclick=log(1)>On hover</button></span></ul>
		<div style=opacity:0>Closed <button>No</button><input aria-label=No></div>
		<button><span style="position:absolute;clip:rect(0,0,0,0)">Menu</span>≡</button>`)
	text := tool.Snapshot()
	for _, row := range []string{`checkbox "Styled"`, `textbox "Editor"`, `button "On hover"`, `button "Menu`} {
		assert.Contains(t, text, row)
	}
	assert.NotContains(t, text, "No")
	tool.OK("wait", "[type=checkbox]")
	tool.OK("click", tool.Ref("On hover"))
	tool.Expect("L", "[1]")
}
