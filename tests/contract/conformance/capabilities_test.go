package conformance

import (
	"bytes"
	"image/color"
	"image/png"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func capabilityChecks() []check {
	return named(checkCaptureShowsItsOwnViewport, checkInputIsTrustedAndExact, checkInputThatRaisesADialog)
}

func checkCaptureShowsItsOwnViewport(t *trial) {
	capturer := capability[browser.Capturer](t)
	tab := t.open(`<div style="position:fixed;inset:0;background:#f00"></div>`)
	t.open(`<div style="position:fixed;inset:0;background:#00f"></div>`)
	viewport := t.stage(tab, false)
	data, err := capturer.Capture(t.ctx, tab, viewport)
	require.NoError(t, err)
	picture, err := png.Decode(bytes.NewReader(data))
	require.NoError(t, err)
	box := picture.Bounds()
	assert.InEpsilon(t, viewport.Width/viewport.Height, float64(box.Dx())/float64(box.Dy()), 0.01)
	for _, y := range []int{box.Min.Y + 2, box.Max.Y - 3} {
		assert.Equal(t, color.RGBA{R: 255, A: 255}, harness.Primary(picture.At(box.Dx()/2, y)))
	}
}

func checkInputIsTrustedAndExact(t *trial) {
	inputter := capability[browser.Inputter](t)
	tab := t.open(`<input id=a style="position:fixed;left:100px;top:50px;width:200px;height:40px"><input id=b>
		<script>a.onclick = e => log([e.isTrusted, e.clientX, e.clientY]); onkeydown = e => window.last = e</script>`)
	viewport := t.stage(tab, true)
	send := func(input browser.Input) error {
		input.Viewport = viewport
		return inputter.Input(t.ctx, tab, input)
	}
	require.NoError(t, send(browser.Input{Kind: browser.MovePointer, X: 120, Y: 60}))
	t.await(tab, "a.matches(':hover')", "true")
	require.NoError(t, send(browser.Input{Kind: browser.Click, X: 150, Y: 70}))
	t.await(tab, "L", "true,150,70")

	require.NoError(t, send(browser.Input{Kind: browser.TypeText, Text: "aB 1!?x"}))
	require.NoError(t, send(browser.Input{Kind: browser.PressKey, Key: browser.Key{Name: "Backspace"}}))
	want := "aB 1!?"
	t.await(tab, "a.value", want)
	for _, text := range []string{"¼ é É 日本", "x🔒"} {
		if err := send(browser.Input{Kind: browser.TypeText, Text: text}); err == nil {
			want += text
		} else {
			assert.Equal(t, fault.None, t.fails(fault.Unsupported, err))
		}
		t.await(tab, "a.value", want)
	}

	for _, name := range []string{"Home", "End", "PageUp", "ArrowLeft", "ArrowDown", "Delete", "Escape", "Enter", "F2"} {
		require.NoError(t, send(browser.Input{Kind: browser.PressKey, Key: browser.Key{Name: name}}))
		t.await(tab, "[last.key, last.isTrusted, last.shiftKey]", name+",true,false")
	}
	require.NoError(t, send(browser.Input{Kind: browser.PressKey, Key: browser.Key{Name: "ArrowLeft", Shift: true, Alt: true}}))
	t.await(tab, "[last.key, last.shiftKey, last.ctrlKey, last.altKey]", "ArrowLeft,true,false,true")
	require.NoError(t, send(browser.Input{Kind: browser.PressKey, Key: browser.Key{Name: "a", Control: true}}))
	t.await(tab, "[last.key, last.shiftKey, last.ctrlKey, last.altKey]", "a,false,true,false")
	require.NoError(t, send(browser.Input{Kind: browser.PressKey, Key: browser.Key{Name: "Tab"}}))
	t.await(tab, "document.activeElement.id", "b")
}

func checkInputThatRaisesADialog(t *trial) {
	inputter, dialogs := capability[browser.Inputter](t), capability[browser.DialogHandler](t)
	tab := t.open(`<button style="position:fixed;inset:0;width:100%;height:100%" onclick="log(confirm('Sure?'))"></button>`)
	click := browser.Input{Kind: browser.Click, X: 50, Y: 50, Viewport: t.stage(tab, true)}
	for _, want := range []string{"true", "true,true"} {
		if err := inputter.Input(t.ctx, tab, click); err != nil {
			assert.Equal(t, fault.Unknown, t.fails(fault.DialogOpen, err))
		}
		t.awaitDialog(tab)
		require.NoError(t, dialogs.Answer(t.ctx, tab, browser.Answer{Accept: true}))
		assert.Equal(t, want, t.value(tab, "L"))
	}
}
