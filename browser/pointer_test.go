package browser

import (
	"bytes"
	"image/jpeg"
	"testing"

	"webagent/internal/testkit/testsite"
)

func TestClickReaches(t *testing.T) {
	for name, html := range map[string]string{
		"a button far below":       `<div style="height:5000px"></div><button style="position:absolute;top:1100px" onclick="report(event.isTrusted)">Go</button>`,
		"one under a sticky bar":   `<div style="position:fixed;bottom:0;left:0;right:0;height:200px;background:#eee">Cookies</div><button style="margin:700px 0 2000px" onclick="report(true)">Go</button>`,
		"a link that wraps":        `<p style="width:90px">Some text <a href=# aria-label=Go onclick="report(true)">on two</a> lines</p>`,
		"a hidden box's label":     `<input type=checkbox id=c hidden onchange="report(this.checked)"><label for=c>Go</label>`,
		"a clipped box's label":    `<label><input type=radio style="position:absolute;clip:rect(0 0 0 0)" onchange="report(this.checked)"><span>Go</span></label>`,
		"a transparent box":        `<input type=checkbox aria-label=Go style="opacity:0;width:40px;height:40px" onchange="report(this.checked)">`,
		"a card around its button": `<div aria-label=Go style="display:grid;place-items:center;width:200px;height:80px" onclick="report(event.target == this)"><button>Delete</button></div>`,
		"a closed root's slot":     `<div><span>Go</span></div><script>$('div').attachShadow({mode: 'closed'}).innerHTML = '<button onclick="report(true)"><slot></slot></button>'</script>`,
		"one that is still moving": `<style>@keyframes in { from { margin-left: 600px } }</style><button style="animation: in 1.1s linear" onclick="report(true)">Go</button>`,
		"one that never stops":     `<style>@keyframes beat { to { scale: 1.2 } }</style><button style="animation: beat .3s infinite alternate" onclick="report(true)">Go</button>`,
		"a shape":                  `<svg width=200 height=200><circle aria-label=Go cx=50 cy=50 r=30 onclick="report(true)"/></svg>`,
	} {
		t.Run(name, func(t *testing.T) { open(t, html).click("Go").reported("true") })
	}
}

func TestClickRefuses(t *testing.T) {
	f := open(t, `<button onclick="report('buy')">Buy</button><button disabled>Pay</button><select aria-label=Size><option>S</select>
		<button id=gone onclick="report('gone')">Old</button><button id=shy>Shy</button>
		<button onclick="$('div').hidden = $('#shy').hidden = true; $('div').hidden = false; $('#gone').outerHTML = '<button onclick=report(1)>New</button>'">Change</button>
		<div hidden style="position:fixed;inset:0" onclick="report('veil')"><p style="margin-top:300px">Cookie notice</p></div>`)
	buy, old, shy := f.ref("Buy"), f.ref("Old"), f.ref("Shy")
	f.refused(Disabled, `button "Pay" is disabled`)(f.Click(f.ctx, f.ref("Pay"), ClickOptions{}))
	f.refused(Invalid, "select")(f.Click(f.ctx, f.ref("Size"), ClickOptions{}))
	f.refused(Invalid, "left, right or middle")(f.Click(f.ctx, buy, ClickOptions{Button: "fourth"}))
	f.click("Change")
	f.refused(Covered, `button "Buy" is covered by div "Cookie notice"`)(f.Click(f.ctx, buy, ClickOptions{}))
	f.refused(Stale, "no longer on the page")(f.Click(f.ctx, old, ClickOptions{}))
	f.refused(Hidden, "hidden")(f.Click(f.ctx, shy, ClickOptions{}))
	f.reported()
}

func TestAPressThatWouldLandElsewhereIsSwallowed(t *testing.T) {
	f := open(t, `<button onmouseenter="$('a').hidden = false" onclick="report('play')">Play</button>
		<a hidden href=# style="position:fixed;left:0;top:0;width:300px;height:200px" onmousedown="report('advert')" onclick="report('advert')">Win a prize</a>`)
	f.refused(Covered, "Win a prize")(f.Click(f.ctx, f.ref("Play"), ClickOptions{}))
	f.reported()
}

func TestClickSaysWhatChanged(t *testing.T) {
	f := open(t, `<style>.on{color:red}</style><p>Guests: <b>1</b></p><button onclick="$('b').textContent++">More</button><button>Dead</button>
		<button onclick="this.className = 'on'">Seat</button><label><input type=checkbox>Wrap</label><button onclick="$('i').textContent = 'Far'">Below</button>
		<p id=x>Old news</p><button onclick="$('#x').remove()">Drop</button><p style="margin-top:3000px"><i></i></p>`)
	f.click("More").says(`Clicked button "More". New text: "Guests: 2".`)
	if f.click("Dead").says("Nothing changed.").last.Changed {
		t.Error("a dead button counts as a change")
	}
	f.click("Seat").says("looks different")
	f.click("Wrap").says("now checked")
	f.click("Below").says("outside the view")
	f.click("Drop").says(`Gone: "Old news"`)
}

func TestOtherButtonsAndPositions(t *testing.T) {
	f := open(t, `<body style="margin:0"><canvas width=200 height=100 onclick="report(event.offsetX + ',' + event.offsetY)"></canvas>
		<p ondblclick="report('double')" oncontextmenu="report('menu'); return false">File</p>`)
	f.ok(f.Click(f.ctx, f.ref("File"), ClickOptions{Count: 2})).ok(f.Click(f.ctx, f.ref("File"), ClickOptions{Button: "right"}))
	f.ok(f.ClickAt(f.ctx, 30, 40, ClickOptions{})).says("on canvas").reported("double", "menu", "30,40")
	f.refused(Invalid, "outside the view")(f.ClickAt(f.ctx, 5000, 40, ClickOptions{}))
}

func TestHoverMenus(t *testing.T) {
	f := open(t, `<style>li ul{display:none} li:hover > ul{display:block}</style>
		<ul><li>Products<ul><li><a href=# onclick="report('lamps')">Lamps</a></ul></ul><span>Account</span><p></p>
		<script>$('span').addEventListener('mouseenter', () => setTimeout(() => $('p').innerHTML = '<button>Sign out</button>', 200))</script>`)
	f.ok(f.Hover(f.ctx, f.ref("Products"))).click("Lamps").reported("lamps")
	f.ok(f.Hover(f.ctx, f.ref("Account"))).shows(`button "Sign out"`)
}

func TestDragWithDragEvents(t *testing.T) {
	f := open(t, `<div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
		<div style="margin-top:900px;height:90px" ondragover="event.preventDefault()" ondrop="report(event.dataTransfer.getData('text'))">Done</div>`)
	f.shows(`"Card" draggable`, `"Done" dropzone`).ok(f.Drag(f.ctx, f.ref("Card"), f.ref("Done"))).reported("card")
}

func TestDragWithTheMouse(t *testing.T) {
	f := open(t, `<div id=c style="width:80px;cursor:grab">Card</div><h2 style="margin:200px">Bin</h2><script>
		let moves = -1;
		$('#c').onpointerdown = () => moves = 0;
		onpointermove = e => { if (moves >= 0 && e.buttons) moves++ };
		onpointerup = e => report(document.elementFromPoint(e.x, e.y).textContent + (moves > 3))</script>`)
	f.ok(f.Drag(f.ctx, f.ref("Card"), "Bin")).reported("Bintrue")
}

func TestScroll(t *testing.T) {
	f := open(t, `<p>Top</p><p style="margin-top:1300px">Bottom</p><script>addEventListener('wheel', e => report(e.isTrusted))</script>`)
	f.refused(Invalid, "already the top")(f.Scroll(f.ctx, "up", ""))
	f.ok(f.Scroll(f.ctx, "Down", "")).says("to the bottom").shows("Bottom", "!Top").reported("true")
	f.refused(Invalid, "already the bottom")(f.Scroll(f.ctx, "down", ""))
	f.refused(Invalid, "up, down")(f.Scroll(f.ctx, "sideways", ""))
}

func TestScrollChoosesWhatFillsTheView(t *testing.T) {
	f := open(t, `<body style="margin:0;display:flex;height:100vh"><nav aria-label=Side style="width:200px;overflow:auto">`+testsite.Repeat(100, "<p>Folder %d.</p>")+
		`</nav><main style="flex:1;overflow:auto">`+testsite.Repeat(100, "<p>Mail %d.</p>")+"</main>")
	f.ok(f.Scroll(f.ctx, "down", "")).shows("Folder 0.", "!Mail 0.", "Mail 40.")
	f.ok(f.Scroll(f.ctx, "down", f.ref("Side"))).shows("!Folder 0.", "Folder 40.")
}

func TestVirtualList(t *testing.T) {
	f := open(t, `<div id=v style="height:300px;overflow:auto"><div id=rows style="height:30000px;position:relative"></div></div><script>
		const draw = () => $('#rows').innerHTML = Array.from({length: 11}, (_, i) => i + Math.floor($('#v').scrollTop / 30))
			.map(n => '<button style="position:absolute;top:' + n * 30 + 'px" onclick="report(' + n + ')">Row ' + n + '</button>').join('');
		$('#v').onscroll = () => requestAnimationFrame(draw); draw()</script>`)
	f.ok(f.Scroll(f.ctx, "down", "")).ok(f.Scroll(f.ctx, "down", "")).shows(`!"Row 3"`).click("Row 25").reported("25")
}

func TestScreenshotMarksLeaveNoTrace(t *testing.T) {
	f := open(t, `<button style="margin:50px">Go</button>`, PageOptions{Width: 400, Height: 300})
	clean, _ := f.Screenshot(f.ctx, false)
	marked, err := f.Screenshot(f.ctx, true)
	if err != nil {
		t.Fatal(err)
	}
	if size, err := jpeg.DecodeConfig(bytes.NewReader(marked)); err != nil || size.Width != 400 || size.Height != 300 {
		t.Errorf("got %+v, %v", size, err)
	}
	if after, _ := f.Screenshot(f.ctx, false); bytes.Equal(clean, marked) || !bytes.Equal(clean, after) {
		t.Error("the marks were not drawn, or not removed")
	}
	f.click("Go").says("Nothing changed")
}
