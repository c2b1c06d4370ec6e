package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"webagent/browser"
	"webagent/internal/text/spelling"
	"webagent/internal/text/yamlfile"
)

// unknown stands for a value that only a run can give.
const unknown = "unknown.invalid"

// Validate finds what would fail whatever the pages do: undefined variables, unset secrets, missing files and bad settings.
func (s *Suite) Validate(options Options) error {
	if err := options.validate(); err != nil {
		return err
	}
	var faults []error
	ends := map[*flow]legacy{}
	for _, f := range s.flows {
		var inherited []legacy
		for _, needed := range f.needed() {
			inherited = append(inherited, ends[needed])
		}
		start, err := f.prepare(options, inherited)
		if err == nil && f.length(map[*file]int{}) > maxStepsRun {
			err = f.At.Errorf("with its subflows the flow has over %d steps: split it", maxStepsRun)
		}
		if err == nil {
			rehearsal := rehearsal{source: f.source, files: options.Page.Files, vars: start.vars, base: start.url}
			err = rehearsal.body(f.file)
		}
		ends[f], faults = legacy{vars: start.vars, url: start.url}, append(faults, err)
	}
	return joinDistinct(faults)
}

// length counts the steps with each subflow written out, as far as the limit.
func (f *file) length(known map[*file]int) int {
	if _, counted := known[f]; !counted {
		f.eachStep(func(s *step) {
			known[f]++
			if s.subflow != nil {
				known[f] = min(known[f]+s.subflow.length(known), maxStepsRun+1)
			}
		})
	}
	return known[f]
}

// rehearsal goes through every branch once, with no browser.
type rehearsal struct {
	source source
	files  []string
	vars   variables
	base   string
}

func (r *rehearsal) body(f *file) error {
	if f.URL != nil && f.Setup != nil {
		r.base = cmp.Or(r.base, "http://"+unknown)
	}
	if err := r.all(f.Setup); err != nil {
		return err
	}
	if f.URL != nil {
		if err := r.all([]step{{At: f.URL.At, Goto: f.URL.Text}}); err != nil {
			return err
		}
	}
	return r.all(slices.Concat(f.Steps, f.Teardown))
}

func (r *rehearsal) all(steps []step) error {
	for _, s := range steps {
		if err := placed(s.At, r.step(s)); err != nil {
			return err
		}
	}
	return nil
}

func (r *rehearsal) step(written step) error {
	s, err := expandIn(r.vars, written.head())
	added := variables{}
	switch {
	case err != nil:
	case s.Goto != "" && !strings.Contains(s.Goto, unknown):
		_, err = resolveAddress(r.base, s.Goto)
	case s.Press != nil && !strings.Contains(s.Press.Key, unknown):
		if refusal, ok := errors.AsType[*browser.ActionError](browser.CheckKey(s.Press.Key)); ok {
			err = errors.New(refusal.ForPeople() + " For text, use fill")
		}
	case s.Upload != nil:
		_, err = r.source.uploads(s.At, slices.DeleteFunc(s.Upload.File, func(path string) bool { return strings.Contains(path, unknown) }), r.files)
	case s.Request != nil:
		if !strings.Contains(s.Request.URL, unknown) {
			_, err = resolveAddress(r.base, s.Request.URL)
		}
		for name := range s.Request.Into {
			r.vars.set(name, unknown)
		}
	case s.Stub != nil && !strings.Contains(s.Stub.URL.Words, unknown):
		err = s.Stub.route.Validate()
	case s.Clock != nil && !strings.Contains(s.Clock.Time, unknown):
		err = s.Clock.Validate()
	case s.Expect != nil && s.Expect.Snapshot != nil && r.vars.areEnclosed():
		err = errors.New("a snapshot needs a folder for its baseline, and this flow was given as text: run it with webagent test")
	case s.Extract != nil:
		r.vars.set(s.Extract.Into, unknown)
	case s.ForEach != nil:
		for name := range s.ForEach.items()[0] {
			added[name] = unknown
		}
	case s.Run != "":
		added, err = r.vars.forSubflow(s)
		err = cmp.Or(checkWith(s), err)
	}
	if err != nil {
		return err
	}
	if s.Goto != "" {
		r.base = cmp.Or(r.base, "http://"+unknown)
	}
	defer r.vars.shadow(added)()
	if s.subflow != nil {
		return r.body(s.subflow)
	}
	err = r.all(slices.Concat(written.nested()...))
	if fault, ok := errors.AsType[*yamlfile.Error](err); ok && s.ForEach != nil && s.ForEach.CSV != "" && strings.Contains(fault.Message, "is not defined") {
		t := s.ForEach.table
		fault.Message += fmt.Sprintf(" (the columns of %s are named by its line %d, %.60q: if that is a title, remove it)", s.ForEach.CSV, t.HeaderLine, strings.Join(t.Columns, ", "))
	}
	return err
}

// checkWith refuses a variable that the subflow has no use for, since its default would be taken in silence.
func checkWith(s step) error {
	used := map[string]bool{}
	for _, f := range s.subflow.withSubflows() {
		yamlfile.Rewrite(*f, func(_, text string) string {
			for _, name := range referenced(text) {
				used[canonical(name)] = true
			}
			return text
		})
	}
	for _, name := range slices.Sorted(maps.Keys(s.With)) {
		if !used[canonical(name)] {
			return fmt.Errorf("%s has no use for ${%s}: remove it, or %s", s.Run, name, spelling.Advice(name, slices.Sorted(maps.Keys(used))))
		}
	}
	return nil
}
