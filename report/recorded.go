package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"webagent/fingerprint"
	"webagent/internal/text/textfile"
)

const (
	maxLineBytes = 256 << 20
	// eventVersion is the newest format of events that can be read.
	eventVersion = 1
)

// Recording is a recorded run in the detector's terms.
type Recording struct {
	ID string
	// Success is the recorded outcome, if there is one. The detector never sees it.
	Success *bool
	Start   fingerprint.Fingerprint
	// Config is the detector's, if the run recorded it.
	Config fingerprint.Config
	// Steps holds, for each reply of the model, the things that it did.
	Steps [][]fingerprint.Step
	// Before is the text of the page before each step, where the file has it.
	Before []string
	// OpenEnded says that the page after the last step was not recorded.
	OpenEnded bool
}

// record is one line of either format: a whole run, or one of our events.
type record struct {
	ID      json.RawMessage
	Success *bool
	Steps   *[]recordedStep

	Version   int
	Kind, Run string
	State     fingerprint.Fingerprint
	Detection fingerprint.Config
	Trace     []fingerprint.Step
	Result    struct{ Status string }
}

type recordedStep struct {
	URL, Page, Kind, Action, Target, Place, Result, Error string
	Args                                                  any
	Seconds                                               float64
	Noise                                                 []string
	Progress, Again, Busy                                 bool
	// Status is an HTTP status if it is a number. Some agents have a word there.
	Status  any
	Effects []recordedEffect
}

// recordedEffect is a write, or without Write a download. Digest is any text that is the same for the same one.
type recordedEffect struct {
	Write, Digest string
	Status        int
}

func (e recordedEffect) effect() fingerprint.Effect {
	effect := fingerprint.Effect{Write: e.Write, Status: e.Status, Failed: e.Status >= 400}
	if e.Digest != "" {
		effect.Digest = fingerprint.Fingerprint(xxhash.Sum64String(e.Write + "\x00" + e.Digest))
	}
	return effect
}

// ReadRecordings yields the runs of a JSON Lines file, which holds one run a line or the events of `--events`.
func ReadRecordings(name string, r io.Reader) iter.Seq2[Recording, error] {
	return func(yield func(Recording, error) bool) {
		lines := bufio.NewScanner(textfile.Decode(r))
		lines.Buffer(nil, maxLineBytes)
		var open openRuns
		number := 1
		for ; lines.Scan(); number++ {
			run, err := open.take(bytes.TrimSpace(lines.Bytes()), number)
			if err != nil {
				// What was read before a broken line, such as the last of a killed run, is still of use.
				_ = open.flush(yield) && yield(Recording{}, fmt.Errorf("%s:%d: %w", name, number, err))
				return
			}
			if run != nil && !yield(*run, nil) {
				return
			}
		}
		if !open.flush(yield) {
			return
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Recording{}, fmt.Errorf("%s:%d: the line is over 256 MiB: split the run", name, number))
		} else if err != nil {
			yield(Recording{}, textfile.Explain(name, err))
		}
	}
}

// openRuns are the runs whose last event has not been read.
type openRuns []*Recording

func (o openRuns) flush(yield func(Recording, error) bool) bool {
	return !slices.ContainsFunc(o, func(run *Recording) bool { return !yield(*run, nil) })
}

func (o *openRuns) take(line []byte, number int) (*Recording, error) {
	var r record
	if len(line) == 0 {
		return nil, nil
	}
	if err := json.Unmarshal(line, &r); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return nil, fmt.Errorf("%q cannot be a JSON %s", strings.ToLower(wrong.Field), wrong.Value)
		}
		return nil, errors.New("this is not a whole JSON object: the file needs one run or event on each line")
	}
	switch {
	case r.Steps != nil:
		return convert(r, number)
	case r.Kind == "" || r.Run == "":
		return nil, errors.New(`this is neither a run, which has "steps", nor an event from --events`)
	case r.Version > eventVersion:
		return nil, fmt.Errorf("these events have format version %d: use a newer webagent", r.Version)
	}
	i := slices.IndexFunc(*o, func(run *Recording) bool { return run.ID == r.Run })
	if i < 0 {
		i, *o = len(*o), append(*o, &Recording{ID: r.Run})
	}
	switch run := (*o)[i]; r.Kind {
	case "page_opened":
		if err := r.Detection.Validate(); err != nil {
			return nil, err
		}
		run.Start, run.Config = r.State, r.Detection
	case "judged":
		run.Steps = append(run.Steps, r.Trace)
	case "run_ended":
		*o, run.Success = slices.Delete(*o, i, i+1), new(r.Result.Status == "succeeded")
		return run, nil
	}
	return nil, nil
}

func convert(r record, number int) (*Recording, error) {
	run := &Recording{ID: cmp.Or(string(r.ID), fmt.Sprint("line ", number)), Success: r.Success, OpenEnded: true}
	_ = json.Unmarshal(r.ID, &run.ID)
	steps := *r.Steps
	for i, s := range steps {
		step := fingerprint.Step{
			Kind: fingerprint.Kind(cmp.Or(strings.ToLower(strings.TrimSpace(s.Kind)), "act")), Action: s.Action, Target: s.Target, Place: s.Place,
			Args: map[string]string{}, Result: s.Result, Error: s.Error, Progress: s.Progress, Again: s.Again, Busy: s.Busy,
		}
		for _, e := range s.Effects {
			step.Effects = append(step.Effects, e.effect())
		}
		if !slices.Contains([]fingerprint.Kind{fingerprint.Act, fingerprint.Probe, fingerprint.Wait, fingerprint.Think}, step.Kind) {
			return nil, fmt.Errorf("step %d has the kind %q: use act, probe, wait or think", i+1, s.Kind)
		}
		flatten(s.Args, "", step.Args)
		if step.Kind == fingerprint.Act {
			step.Result = "" // An agent's own account of an action is no sign of its effect.
		}
		step.Waited = time.Duration(min(s.Seconds, 1e6) * float64(time.Second))
		if step.Waited <= 0 && step.Kind == fingerprint.Wait {
			step.Waited, _ = time.ParseDuration(cmp.Or(step.Args["seconds"], "1") + "s")
		}
		if i == 0 {
			run.Start = fingerprint.Of(s.page())
		}
		if i+1 < len(steps) {
			step.Page = new(steps[i+1].page())
		}
		run.Steps, run.Before = append(run.Steps, []fingerprint.Step{step}), append(run.Before, s.Page)
	}
	return run, nil
}

func (s recordedStep) page() fingerprint.Page {
	text := s.Page
	status, _ := s.Status.(float64)
	for _, noise := range s.Noise {
		text = strings.Replace(text, noise, "", 1)
	}
	return fingerprint.Page{URL: s.URL, Text: text, Status: int(status)}
}

// flatten copies arguments into one map. In a list of several actions', the first of each name keeps it.
func flatten(value any, suffix string, into map[string]string) {
	switch v := value.(type) {
	case nil:
	case []any:
		for i, each := range v {
			flatten(each, fmt.Sprint(suffix, " ", i), into)
		}
	case map[string]any:
		for name, each := range v {
			if _, taken := into[name]; taken {
				name += suffix
			}
			into[name] = fmt.Sprint(each)
		}
	default:
		into["value"+suffix] = fmt.Sprint(v)
	}
}
