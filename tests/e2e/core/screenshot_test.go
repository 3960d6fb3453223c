package core_test

import (
	"image"
	"image/color"
	"image/png"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestScreenshots(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<style>body { margin: 0 }</style><div style="height:900px;background:#f00"><button style=margin:100px>Go</button>
		<input aria-label="Card number" value=4111 style="position:absolute;left:300px;top:200px;height:40px"></div>
		<div id=g style="height:1000px;width:200px;background:#0f0"></div><div style="height:150px;background:#00f"></div>`)
	path := tool.File("a b.png", "old")
	take := func(flags ...string) image.Image {
		tool.OK(append([]string{"screenshot", path}, flags...)...)
		file, err := os.Open(path)
		require.NoError(t, err)
		defer file.Close()
		picture, err := png.Decode(file)
		require.NoError(t, err)
		return picture
	}
	// Places and sizes are in CSS pixels, of which a Mac's screen may draw each as four.
	scale := 1
	at := func(picture image.Image, x, y int) color.Color {
		return harness.Primary(picture.At(x*scale, y*scale))
	}
	red, green, blue := color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}, color.RGBA{B: 255, A: 255}

	tool.Soon(fault.NotFound, "screenshot", path, "--target", "#none")
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "old", string(kept))
	tool.Fails(fault.BadPath, "screenshot", tool.File("thesis.docx", "x"))

	tool.JS("scrollTo(0, 30)")
	full := take("--full")
	if harness.Browser() == harness.Safari && full.Bounds().Dy() > 2050 {
		scale = 2
	}
	assert.Equal(t, 2050*scale, full.Bounds().Dy())
	assert.Equal(t, []color.Color{red, red, green, green, blue, blue},
		[]color.Color{at(full, 9, 0), at(full, 9, 899), at(full, 9, 900), at(full, 9, 1899), at(full, 9, 1900), at(full, 9, 2049)})
	part := take("--target", "#g")
	assert.Equal(t, image.Pt(200, 1000).Mul(scale), part.Bounds().Size())
	assert.Equal(t, []color.Color{green, green}, []color.Color{at(part, 0, 0), at(part, 199, 999)})
	tool.Expect("scrollY", "30")

	view := take()
	assert.Equal(t, red, at(view, 99, 75))
	for x := 302; x < 380; x++ {
		assert.Equal(t, color.RGBA{R: 0x60, G: 0x60, B: 0x60, A: 255}, at(view, x, 192), "the card number is painted over")
	}
	assert.NotEqual(t, red, at(take("--annotate"), 99, 75), "the button is outlined")
	assert.Contains(t, tool.OK("screenshot", path, "--annotate").Text("text"), `button "Go" [ref=`)
}
