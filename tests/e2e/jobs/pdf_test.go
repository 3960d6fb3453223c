package jobs

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

// textOf has another program read a PDF.
func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := exec.CommandContext(t.Context(), "pdftotext", "-layout", path, "-").CombinedOutput()
	require.NoError(t, err, "%s", text)
	return strings.Join(strings.Fields(string(text)), " ")
}

// redPixels counts them on a PDF's first page.
func redPixels(t *testing.T, path string) (count int) {
	t.Helper()
	require.NoError(t, exec.CommandContext(t.Context(), "pdftoppm", "-png", "-singlefile", path, path).Run())
	file, err := os.Open(path + ".png")
	require.NoError(t, err)
	defer file.Close()
	page, err := png.Decode(file)
	require.NoError(t, err)
	for at := (image.Point{}); at.In(page.Bounds()); at = image.Pt((at.X+1)%page.Bounds().Dx(), at.Y+(at.X+1)/page.Bounds().Dx()) {
		if red, green, _, _ := page.At(at.X, at.Y).RGBA(); red > 0xd000 && green < 0x6000 {
			count++
		}
	}
	return count
}

func lines(name string, count int) (html string) {
	for n := range count {
		html += fmt.Sprintf("<p>%s <b>%d</b>.", name, n)
	}
	return html
}

func assertLines(t *testing.T, text, name string, count int) {
	t.Helper()
	want := strings.NewReplacer("<p>", "", "<b>", "", "</b>", "").Replace(lines(name, count))
	assert.Equal(t, want, strings.Join(regexp.MustCompile(name+` \d+\.`).FindAllString(text, -1), ""))
}

func TestAPDFHasEveryLineOnce(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<style>body { margin-top: 60px } i { color: red; font-size: 40px }</style>
		<div style="position:fixed;top:0;left:0;right:0;height:50px;background:#eee">Juniper Rail</div>
		<div style="position:fixed;bottom:0;left:0;right:0;height:90px;background:#ddd">We use cookies</div>
		<h1 style="position:sticky;top:50px;background:#fff">Receipt JR-7781 €95.00 合计 😀</h1>
		<input type=password value=CANARY-pass> <input value="Ada Lovelace"> <i>CANARY-pass</i> <i>ghp_` + strings.Repeat("aB3", 12) + `</i>` +
		lines("Line", 50) + `<div id=pane style="height:200px;overflow:auto;border:1px solid">` + lines("Term", 30) + `</div>
		<iframe id=frame style="width:90%" srcdoc="` + lines("Note", 12) + `"></iframe>` + lines("End", 20) + `<script>pane.scrollTop = 70; scrollTo(0, 300)</script>`)
	path := filepath.Join(t.TempDir(), "receipt.pdf")
	reply := tool.OK("pdf", path)
	assert.Nil(t, reply.Get("incomplete"), reply.All())
	assert.Greater(t, reply.Get("pages"), 1.0)
	text := textOf(t, path)
	for name, count := range map[string]int{"Line": 50, "Term": 30, "Note": 12, "End": 20} {
		assertLines(t, text, name, count)
	}
	for _, once := range []string{"Juniper Rail", "We use cookies", "Receipt JR-7781 €95.00 合计 😀", "Ada Lovelace"} {
		assert.Equal(t, 1, strings.Count(text, once), once)
	}
	assert.NotRegexp(t, "CANARY|aB3", text)
	assert.Zero(t, redPixels(t, path), "the secrets are painted over")
	tool.Expect("[scrollY, pane.scrollTop, document.getAnimations().length]", "[300, 70, 0]")

	tool.Fails(fault.BadPath, "pdf", path)
	tool.OK("pdf", path, "--target", "#frame", "--force")
	assertLines(t, textOf(t, path), "Note", 12)
	assert.NotContains(t, textOf(t, path), "Line")
}

func TestAPDFSaysWhatItLacks(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div style="width:4000px;color:red;font-size:40px">Wide</div><iframe src="` + harness.OtherSite(tool.Page("Theirs")) + `"></iframe>`)
	path := filepath.Join(t.TempDir(), "wide.pdf")
	reply := tool.OK("pdf", path)
	assert.Equal(t, true, reply.Get("incomplete"))
	assert.Regexp(t, "sideways", reply.All())
	assert.Regexp(t, "frame of another site", reply.All())
	assert.Positive(t, redPixels(t, path))
}
