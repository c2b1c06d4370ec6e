package report

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func diagnoseAll(text string) (found string) {
	for run, err := range ReadRecordings("f", strings.NewReader(text)) {
		if err != nil {
			return found + err.Error()
		}
		found += run.ID + ":"
		for _, g := range Diagnose(run).Guidance {
			found += fmt.Sprint(" ", g.Step, " ", g.Kind)
		}
		found += ";"
	}
	return found
}

func run(id string, steps int, format string) string {
	var list []string
	for i := range steps {
		list = append(list, strings.ReplaceAll(format, "$", fmt.Sprint(i)))
	}
	return `{"id":` + id + `,"steps":[` + strings.Join(list, ",") + "]}\n"
}

func TestDiagnose(t *testing.T) {
	const ladder = " 3 nudge 4 change_strategy 5 terminate;"
	dead := run(`"a"`, 9, `{"page":"p","action":"click","args":[{"n":1},{"n":2}]}`)
	for text, want := range map[string]string{
		dead: "a:" + ladder,
		"\ufeff\r\n" + strings.ReplaceAll(dead+"\n"+dead, "\n", "\r\n"):       "a:" + ladder + "a:" + ladder,
		run("7", 9, `{"page":"p $","action":"click"}`) + run(`"e"`, 0, ""):    "7:;e:;",
		run(`"a"`, 9, `{"page":"p at $","noise":[" at $"],"kind":"ACT"}`):     "a:" + ladder,
		run(`"a"`, 9, `{"page":"p","kind":"wait","args":{"seconds":10}}`):     "a:" + ladder,
		run(`"a"`, 9, `{"page":"p","kind":"wait","seconds":0.1}`):             "a:;",
		run(`"a"`, 1, `{"kind":"jump"}`):                                      `f:1: step 1 has the kind "jump": use act, probe, wait or think`,
		run(`"a"`, 1, `{"page":3}`):                                           `f:1: "steps.page" cannot be a JSON number`,
		`{"kind":"judged","run":"r","version":2}`:                             "f:1: these events have format version 2: use a newer webagent",
		`{"kind":"run_started","run":"r","version":1}` + "\n" + `{"kind":"ju`: "r:;f:2: this is not a whole JSON object: the file needs one run or event on each line",
	} {
		if got := diagnoseAll(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnyFileGivesRunsOrAnErrorWithItsLine(t *testing.T) {
	piece := rapid.SampledFrom([]string{`{"steps":[`, `{}`, `null`, `,`, "]}\n", `{"args":[[1],{"a":null}],"seconds":1e300}`, "\n",
		`{"kind":"judged","run":"r","trace":[{},{"kind":"wait"}]}`, `{"kind":"judged","run":"r"}`, `{"kind":"page_opened","run":"r","detection":{"window":-1}}`})
	rapid.Check(t, func(t *rapid.T) {
		for run, err := range ReadRecordings("f", strings.NewReader(strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "pieces"), ""))) {
			if err == nil {
				Diagnose(run).WriteTimeline(&strings.Builder{})
			} else if !strings.HasPrefix(err.Error(), "f:") {
				t.Fatal(err)
			}
		}
	})
}

func TestAReaderThatHasStoppedIsNotCalledAgain(t *testing.T) {
	unfinished := strings.NewReader(`{"version":1,"kind":"page_opened","run":"a"}` + "\n")
	calls := 0
	ReadRecordings("events", io.MultiReader(unfinished, iotest.ErrReader(io.ErrUnexpectedEOF)))(func(Recording, error) bool {
		calls++
		return false
	})
	if calls != 1 {
		t.Errorf("it was called %d times", calls)
	}
}
