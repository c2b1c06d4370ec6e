package flow

import (
	"maps"
	"reflect"
	"slices"
)

// The steps that hold other steps.

func (x *exporter) branch(s step) {
	statements, options := x.check(*s.If, s.Timeout)
	x.wrap("const holds = await flow.holds", statements, jsOptions(options))
	if len(s.Then) == 0 {
		x.block("if (!holds) {", func() { x.steps(s.Else) }, "}")
		return
	}
	x.block("if (holds) {", func() { x.steps(s.Then) }, when(len(s.Else) == 0, "}"))
	if len(s.Else) > 0 {
		x.block("} else {", func() { x.steps(s.Else) }, "}")
	}
}

func (x *exporter) repeat(r repeat) {
	statements, options := x.check(r.Until, nil)
	x.block("for (let round = 0; ; round++) {", func() {
		x.wrap("const done = await flow.holds", statements, jsOptions(options, "inLoop: true"))
		x.line("if (done) break;")
		x.line("%s(round, 'the rounds that have not made the check hold').toBeLessThan(%d);", x.helper("expect"), r.Max)
		x.steps(r.Steps)
	}, "}")
}

func (x *exporter) forEach(f forEach) {
	// The cells of a table are taken as they are, and the values of a list may have variables.
	write := x.secretText
	if f.CSV != "" {
		write = jsString
	}
	added := variables{}
	x.block("for (const item of [", func() {
		for _, item := range f.items() {
			x.line("%s,", jsMap(item, write))
			for name, value := range item {
				added[name], x.secret[name] = unknown, x.secret[name] || x.holdsSecret(value)
			}
		}
	}, "")
	defer x.vars.shadow(added)()
	x.block("]) {", func() {
		x.block("await flow.with(item, async () => {", func() { x.steps(f.Steps) }, "});")
	}, "}")
}

func (x *exporter) subflow(s step) {
	x.faults = append(x.faults, placed(s.At, checkWith(s)))
	written, added := map[string]string{}, variables{}
	for name, each := range s.With {
		name = canonical(name)
		written[name], added[name] = each.Value, x.valueOf(each.Value)
	}
	values := jsMap(written, x.secretText)
	for name, value := range written {
		x.secret[name] = x.secret[name] || x.holdsSecret(value)
	}
	defer x.vars.shadow(added)()
	x.block(js("await flow.with(%s, async () => {", values), func() {
		var defaults []string
		x.declare(s.subflow.Vars, func(name string, value code) {
			if _, has := x.vars[name]; !has {
				defaults = append(defaults, name)
			}
			x.line("flow.byDefault(%s, () => %s);", name, value)
		}, func(name string) bool {
			// One that a step sets may not have been set in this run.
			value, has := x.vars[name]
			_, passed := added[name]
			return passed || (has && value != unknown)
		})
		x.body(s.subflow, func() {})
		for _, name := range defaults {
			delete(x.vars, name)
		}
	}, "});")
}

// replay writes an ai step as the steps of its recording.
func (x *exporter) replay(s step) {
	if s.Record != nil && !*s.Record {
		x.refuse("an ai step with record: false", needsModel)
		return
	}
	x.secretText(s.AI) // Its variables must be defined, even if the recording has none.
	r, found := x.recordingOf(s)
	if !found {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(r.Pins)) {
		x.line("flow.expectRecordedWith(%s, %s);", x.variable(name), r.Pins[name])
	}
	x.screen(s.At, reflect.ValueOf(r.Steps))
	for _, each := range r.Steps {
		if each.Expect != nil && !r.Strict {
			x.refuseAt(each.At, "a check that was recorded by the rules of version 1", "delete the recording, and record the step again")
		}
		x.recorded = each.Expect == nil
		x.step(each)
		x.line("page = flow.follow();")
	}
	x.recorded = false
}

// recordingOf needs one recording that serves every round.
func (x *exporter) recordingOf(s step) (_ recording, found bool) {
	key := keyFor(x.flow.At.File, s)
	fitting := slices.DeleteFunc(slices.Clone(x.flow.recordings), func(r recording) bool {
		for name, pin := range r.Pins {
			if value := x.valueOf("${" + name + "}"); value != unknown && pinOf(value) != pin {
				return true
			}
		}
		return !r.sameStep(key)
	})
	differs := func(r recording) bool {
		return r.Strict != fitting[0].Strict || !maps.Equal(r.Pins, fitting[0].Pins) || !slices.Equal(titles(r.Steps), titles(fitting[0].Steps))
	}
	switch {
	case len(fitting) == 0:
		x.refuse("this ai step", lockPath(x.flow.At.File)+" has no recording for its text and variables; record it with webagent test")
	case slices.ContainsFunc(fitting, differs):
		x.refuse("this ai step", "its recordings differ from round to round; script it, or give each round a step of its own")
	default:
		return fitting[0], true
	}
	return recording{}, false
}
