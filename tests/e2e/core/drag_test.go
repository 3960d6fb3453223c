package core_test

import (
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

const ticker = `<p id=clock></p><script>setInterval(() => { clock.textContent = Math.random() }, 20)</script>`

func TestADragCapturesThePointerAndMovesOverFrames(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div id=knob style="position:absolute;left:0;top:0;width:20px;height:20px"></div>
		<div id=far style="position:absolute;left:100px;top:3000px;width:200px;height:200px"></div>` + ticker + `<script>
		let grip, frame;
		knob.onpointerdown = e => { grip = [e.offsetX, e.offsetY]; knob.setPointerCapture(e.pointerId) };
		knob.onpointermove = e => { if (!knob.hasPointerCapture(e.pointerId)) return;
			frame = requestAnimationFrame(() => Object.assign(knob.style, {left: e.pageX - grip[0] + 'px', top: e.pageY - grip[1] + 'px'})) };
		knob.onpointerup = () => cancelAnimationFrame(frame);
		knob.onlostpointercapture = e => log(e.altKey)</script>`)
	tool.OK("drag", "#knob", "--by", "200,-5", "--modifiers", "Alt")
	tool.Expect("[knob.offsetLeft, knob.offsetTop]", "[200, -5]")
	tool.OK("drag", "#knob", "#far", "--grab", "2,12", "--at", "32,52")
	tool.Expect("[knob.offsetLeft, knob.offsetTop, L]", "[130, 3040, [true, false]]")
}

func TestDragAndDropFollowsThePagesAnswers(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<p id=card onmousedown="setTimeout(() => card.draggable = true, 100)" ondragend=log(event.dataTransfer.dropEffect)
			ondragstart="event.dataTransfer.effectAllowed = 'move'">Card</p>
		<p id=locked ondragover="event.dataTransfer.dropEffect = 'none'; return false" ondrop=log('locked')>Locked</p>
		<iframe srcdoc="<p id=bin ondragover='return false' ondrop='this.append(` + "`!`" + `); return false'>Bin</p>"></iframe>`)
	assert.Contains(t, tool.Fails(fault.NotVerified, "drag", "#card", "#locked").All(), "does not accept")
	tool.OK("drag", "#card", "#bin")
	tool.Expect("[L, frames[0].bin.textContent]", `[["none", "move"], "Bin!"]`)
}

func TestOnlyThePagesAnswerVerifies(t *testing.T) {
	tool := harness.New(t)
	tool.Open(`<div id=list><p id=item>Item</p></div><p id=zone onmouseenter="this.className = 'is-hovered'">Zone</p>
		<canvas id=sheet onmousemove="event.buttons && this.getContext('2d').fillRect(event.offsetX, event.offsetY, 2, 2)"></canvas>
		<p id=port onmousedown="window.onmouseup = () => wires.innerHTML = '<svg><path d=M0,0L9,9 /></svg>'">Port</p><div id=wires style=pointer-events:none></div>
		<p id=dead>Dead</p><p id=live onclick="setTimeout(() => said.append('Saved'), 50)">Live</p><p id=said></p>` + ticker + `<script>
		let lifted;
		list.onmousedown = () => { lifted = document.body.appendChild(item.cloneNode(true)); lifted.id = '' };
		onmouseup = () => { if (lifted) { lifted.remove(); list.innerHTML += ''; lifted = null; log('released') } }</script>`)
	assert.Contains(t, tool.Fails(fault.NotVerified, "drag", "#item", "#zone").All(), "nothing was seen to move")
	tool.OK("drag", "#sheet", "--by", "30,30")
	tool.Fails(fault.NotVerified, "submit", "#dead")
	tool.OK("submit", "#live")
	tool.OK("drag", "#port", "#zone")
	tool.Expect("[L, said.textContent]", `[["released"], "Saved"]`)

	tool.Open(`<p id=dead>Dead</p><script>setInterval(() => fetch(location.href), 150)</script>`)
	tool.Fails(fault.NotVerified, "submit", "#dead")
}

func TestAnInterruptedDragLetsGoWhereItBegan(t *testing.T) {
	tool := harness.New(t)
	lifted := make(chan struct{})
	tool.Handle("/lifted", func(w http.ResponseWriter, r *http.Request) {
		close(lifted)
		harness.Never(w, r)
	})
	tool.Open(`<p id=item>Item</p><script>let start, moved;
		onmousedown = e => start = e.clientY;
		onmousemove = e => { if (e.buttons) moved ??= fetch('/lifted') };
		onmouseup = e => log(e.clientY - start)</script>`)
	command := tool.Command(t.Context(), "drag", "#item", "--by", "0,300")
	require.NoError(t, command.Start())
	select {
	case <-lifted:
	case <-time.After(harness.Patience):
		t.Fatal("the drag did not begin")
	}
	require.NoError(t, command.Process.Signal(os.Interrupt))
	require.Error(t, command.Wait())
	tool.Expect("L", "[0]")
}
