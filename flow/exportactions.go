package flow

import (
	"cmp"
	"net/http"
	"path/filepath"
	"strings"

	"webagent/internal/text/yamlfile"
)

// action writes a step for which isAction holds, with its effect.
func (x *exporter) action(s step) {
	limit := timeoutField(s.Timeout)
	switch {
	case s.Dialog != nil:
		d := s.Dialog
		says := jsIfGiven(d.Says, func(p phrase) code { return x.phrase(p, "words") })
		answer := jsObject(jsField("accept", jsValue(d.Answer == "accept")), jsField("value", jsIfGiven(d.Value, x.secretText)), jsField("says", says))
		x.line("await flow.answerDialog(%s);", jsJoin(answer, jsOptions(limit)))
	case s.Tab != nil:
		x.line("page = await flow.tab(%s);", jsJoin(jsValue(s.Tab.Number), jsOptions(jsField("close", jsIfSet(s.Tab.Close)), limit)))
	default:
		x.wrap("await flow.act", x.collect(false, func() { x.gesture(s) }), jsOptions(limit))
	}
	if s.Effect != nil {
		x.wrap("await flow.check", x.collect(true, func() { x.effect(*s.Effect) }), jsOptions(limit, "ofEffect: true"))
	}
}

func (x *exporter) gesture(s step) {
	switch {
	case s.Goto != "":
		x.do("await page.goto(flow.address(%s))", x.address(s.Goto))
	case s.Back:
		x.do("await page.goBack()")
	case s.Forward:
		x.do("await page.goForward()")
	case s.Reload:
		x.do("await flow.reload()")
	case s.Resize != "":
		x.do("await flow.resize(%s)", x.text(s.Resize))
	case s.Offline != nil:
		x.do("await flow.setOffline(%t)", *s.Offline)
	case s.Clock != nil:
		x.advancesClock = true
		x.do("await flow.advanceClock(%d)", s.Clock.Advance.Milliseconds())
	case s.Click != nil:
		x.click(*s.Click)
	case s.Fill != nil:
		x.fill(*s.Fill)
	case s.Select != nil:
		form, _ := x.formsOf(s.Select.target, toActOn)
		options := jsOptions(jsField("deselect", jsIfSet(s.Select.Deselect)), jsField("mustStick", jsIfGiven(s.Select.MustStick, jsValue)))
		if s.Select.Option == "" {
			x.refuse("an option with no text", "choose it with press")
		}
		x.do("await flow.select(%s)", jsJoin(x.locator(s.Select.target, toActOn), x.phrase(phrase{Words: s.Select.Option}, form), options))
	case s.Check != nil:
		x.do("await flow.setChecked(%s, true)", x.locator(*s.Check, toActOn))
	case s.Uncheck != nil:
		x.do("await flow.setChecked(%s, false)", x.locator(*s.Uncheck, toActOn))
	case s.Press != nil && s.Press.given():
		x.do("await %s.press(%s)", x.locator(s.Press.target, toActOn), x.keys(s.Press.Key))
	case s.Press != nil:
		x.do("await page.keyboard.press(%s)", x.keys(s.Press.Key))
	case s.Hover != nil:
		x.do("await %s.hover()", x.locator(*s.Hover, toActOn))
	case s.Focus != nil:
		x.do("await %s.focus()", x.locator(*s.Focus, toActOn))
	case s.ScrollTo != nil:
		x.do("await %s.scrollIntoViewIfNeeded()", x.locator(*s.ScrollTo, toRead))
	case s.Scroll != nil:
		to := jsObject(jsField("direction", x.textIfSet(s.Scroll.Direction)), jsField("x", x.textIfSet(s.Scroll.X)), jsField("y", x.textIfSet(s.Scroll.Y)))
		x.do("await flow.scroll(%s, %s)", x.locatorOrPage(s.Scroll.target, toActOn), to)
	case s.Drag != nil && s.Drag.To.given():
		x.do("await %s.dragTo(%s, { steps: 10 })", x.locator(s.Drag.From, toActOn), x.locator(s.Drag.To, toActOn))
	case s.Drag != nil:
		x.do("await flow.dragBy(%s, %v, %v)", x.locator(s.Drag.From, toActOn), s.Drag.DX, s.Drag.DY)
	case s.Upload != nil:
		x.do("await flow.upload(%s, %s)", x.locator(s.Upload.target, toUpload), jsList(s.Upload.File, func(path string) code { return x.file(s.At, path) }))
	default:
		x.refuse("this step", "the export does not know it")
	}
}

func (x *exporter) click(c click) {
	position := jsOptions(jsField("x", jsIfGiven(c.X, jsValue)), jsField("y", jsIfGiven(c.Y, jsValue)))
	held := strings.FieldsFunc(strings.Join(c.Hold, "+"), func(r rune) bool { return r == '+' })
	options := jsOptions(jsField("button", x.textIfSet(c.Button)), jsField("clickCount", jsIfSet(c.Count)), jsField("modifiers", when(len(held) > 0, jsList(held, x.keys))), jsField("position", position))
	x.do("await %s.click(%s)", x.locator(c.target, toActOn), options)
}

func (x *exporter) fill(f fill) {
	options := jsOptions(jsField("replace", x.textIfSet(f.Replace)), jsField("append", jsIfSet(f.Append)), jsField("mustStick", jsIfGiven(f.MustStick, jsValue)))
	x.do("await flow.fill(%s)", jsJoin(x.locator(f.target, toActOn), x.secretText(f.Value), options))
	if f.Submit {
		x.do("await page.keyboard.press('Enter')")
	}
}

// file names a file where it is, by its path from the test.
func (x *exporter) file(at yamlfile.Place, written string) code {
	if referenced(written) != nil {
		return jsCall("flow.file", jsString(relativePath(x.folder, filepath.Dir(at.File))), x.text(written))
	}
	if _, err := x.flow.source.uploads(at, []string{written}, nil); err != nil {
		x.faults = append(x.faults, placed(at, err))
	}
	return jsCall("flow.file", jsString(relativePath(x.folder, at.Beside(written))))
}

// setUp writes a step for which isSetUp holds.
func (x *exporter) setUp(s step) {
	item := func(i storageItem) code { return cmp.Or(when(i.Remove, "null"), jsIfGiven(i.Value, x.text)) }
	switch c := s.Cookie; {
	case s.Request != nil:
		x.request(s)
	case s.Stub != nil:
		x.stub(s)
	case s.Clock != nil:
		x.line("await flow.setClock(%s);", jsJoin(x.text(s.Clock.Time), jsOptions(jsField("frozen", jsIfSet(s.Clock.Frozen)))))
	case c != nil:
		sameSite := map[string]string{"strict": "Strict", "lax": "Lax", "none": "None"}[c.SameSite]
		x.line("await flow.setCookie(%s);", jsObject(
			jsField("name", x.text(c.Name)), jsField("value", jsIfGiven(c.Value, x.text)), jsField("remove", jsIfSet(c.Remove)), jsField("domain", x.textIfSet(c.Domain)),
			jsField("path", x.textIfSet(c.Path)), jsField("httpOnly", jsIfSet(c.HTTPOnly)), jsField("secure", jsIfSet(c.Secure)), jsField("sameSite", x.textIfSet(sameSite))))
	case s.Local != nil:
		x.line("await flow.storage('localStorage', %s);", jsMap(s.Local, item))
	case s.Session != nil:
		x.line("await flow.storage('sessionStorage', %s);", jsMap(s.Session, item))
	case s.Clear == nil:
		x.refuse("this step", "the export does not know it")
	}
	for _, what := range s.Clear {
		switch what {
		case "stubs":
			x.line("await page.context().unrouteAll();")
		case "cookies":
			x.line("await page.context().clearCookies();")
		default:
			x.line("await flow.storage(%s, 'clear');", storageNames[what])
		}
	}
}

func (x *exporter) request(s step) {
	q := s.Request
	method := cmp.Or(when(referenced(q.Method) != nil, x.text(q.Method)), jsString(q.method()))
	call := jsJoin(
		jsField("method", method), jsField("url", x.address(q.URL)), jsField("headers", jsMap(q.Headers, x.secretText)), jsField("json", x.json(q.JSON, x.secretText)),
		jsField("form", jsMap(q.Form, x.secretText)), jsField("body", jsIfGiven(q.Body, x.secretText)), jsField("status", jsList(q.Status, jsValue)),
		jsField("answer", jsIfGiven(q.Answer, x.answer)))
	var into map[string]string
	if q.Into != nil {
		into = map[string]string{}
	}
	for name, pointer := range q.Into {
		into[canonical(name)] = pointer
		x.vars.set(name, unknown)
	}
	x.line("await flow.request(%s);", jsJoin(jsObject(call, jsField("into", jsMap(into, x.text))), jsOptions(timeoutField(s.Timeout))))
}

func (x *exporter) stub(s step) {
	x.hasStubs = true
	b := s.Stub
	var path, kind code
	if b.File != "" {
		path, kind = x.file(s.At, b.File), jsString(cmp.Or(b.fileType(), http.DetectContentType(b.content)))
	} else if b.Body != nil {
		kind = jsString(http.DetectContentType([]byte(*b.Body)))
	}
	x.line("await flow.traffic.stub(%s);", jsObject(
		x.routeFields(b.route), jsField("status", jsIfSet(b.Status)), jsField("headers", jsMap(b.Headers, x.text)), jsField("json", x.json(b.JSON, x.text)),
		jsField("body", jsIfGiven(b.Body, x.text)), jsField("path", path), jsField("contentType", kind), jsField("delay", jsIfSet(b.Delay.Milliseconds())),
		jsField("abort", jsIfSet(b.Abort)), jsField("times", jsIfGiven(b.Times, jsValue))))
}

func (x *exporter) extract(s step) {
	e := s.Extract
	var read code
	x.statements(x.collect(false, func() {
		switch {
		case e.Cookie != "":
			read = js("(await flow.cookies())[%s]", x.text(e.Cookie))
		case e.Local != "":
			read = js("(await flow.storage('localStorage'))[%s]", x.text(e.Local))
		case e.Session != "":
			read = js("(await flow.storage('sessionStorage'))[%s]", x.text(e.Session))
		case e.Attribute != "":
			read = js("%s.getAttribute(%s)", x.locator(e.target, toExamine), x.text(e.Attribute))
		case e.From != "":
			read = map[string]code{"url": "page.url()", "title": "page.title()", "page": "flow.read(page)"}[e.From]
		default:
			read = js("flow.read(%s)", x.locator(e.target, toRead))
		}
	}))
	options := jsOptions(jsField("pattern", x.patternIfSet(e.Pattern)), timeoutField(s.Timeout))
	x.line("%s = await flow.extract(%s);", jsMember("vars", canonical(e.Into)), jsJoin("async () => "+read, options))
	x.vars.set(e.Into, unknown)
}
