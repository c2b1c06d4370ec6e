package loop

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"time"
)

// tongue has a site's few real phrases. Its other words are made up from syllables of its script.
type tongue struct{ code, failed, thanks, empty, syllables string }

var tongues = []tongue{
	{"en", "Something went wrong", "Thank you", "No results", "ta ren mo bil ost ly"},
	{"de", "Vorgang fehlgeschlagen", "Vielen Dank", "Keine Treffer", "ge schä ber lich zu ung"},
	{"fi", "Jokin meni vikaan", "Kiitos", "Ei tuloksia", "kä lo ssa vi tuu nen"},
	{"tr", "Bir sorun oluştu", "Teşekkürler", "Sonuç yok", "ka lı şe gü rük dan"},
	{"ru", "Что-то пошло не так", "Спасибо", "Ничего не найдено", "по ра ски же вол ть"},
	{"el", "Κάτι πήγε στραβά", "Ευχαριστούμε", "Κανένα αποτέλεσμα", "κα λο μη σε τρι ων"},
	{"ar", "حدث خطأ ما", "شكرا لك", "لا توجد نتائج", "ال مر كت سو ين دة"},
	{"hi", "कुछ गलत हो गया", "धन्यवाद", "कोई परिणाम नहीं", "का री मु ने सा पल"},
	{"ja", "エラーが発生しました", "ありがとうございました", "該当なし", "か りん も 山 テ 品"},
	{"zh", "出错了", "谢谢", "没有结果", "山 水 红 品 长 元"},
}

var (
	markups = []string{"semantic", "classes", "bare"}
	noises  = []string{"quiet", "clock", "tracker", "heartbeat", "advert"}
)

// generatedSite serves one case, on the server or through a script that fetches each screen.
type generatedSite struct {
	tongue
	markup, noise string
	client        bool

	mu     sync.Mutex
	random *rand.Rand
	words  map[string]string
	// screen returns the status and the content for a request.
	screen func(r *http.Request) (int, string)
}

func (s *generatedSite) String() string {
	return fmt.Sprint(s.code, " ", s.markup, " ", s.noise, " ", map[bool]string{true: "client", false: "server"}[s.client])
}

// word gives the same made-up word for the same key, and another for every other.
func (s *generatedSite) word(key ...any) string {
	syllables, name := strings.Fields(s.syllables), fmt.Sprint(key...)
	if s.words[name] == "" {
		for n, i := len(s.words)*7+11, 0; i < 5; i++ {
			s.words[name], n = s.words[name]+syllables[n%len(syllables)], n/len(syllables)
		}
	}
	return s.words[name]
}

// control makes a form whose only button has the word for label. fields is more of its markup.
func (s *generatedSite) control(label, method, path, fields string) string {
	button := map[string]string{
		"semantic": `<button>%s</button>`, "classes": `<input type=submit class="btn" value="%s">`,
		"bare": `<span style="cursor:pointer" onclick="this.parentNode.requestSubmit()">%s</span>`,
	}[s.markup]
	if method == "POST" {
		fields += fmt.Sprintf(`<input type=hidden name=_token value=a1%x>`, s.random.Uint64()|1<<60)
	}
	return fmt.Sprintf(`<form method=%s action="%s">%s`+button+`</form>`, method, path, fields, s.word(label))
}

func (s *generatedSite) field(attributes string) string {
	return `<input name=text aria-label="` + s.word("field") + `" ` + attributes + `>`
}

func (s *generatedSite) message(text string) string {
	return fmt.Sprintf(map[string]string{"semantic": `<p role=alert>%s</p>`, "classes": `<div class="toast">%s</div>`, "bare": `<p>%s</p>`}[s.markup], text)
}

func (s *generatedSite) rows(count int, row func(i int) string) (html string) {
	for i := range count {
		html += fmt.Sprintf(map[string]string{"semantic": `<li>%s</li>`, "classes": `<div class=row>%s</div>`, "bare": `<div>%s</div>`}[s.markup], row(i))
	}
	return html
}

const clientScript = `<script>onsubmit = async event => {
	event.preventDefault();
	const form = event.target, to = form.getAttribute('action'), values = Object.fromEntries(new FormData(form));
	const asked = form.method === 'get' ? [to + '?' + new URLSearchParams(values), {}] : [to, {method: 'POST', body: JSON.stringify({...values, sentAt: Date.now()})}];
	document.querySelector('main').innerHTML = await (await fetch(asked[0], {...asked[1], headers: {'X-Part': 1}})).text();
}</script>`

var noiseMarkup = map[string]string{
	"clock":     `<p id=now></p><script>setInterval(() => now.textContent = new Date().toISOString(), 30)</script>`,
	"tracker":   `<script>let seen = 0; onpointerdown = e => { navigator.sendBeacon('/b', e.type); fetch('/v1/collect', {method: 'POST', body: seen++}) }</script>`,
	"heartbeat": `<script>let beat = 0; setInterval(() => fetch('/b', {method: 'POST', body: beat++}), 600)</script>`,
}

func (s *generatedSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/b" || r.URL.Path == "/v1/collect" || r.URL.Path == "/favicon.ico" {
		return
	}
	_ = r.ParseForm()
	if values := map[string]any{}; json.NewDecoder(r.Body).Decode(&values) == nil {
		for name, value := range values {
			r.Form.Set(name, fmt.Sprint(value))
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	status, content := s.screen(r)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	if r.Header.Get("X-Part") != "" {
		fmt.Fprint(w, content)
		return
	}
	noise := noiseMarkup[s.noise]
	if s.noise == "advert" {
		noise = "<p>" + s.word(time.Now().UnixNano()) + "</p>"
	}
	if s.client {
		noise += clientScript
	}
	fmt.Fprintf(w, `<!doctype html><html lang=%s><h1>%s</h1><main>%s</main>%s`, s.code, s.word("site"), content, noise)
}
