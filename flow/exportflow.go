package flow

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"webagent/browser"
	"webagent/internal/safety/secrets"
	"webagent/internal/safety/urlpassword"
	"webagent/internal/text/yamlfile"
)

// exporter writes one flow as a test.
type exporter struct {
	script
	flow   *flow
	folder string
	faults []error
	// at is the place of what is being written.
	at yamlfile.Place

	// vars are those that are defined here. One whose value only a run can give holds unknown.
	vars variables
	// secret has the variables that may hold one, and pending those that a setup is yet to give.
	secret  map[string]bool
	pending []string

	// collected are the statements of the action or the check under way.
	collected          []code
	checking, recorded bool

	helpers                              map[code]bool
	watchesText, advancesClock, hasStubs bool
}

func newExporter(f *flow, folder string) *exporter {
	x := &exporter{flow: f, folder: folder, at: f.At, vars: variables{}, secret: map[string]bool{}, helpers: map[code]bool{"test": true}}
	x.vars.addUniques()
	return x
}

func (x *exporter) refuse(what, why string) { x.refuseAt(x.at, what, why) }

func (x *exporter) refuseAt(at yamlfile.Place, what, why string) {
	x.faults = append(x.faults, at.Errorf("%s cannot be exported: %s", what, why))
}

// helper names something that the test has to import.
func (x *exporter) helper(name code) code {
	x.helpers[name] = true
	return name
}

func (x *exporter) do(format string, args ...any) {
	x.collected = append(x.collected, js(format, args...))
}

// collect returns the statements that write adds with do.
func (x *exporter) collect(checking bool, write func()) []code {
	x.collected, x.checking = nil, checking
	write()
	return x.collected
}

// test returns the file's text. The head comes last, as it depends on what the steps use.
func (x *exporter) test(given map[string]string) string {
	f := x.flow.file
	if f.length(map[*file]int{}) > maxStepsRun {
		x.refuse("this flow", "with its subflows it has too many steps; split it")
		return ""
	}
	x.depth = 1
	x.startingVariables(given)
	settings := x.settings()
	x.secretHosts()
	x.body(f, func() { x.line("await flow.finish();") })
	body := x.lines

	x.script = script{}
	x.line("import { %s } from './"+libraryFolder+"/index.mjs';", jsJoin(slices.Sorted(maps.Keys(x.helpers))...))
	x.line("")
	x.line("test.use(%s);", jsObject(settings, when(x.hasStubs, "serviceWorkers: 'block'")))
	x.line("")
	tags := jsList(f.Tags, func(tag string) code { return jsString("@" + strings.TrimPrefix(tag, "@")) })
	note := when(f.Description != "", js("{ type: 'description', description: %s }", f.Description))
	x.block(js("test(%s, async ({ page, flow }) => {", jsJoin(jsString(x.flow.name()), jsOptions(jsField("tag", tags), jsField("annotation", note)))), func() {
		x.line("const { vars } = flow;")
		if x.watchesText {
			x.line("await flow.watchText();")
		}
		if x.advancesClock {
			x.line("await page.clock.install();")
		}
		x.lines = append(x.lines, body...)
	}, "});")
	return strings.Join(x.lines, "\n") + "\n"
}

func (x *exporter) startingVariables(given map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		x.vars.set(name, given[name])
		x.secret[canonical(name)] = secrets.Reference.MatchString(given[name])
		x.line("%s = %s;", jsMember("vars", canonical(name)), given[name])
	}
	x.declare(x.flow.Vars, func(name string, value code) {
		x.line("%s = %s;", jsMember("vars", name), value)
	}, func(name string) bool {
		_, isGiven := x.vars[name]
		return isGiven
	})
}

// declare writes each variable after those that it refers to.
func (x *exporter) declare(declared map[string]variable, write func(name string, value code), skips func(name string) bool) {
	waiting := map[string]variable{}
	for name, each := range declared {
		if !skips(canonical(name)) {
			waiting[canonical(name)] = each
		}
	}
	var add func(name string)
	add = func(name string) {
		each, waits := waiting[name]
		if !waits {
			return
		}
		delete(waiting, name)
		for _, other := range referenced(each.Value) {
			add(canonical(other))
		}
		x.at = each.At
		write(name, x.secretText(each.Value))
		if _, has := x.vars[name]; !has {
			x.define(name, each.Value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(waiting)) {
		add(name)
	}
}

func (x *exporter) define(name, written string) {
	x.secret[name] = x.secret[name] || x.holdsSecret(written)
	x.vars[name] = x.valueOf(written)
}

// valueOf is unknown for a text that only a run can fill in.
func (x *exporter) valueOf(written string) string {
	varies := func(name string) bool {
		value, has := x.vars[canonical(name)]
		return !has || value == unknown
	}
	if slices.ContainsFunc(referenced(written), varies) {
		return unknown
	}
	value, _ := x.vars.expand("", written)
	return value
}

// settings gives the fields of test.use, which is read before any variable is set.
func (x *exporter) settings() code {
	written := *cmp.Or(x.flow.Browser, &browserSettings{})
	x.at = cmp.Or(written.At, x.flow.At)
	fixed := func(text string) string {
		if x.valueOf(text) == unknown {
			x.refuse("a browser setting that is only known in a run", "write it out, or give it with --var")
			return ""
		}
		return x.valueOf(text)
	}
	width, height, err := browser.ParseViewport(cmp.Or(fixed(written.Viewport), "1280x800"))
	x.faults = append(x.faults, placed(x.at, err))
	locale, zone := fixed(written.Locale), fixed(written.TimeZone)
	return jsJoin(js("viewport: { width: %d, height: %d }", width, height), jsField("locale", when(locale != "", jsString(locale))),
		jsField("timezoneId", when(zone != "", jsString(zone))), jsField("ignoreHTTPSErrors", jsIfGiven(written.Insecure, jsValue)))
}

func (x *exporter) secretHosts() {
	all := map[string][]string{}
	for _, f := range x.flow.withSubflows() {
		for name, hosts := range f.Secrets {
			if len(hosts) > 0 {
				all[name] = append(all[name], hosts...)
			}
		}
	}
	if len(all) > 0 {
		x.line("flow.secrets = %s;", jsMap(all, func(hosts []string) code { return jsList(hosts, x.text) }))
	}
}

// body writes a flow's or a subflow's steps, then finish, then its teardown.
func (x *exporter) body(f *file, finish func()) {
	x.at = f.At
	x.screen(f.At, reflect.ValueOf(f))
	if f.Version < 2 {
		x.refuse("a flow of version 1", "rewrite it with webagent test --upgrade")
	}
	if f.Timeout != nil {
		x.line("flow.timeout = %d;", f.Timeout.Milliseconds())
	}
	if p := f.Problems; p != nil {
		x.line("flow.onProblems(%s);", jsObject(jsField("fail", jsIfSet(p.Then == "fail")), jsField("except", x.phrases(p.Except, "contains"))))
	}
	steps := func() {
		x.opening(f)
		x.steps(f.Steps)
		finish()
	}
	if len(f.Teardown) == 0 {
		steps()
		return
	}
	x.block("try {", steps, "")
	x.block("} finally {", func() {
		for _, s := range f.Teardown {
			x.block("await flow.teardown(async () => {", func() { x.step(s) }, "});")
		}
	}, "}")
}

// opening writes a file's setup, whose addresses are relative to a url that may need its variables, and then opens that url.
func (x *exporter) opening(f *file) {
	if f.URL != nil && f.Setup != nil {
		x.at = f.URL.At
		for _, name := range definedBy(f.Setup) {
			if _, has := x.vars[canonical(name)]; !has {
				x.pending = append(x.pending, canonical(name))
			}
		}
		x.line("flow.startAt(%s);", x.address(f.URL.Text))
		x.pending = nil
	}
	x.steps(f.Setup)
	if f.URL != nil {
		x.at = f.URL.At
		x.line("await flow.act(() => page.goto(flow.startAt(%s)));", x.address(f.URL.Text))
	}
}

func (x *exporter) steps(all []step) {
	for _, s := range all {
		x.step(s)
	}
}

func (x *exporter) step(s step) {
	x.at = s.At
	x.block(js("await test.step(%s, async () => {", urlpassword.Mask(s.String())), func() {
		switch {
		case s.If != nil:
			x.branch(s)
		case s.Repeat != nil:
			x.repeat(*s.Repeat)
		case s.ForEach != nil:
			x.forEach(*s.ForEach)
		case s.Run != "":
			x.subflow(s)
		case s.AI != "":
			x.replay(s)
		case s.Expect != nil:
			statements, options := x.check(*s.Expect, s.Timeout)
			x.wrap("await flow.check", statements, jsOptions(options))
		case s.isSetUp():
			x.setUp(s)
		case s.Extract != nil:
			x.extract(s)
		case s.Screenshot != "":
			x.line("await test.info().attach(%s, { body: await page.screenshot(), contentType: 'image/png' });", x.text(s.Screenshot))
		default:
			x.action(s)
		}
	}, "});")
}
