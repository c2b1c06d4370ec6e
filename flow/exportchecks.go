package flow

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// check returns the statements that throw unless a check holds, and the fields of their options.
func (x *exporter) check(c check, limit *time.Duration) (statements []code, options code) {
	statements = x.collect(true, func() {
		if c.Status != 0 {
			x.do("flow.expectStatus(%d)", c.Status)
		}
		x.pageChecks(c)
		x.stateChecks(c)
		x.elementChecks(c)
		x.storeChecks(c)
		if c.Request != nil {
			x.sentCheck(*c.Request)
		}
	})
	return statements, jsJoin(timeoutField(cmp.Or(c.Timeout, limit)), jsField("absence", jsIfSet(c.assertsAbsence() || c.awaitsRequests())))
}

func timeoutField(limit *time.Duration) code {
	return jsField("timeout", jsIfGiven(limit, func(d time.Duration) code { return js("%d", d.Milliseconds()) }))
}

func (x *exporter) expect(subject code, format string, args ...any) {
	x.do("await %s(%s).%s", x.helper("expect"), subject, js(format, args...))
}

func (x *exporter) pageChecks(c check) {
	where, shown, absent := code("page"), code("words"), code("words")
	if c.In != nil {
		where = x.locator(*c.In, toRead)
		x.present(where)
	}
	if c.Exact {
		shown, absent = "exactly", "exactly"
	} else if c.In != nil && c.In.isExact() && c.In.words() == nil && c.In.Row == nil {
		shown = "exactly"
	}
	for _, p := range c.texts() {
		x.expect(where, "toShow(%s)", x.phrase(p, shown))
	}
	for _, p := range c.NoText {
		x.expect(where, "not.toShow(%s)", x.phrase(p, absent))
	}
	for _, p := range c.Appeared {
		x.appeared(p)
	}
	if c.URL != nil {
		x.do("flow.expectURL(%s)", x.place(*c.URL))
	}
	if c.NoURL != nil {
		x.do("flow.expectOtherURL(%s)", x.place(*c.NoURL))
	}
	if c.Title != nil {
		x.expect("page", "toHaveTitle(%s)", x.phrase(*c.Title, "words"))
	}
	if c.Download != nil {
		x.download(*c.Download)
	}
}

func (x *exporter) appeared(p phrase) {
	x.watchesText = true
	x.do("await flow.expectAppeared(%s)", x.phrase(p, "words"))
}

// place is a path or an address, or else a phrase to find in one.
func (x *exporter) place(p phrase) code {
	if p.Words != "" {
		return x.address(p.Words)
	}
	return x.phrase(p, "contains")
}

var plainTextEndings = strings.Fields(".csv .tsv .txt .json .md .log")

func (x *exporter) download(d downloadCheck) {
	ending := strings.ToLower(filepath.Ext(cmp.Or(d.name(), &phrase{}).Words))
	if (d.Text != nil || d.NoText != nil) && !slices.Contains(plainTextEndings, ending) {
		x.refuse("the text of this download", "Playwright reads no PDF or XLSX; give a name that ends in one of "+strings.Join(plainTextEndings, " "))
	}
	name := jsIfGiven(d.name(), func(p phrase) code {
		if ending != "" && !strings.HasPrefix(p.Words, ".") {
			return x.phrase(p, "words")
		}
		return x.phrase(p, "contains")
	})
	x.do("await flow.expectDownload(%s)", jsObject(jsField("name", name), jsField("text", x.phrases(d.Text, "words")), jsField("noText", x.phrases(d.NoText, "words"))))
}

func (x *exporter) stateChecks(c check) {
	for _, each := range []struct {
		target  *target
		use     use
		matcher code
	}{
		{c.Visible, toRead, "toBeVisible()"}, {c.Checked, toActOn, "toBeChecked()"}, {c.Unchecked, toActOn, "toBeChecked({ checked: false })"},
		{c.Enabled, toActOn, "toBeEnabled()"}, {c.Disabled, toActOn, "toBeDisabled()"}, {c.Focused, toRead, "toBeFocused()"},
		{c.InView, toRead, "toBeInViewport()"}, {c.OutOfView, toRead, "not.toBeInViewport()"},
	} {
		if each.target == nil {
			continue
		}
		locator := x.locator(*each.target, each.use)
		if each.target == c.OutOfView {
			x.present(locator)
		}
		x.expect(locator, "%s", each.matcher)
	}
	if c.Value != nil {
		field := x.locator(c.Value.target, toActOn)
		x.present(field)
		x.expect(field, "toHold(%s)", jsIfGiven(c.Value.Is, x.text)+x.patternIfSet(c.Value.Pattern))
	}
	if c.Hidden != nil {
		x.count(countCheck{target: *c.Hidden, Is: "0"})
	}
	if c.Count != nil {
		x.count(*c.Count)
	}
}

// count searches every frame unless it is told where to look, since what it missed would pass for absent.
func (x *exporter) count(c countCheck) {
	bounds := jsObject(jsField("is", x.textIfSet(c.Is)), jsField("min", x.textIfSet(c.Min)), jsField("max", x.textIfSet(c.Max)))
	if c.Frame == "" && c.In == nil {
		x.expect("page", "toHaveMatches(%s, frame => %s)", bounds, x.locatorIn("frame", c.target, toCount))
	} else {
		x.expect(x.locator(c.target, toCount), "toHaveMatches(%s)", bounds)
	}
}

func (x *exporter) elementChecks(c check) {
	element := code("page.locator('body')")
	if c.Element != nil {
		element = x.locator(*c.Element, toExamine)
		x.expect(element, "toBeAttached()")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Attribute)) {
		x.do("await flow.expectAttribute(%s, %s, %s)", element, name, x.wanted(c.Attribute[name]))
	}
	classes := func(written []string, matcher string) {
		for _, name := range strings.Fields(strings.Join(written, " ")) {
			x.expect(element, matcher, x.text(strings.TrimPrefix(name, ".")))
		}
	}
	classes(c.Class, "toContainClass(%s)")
	classes(c.NoClass, "not.toContainClass(%s)")
	if s := c.Scroll; s != nil {
		x.do("await flow.expectScroll(%s, %s)", element, jsObject(jsField("at", x.textIfSet(s.Edge)), jsField("x", jsIfGiven(s.X, x.wanted)), jsField("y", jsIfGiven(s.Y, x.wanted))))
	}
}

var storageNames = map[string]string{"local_storage": "localStorage", "session_storage": "sessionStorage"}

func (x *exporter) storeChecks(c check) {
	for _, each := range c.Cookie {
		x.do("await flow.expectCookie(%s)", jsJoin(x.text(each.Name), x.wanted(each.wanted), x.textIfSet(each.Domain)))
	}
	if c.Local != nil {
		x.do("await flow.expectStored('localStorage', %s)", jsMap(c.Local, x.wanted))
	}
	if c.Session != nil {
		x.do("await flow.expectStored('sessionStorage', %s)", jsMap(c.Session, x.wanted))
	}
	for _, store := range c.Empty {
		if store == "cookies" {
			x.do("%s(Object.keys(await flow.cookies())).toEqual([])", x.helper("expect"))
		} else {
			x.do("%s(Object.keys(await flow.storage(%s))).toEqual([])", x.helper("expect"), storageNames[store])
		}
	}
}

func (x *exporter) routeFields(r route) code {
	return jsJoin(jsField("url", x.place(r.URL)), jsField("method", x.textIfSet(r.Method)))
}

func (x *exporter) sentCheck(s sentCheck) {
	x.do("await flow.traffic.expectSent(%s)", jsObject(
		x.routeFields(s.route), jsField("status", jsIfSet(s.Status)), jsField("body", x.phrases(s.Body, "contains")), jsField("form", jsMap(s.Form, x.wanted)),
		x.dataFields(s.dataCheck), jsField("answer", jsIfGiven(s.Answer, x.answer)), jsField("times", jsIfGiven(s.Times, jsValue))))
}

func (x *exporter) answer(a answerCheck) code {
	return jsObject(jsField("text", x.phrases(a.Text, "contains")), x.dataFields(a.dataCheck))
}

func (x *exporter) dataFields(d dataCheck) code {
	pointers := jsMap(d.Pointers, func(v valueInJSON) code {
		return jsObject(x.wantedFields(v.wanted), jsField("count", jsIfGiven(v.Count, x.wanted)))
	})
	return jsJoin(jsField("json", x.json(d.JSON, x.text)), jsField("at", pointers), jsField("count", jsIfGiven(d.Count, x.wanted)), jsField("headers", jsMap(d.Headers, x.wanted)))
}

func (x *exporter) effect(e effect) {
	for _, request := range e.Sends {
		x.do("flow.traffic.expectAccepted(%s)", x.text(request))
	}
	if e.URL != "" {
		x.do("flow.expectURL(%s, flow.frontTab)", x.address(e.URL))
	}
	if e.Appeared != nil {
		x.appeared(*e.Appeared)
	}
	if e.Download != nil {
		x.download(downloadCheck{phrase: *e.Download})
	}
	if e.Changes {
		x.watchesText = true
		x.do("await flow.expectChange()")
	}
}
