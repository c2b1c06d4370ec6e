package browser

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"webagent/internal/testkit/testsite"
)

// ticks lets the page's own timer run a few times between two actions, as it would while a model thinks.
func (f *fixture) ticks(n int) *fixture {
	f.t.Helper()
	for goal := len(f.site.Reports()) + n; len(f.site.Reports()) < goal; {
		f.ok(f.Wait(f.ctx, 40*time.Millisecond, ""))
	}
	return f
}

func (f *fixture) state() string {
	return fmt.Sprint(f.last.View.Content, f.last.View.Controls, f.last.View.Look)
}

func TestWhatChangesByItselfIsLeftOutOfTheFingerprint(t *testing.T) {
	const buttons = `<p>Guests: <b>1</b></p><button>Dead</button><button onclick="$('b').textContent++">More</button>`
	for name, c := range map[string]struct{ html, tick string }{
		"a clock":              {"<p id=n></p>", "n.textContent = new Date().toISOString()"},
		"a clock with a date":  {"<p id=n></p>", "n.textContent = '20% off until 25/2030: ' + count + ' s'"},
		"a clock in a field":   {"<input id=n>", "n.value = Date.now(); n.title = n.value"},
		"a feed that grows":    {"<ul id=n></ul>", "n.insertAdjacentHTML('beforeend', '<li><a href=#>Story ' + Math.random() + '</a>')"},
		"a feed that shifts":   {"<div id=n><p>a<p>b</div>", "n.insertAdjacentHTML('afterbegin', '<p>' + Math.random()); n.lastChild.remove()"},
		"a carousel":           {"<div id=n><p>A<p hidden>B<p hidden>C<p hidden>D<p hidden>E</div>", "[...n.children].forEach((p, i) => p.hidden = i != count % 5)"},
		"an animation by hand": {"<div id=n>*</div>", "n.style.marginLeft = count + 'px'"},
		"a rebuilt widget":     {"<div id=n></div>", "n.innerHTML = `<div id=x${count}><span>Now</span> <b>${Math.random()}</b></div>`"},
		"a clock in a frame":   {"<iframe id=n srcdoc='<p>0'></iframe>", "n.contentDocument.body.firstChild.textContent = count"},
		"rotating adverts":     {"<iframe id=n></iframe>", "n.srcdoc = 'Advert ' + count"},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, buttons+c.html+"<script>let count = 0; setInterval(() => { count++; "+c.tick+"; report(count) }, 90)</script>")
			before := f.ticks(4).click("Dead").state()
			if after := f.ticks(2).click("Dead").state(); after != before {
				t.Errorf("a dead click changed the state from\n%s\nto\n%s", before, after)
			}
			if f.ticks(2).click("More").state() == before {
				t.Error("a real change was taken for noise")
			}
		})
	}
}

func TestProgressAndLateEffectsAreNoNoise(t *testing.T) {
	for name, c := range map[string]struct{ html, script string }{
		"a progress bar":  {"<progress id=n max=1000></progress>", "setInterval(() => report(++n.value), 70)"},
		"a percentage":    {"<p id=n></p>", "let done = 0; setInterval(() => report(n.textContent = 'Exporting ' + ++done + '%'), 70)"},
		"a count of work": {"<p id=n></p>", "let done = 0; setInterval(() => report(n.textContent = 'Imported ' + ++done + ' rows'), 70)"},
		"a delayed count": {"<p id=n>0</p>", "$('button').onclick = () => { setTimeout(() => report(n.textContent += '…'), 510); setTimeout(() => report(n.textContent = parseInt(n.textContent) + 1), 600) }"},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, "<button>Go</button>"+c.html+"<script>"+c.script+"</script>")
			seen := map[string]bool{}
			for range 3 {
				seen[f.click("Go").ticks(2).ok(f.Wait(f.ctx, 0, "")).state()] = true
			}
			if len(seen) != 3 {
				t.Errorf("saw only %v", seen)
			}
		})
	}
}

func TestTheFingerprintIgnoresGeneratedNames(t *testing.T) {
	f := open(t, `<main></main><script>function draw() { const n = Math.random() * 1e9 | 0;
		$('main').innerHTML = '<img src="/a.png?t=' + Date.now() + '"><button id=b' + n + ' class=css-' + n + ' data-key=' + n + ' onclick=draw()>Update</button>' } draw()</script>`)
	if before := f.click("Update").state(); f.click("Update").says("Nothing changed").state() != before {
		t.Error("a rebuilt page counts as a new one")
	}
}

func TestTheFingerprintSeesQuietChanges(t *testing.T) {
	for name, change := range map[string]string{
		"a class":        "$('p').className = 'step-' + n",
		"a style":        "$('p').style.opacity = 1 / (n + 1)",
		"a canvas":       "$('canvas').getContext('2d').fillRect(n * 9, 0, 2, 40)",
		"a picture":      "$('img').src = '/photo?n=' + n",
		"below the fold": "$('footer').textContent = n",
		"a blank row":    "$('footer').append(document.createElement('input'))",
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, `<button onclick="n++; `+change+`">Go</button><p>Text</p><canvas></canvas><img><footer style="margin-top:4000px"></footer><script>let n = 0</script>`)
			if before := f.click("Go").state(); f.click("Go").state() == before || !f.last.Changed {
				t.Error("the change was not seen")
			}
		})
	}
}

func TestWhatDiffersOnEachLoadIsNoise(t *testing.T) {
	loads := 0
	f := open(t, func(*http.Request) string {
		loads++
		return fmt.Sprintf(`<p id=p></p><script>p.append('Made at ' + Date.now() + ' in 0.0%d s')</script><div class=advert>Offer %[1]d</div><a href=/>Reload</a>`, loads)
	})
	if before := f.state(); f.click("Reload").state() != before {
		t.Errorf("the state went from\n%s\nto\n%s", before, f.state())
	}
}

func TestAConfirmationCountsEvenIfItWasThereBefore(t *testing.T) {
	f := open(t, `<p></p><button onclick="$('p').textContent = 'Invitation sent'">Invite</button><button onclick="$('p').textContent = 'Not sent'">Broken</button>`)
	if !f.click("Invite").click("Invite").says(`says again: "Invitation sent"`).last.Confirmed || f.click("Broken").last.Confirmed {
		t.Error("the wrong action is confirmed")
	}
}

func TestWhatVanishesFromTheEndIsAChange(t *testing.T) {
	for _, vanish := range []string{"parentNode.remove()", "parentNode.hidden = true", "setTimeout(() => parentNode.remove(), 50)"} {
		open(t, `<ul><li>Milk<li>Tea <button onclick="`+vanish+`">Drop</button></ul>`).click("Drop").says(`Gone: "Tea`)
	}
}

func TestALargePageShowsChangesThatLeaveItsTreeAlone(t *testing.T) {
	f := open(t, `<style>p { display: none } #menu:hover + p, p:target { display: block }</style>
		<button id=menu>Menu</button><p>Opened</p><a href=#tab>Tab</a><p id=tab>Second</p><input aria-label=Code><button onclick="$('input').value = 7">Set</button>
		<button popovertarget=tip>Help</button><div id=tip popover>A tip</div><button>Dead</button>`+testsite.Repeat(10_000, "<div><b>Row</b> %d</div>"))
	f.click("Dead").says("Nothing changed")
	f.ok(f.Hover(f.ctx, f.ref("Menu"))).says("Opened")
	f.ok(f.Hover(f.ctx, f.ref("Dead"))).says(`Gone: "Opened"`)
	f.click("Set").says("!Nothing changed").click("Help").says("A tip").click("Help").says("Gone").click("Dead").says("Nothing changed")
	f.click("Tab").says("Second")
	before := f.last.View.Look
	f.ok(f.Scroll(f.ctx, "down", ""))
	if f.last.View.Look == before {
		t.Error("scrolling left the look as it was")
	}
}
