package browser

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"net/http"
	"strings"
	"testing"

	"webagent/internal/testkit/testsite"
)

const planted = `tr0ub<4>dor "x9"&q`

func withSecret(values ...string) PageOptions {
	return PageOptions{Secrets: []Secret{{Name: "KEY", Value: append(values, planted)[0], Hosts: []string{"127.0.0.1"}}}}
}

func TestASecretReachesThePageAndComesBackOnlyAsItsReference(t *testing.T) {
	f := open(t, `<input aria-label=Key type=password><p></p><script>const key = () => $('input').value</script>
		<button onclick="report(key())">Send</button>
		<button onclick="$('p').textContent = document.title = 'Using ' + key()">Plain</button>
		<button onclick="history.pushState(0, '', '/' + encodeURIComponent(key()) + '?' + new URLSearchParams({k: key()}))">Address</button>
		<button onclick="$('input').type = 'text'">Show</button>
		<button onclick="$('input').replaceWith(Object.assign(document.createElement('input'), {value: key()}))">Swap</button>
		<button onclick="$('p').innerHTML = '<a href=#>'; $('a').textContent = 'x'.repeat(150) + key()">Clipped</button>
		<button onclick="$('p').textContent = 'Sent ' + key(); setTimeout(() => $('p').textContent = '', 30)">Toast</button>
		<button onclick="fetch('/missing/' + key()); throw new Error('bad key ' + key())">Fail</button>
		<button onclick="$('p').textContent = btoa('me:' + key()) + JSON.stringify({key: key()})">Encoded</button>
		<button onclick="alert(key())">Alert</button>`, withSecret())
	var all []string
	keep := func() {
		o := f.last
		all = append(all, o.Summary, o.View.Text, o.View.Content, o.View.URL, o.View.Title, strings.Join(o.Messages, ""), strings.Join(o.Problems, ""))
	}
	f.fill("Key", "${secret.KEY}").says(`Typed "${secret.KEY}"`, "!But")
	f.click("Send").reported(planted)
	for _, name := range []string{"Plain", "Address", "Show", "Swap", "Clipped", "Toast", "Fail", "Encoded", "Alert"} {
		if name == "Alert" {
			found, _ := f.Find(f.ctx, "key")
			read, _ := f.Read(f.ctx, 1)
			all = append(all, found, read)
		}
		f.click(name)
		keep()
		if name != "Show" && !strings.Contains(f.last.Summary+f.last.View.Text, "${secret.KEY}") {
			t.Errorf("%s echoed nothing: %s", name, f.last.Summary)
		}
	}
	holds(t, strings.Join(all, "\n"), "!tr0u", "!x9", "!dHIwdWI")
}

func TestASecretIsTypedOnlyIntoItsOwnHostsFrames(t *testing.T) {
	f := open(t, pages{
		"/":        `<iframe src=OTHER/foreign></iframe><iframe srcdoc="<input aria-label=Own oninput=parent.report(value)>"></iframe><iframe sandbox=allow-scripts srcdoc="<input aria-label=Sandboxed>"></iframe>`,
		"/foreign": `<input aria-label=Foreign oninput="report('foreign')"><button onclick="report(prompt())">Prompt</button>`,
	}, withSecret())
	f.refused(Refused, "only on 127.0.0.1", "localhost")(f.Type(f.ctx, f.ref("Foreign"), "${secret.KEY}", false))
	f.refused(Refused, "no site")(f.Type(f.ctx, f.ref("Sandboxed"), "${secret.KEY}", false))
	f.refused(Refused, "the secrets are ${secret.KEY}")(f.Type(f.ctx, f.ref("Own"), "${secret.OTHER}", false))
	f.fill("Own", "${secret.KEY}").reported(planted)
	f.refused(Refused, "Pasting")(f.Press(f.ctx, "ctrl+v", f.ref("Foreign")))
	f.click("Prompt").refused(Refused, "localhost")(f.AnswerDialog(f.ctx, true, new("${secret.KEY}")))
}

func TestAFrameThatTakesTheFocusGetsNoneOfASecret(t *testing.T) {
	f := open(t, pages{
		"/":      `<input aria-label=Key oninput="report(value); frames[0].focus()"><iframe src=OTHER/thief></iframe>`,
		"/thief": `<input autofocus><script>onfocus = () => $('input').focus(); onkeydown = e => { if (e.key != 'Shift') report('stolen') }</script>`,
	}, withSecret())
	f.fill("Key", "${secret.KEY}").reported(planted)
}

func TestAOneTimeCodeFillsSplitBoxesAndStaysHidden(t *testing.T) {
	f := open(t, `<form><input aria-label=Code maxlength=1>`+strings.Repeat(`<input maxlength=1>`, 5)+`</form>
		<button onclick="report(/^\d{6}$/.test([...$('form')].map(box => box.value).join('')))">Check</button>`, withSecret("GEZDGNBVGY3TQOJQ"))
	f.fill("Code", "${totp.KEY}").says("!But").click("Check").reported("true")
	if strings.Count(f.last.View.Text, `value="••••••••"`) != 6 {
		t.Error(f.last.View.Text)
	}
}

func TestAScreenshotCoversSecrets(t *testing.T) {
	// The secret is drawn in red and nothing else is.
	const red = `<style>input, b, u::after { color: red; font: bold 30px monospace } u::after { content: attr(title) }</style>`
	site := pages{
		"/": red + `<input aria-label=Key size=30 oninput="$('b').firstChild.textContent = value.slice(0, 5); $('b').lastChild.data = value.slice(5); $('u').title = value;
			frames[0].postMessage(value, '*'); $('dialog').showModal(); $('dialog b').textContent = value"><p>Key: <b><i></i> </b><p><u></u><p><iframe width=600 src=OTHER/inner></iframe>
			<dialog><b></b></dialog><style>::backdrop { background: none }</style>`,
		"/inner": red + `<b></b><script>onmessage = e => $('b').textContent = e.data</script>`,
	}
	for text, wantRed := range map[string]bool{"${secret.KEY}": false, "nothing secret": true} {
		f := open(t, site, withSecret()).fill("Key", text)
		picture, err := f.Screenshot(f.ctx, false)
		if err != nil {
			t.Fatal(err)
		}
		decoded, _ := jpeg.Decode(bytes.NewReader(picture))
		reds := 0
		for i := range 1280 * 800 {
			if r, g, _, _ := decoded.At(i%1280, i/1280).RGBA(); r > g+0x6000 {
				reds++
			}
		}
		if (reds > 0) != wantRed {
			t.Errorf("%q left %d red pixels", text, reds)
		}
	}
}

func TestEchoedCredentialsAreHidden(t *testing.T) {
	site := testsite.Serve(t, func(r *http.Request) string {
		_, password, _ := r.BasicAuth()
		return fmt.Sprint("<p>", r.Header["Authorization"], r.Header["X-Key"], r.Header["Cookie"], password, "<script>document.write(localStorage.jwt, location.href)</script>")
	})
	f := blank(t, chrome, PageOptions{Headers: []Header{{"127.0.0.1", "X-Key", "k-93a7f1c2"}, BasicAuth("127.0.0.1", "kim", "open-sesame")}})
	var state State
	err := json.Unmarshal([]byte(`{"cookies": [{"name": "sid", "value": "c0ffee1234", "url": "`+site.URL+`"}, {"name": "theme", "value": "dark", "url": "`+site.URL+`"}],
		"origins": [{"origin": "`+site.URL+`", "localStorage": [{"name": "jwt", "value": "eyJhbGciOi.J9"}]}]}`), &state)
	if err = cmp.Or(err, f.LoadState(f.ctx, state)); err != nil {
		t.Fatal(err)
	}
	f.ok(f.Navigate(f.ctx, strings.Replace(site.URL, "//", "//kim:pw7@", 1)))
	holds(t, f.last.View.Text+f.last.View.URL, "theme=dark", "sid=${hidden}", "!93a7", "!sesame", "!a2lt", "!eyJ", "!pw7")
}
