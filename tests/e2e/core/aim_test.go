package core_test

import (
	"bytes"
	"html"
	"image/color"
	"image/png"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func TestAControlsOwnPartsDoNotCoverIt(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<style>div { position: relative; width: 200px } i { position: absolute; inset: 0 }</style>
		<div onclick=log('drawing')><input id=drawn role=combobox><i>Ann</i></div>
		<div onclick=log('wrapper') style=cursor:pointer><input id=wrapped type=checkbox hidden>Gift</div>
		<div onclick=log('switch')><input id=beside type=checkbox hidden><b style=cursor:pointer>On</b></div>
		<div><input onclick=log('field')><i id=hint style=pointer-events:none>Name</i></div>
		<div><button id=busy onclick=log('busy')>Pay</button><i></i></div>
		<div onclick=log('off')><a id=off href=# style=pointer-events:none>Off</a></div>
		<div><span id=dim style=pointer-events:none onclick=log('dim')>Save</span></div>
		<div onclick=log('card') style=height:150px;cursor:pointer><b id=title style=pointer-events:none>Plan</b></div>
		<svg width=400 height=200>
			<g onclick=log('node')><rect width=90 height=30 /><text id=label x=5 y=20 pointer-events=none>One</text></g>
			<g onclick=log('shape')><text id=under x=105 y=20>Two</text><rect x=100 width=90 height=30 fill=transparent /></g>
			<path id=wire d="M10 50 Q390 50 390 190" fill=none stroke=red stroke-width=4 onclick=log('wire') /></svg>`)
	for _, target := range []string{"#drawn", "#wrapped", "#beside", "#hint", "#title", "#label", "#under", "#wire"} {
		tool.OK("click", target)
	}
	tool.Soon(fault.Covered, "click", "#busy")
	tool.Soon(fault.Disabled, "click", "#off")
	tool.Soon(fault.Disabled, "click", "#dim")
	tool.Expect("L.join(' ')", `"drawing wrapper switch field card node shape wire"`)
}

func TestAimingAndPaintingUnderZoomAndTransforms(t *testing.T) {
	tool := harness.New(t)
	parts := `<p style=margin-left:90px><button onclick=top.log(1) style=background:#0f0>Go</button>
		<input autocomplete=cc-number size=16 value=4111111111111111 style="background:#f00;border:2px solid">`
	for _, style := range []string{"zoom:1.5", "transform:scale(.6)", "transform:rotate(150deg);scale:1.2 .8"} {
		tool.Open(`<div style=height:500px></div><div style="padding:30px;width:520px;` + style + `">` + parts +
			`<iframe width=400 height=80 style="border:4px solid;padding:7px" srcdoc="` + html.EscapeString(parts) + `"></iframe></div>
			<div style=height:2000px></div><script>scrollTo(0, 400)</script>`)
		tool.OK("click", "div > p > button")
		tool.OK("click", "iframe >> button")
		tool.Expect("L", "[1, 1]")
		if tool.Hidden {
			continue // it cannot be pictured
		}
		path := tool.File("card.png", "")
		tool.OK("screenshot", path)
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		picture, err := png.Decode(bytes.NewReader(data))
		require.NoError(t, err)
		counts := map[color.Color]int{}
		for y := range picture.Bounds().Dy() {
			for x := range picture.Bounds().Dx() {
				counts[harness.Primary(picture.At(x, y))]++
			}
		}
		assert.Zero(t, counts[color.RGBA{R: 255, A: 255}], "%s: a card's field shows", style)
		assert.NotZero(t, counts[color.RGBA{G: 255, A: 255}], "%s: the buttons beside the fields show", style)
	}
}
