package flow

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"webagent/internal/text/yamlfile"
)

const (
	lockVersion = 2
	lockHeader  = "# What each ai step did. webagent test writes this file and replays it. Commit it with the flow.\n"
)

type lock struct {
	Version    int         `key:"version,required" doc:"The format's version."`
	Recordings []recording `key:"recordings" doc:"One for each time that an ai step ran."`
}

// recording is what an ai step did, in the syntax of scripted steps.
type recording struct {
	AI    string `key:"ai,required" doc:"The step's text."`
	File  string `key:"file" doc:"The subflow that the step is in."`
	Nth   int    `key:"nth" doc:"Which of the steps with that text, from 0."`
	Round int    `key:"round" doc:"How many times the step had run before."`
	// Pins hold a hash of each variable that the text has and the steps do not. With another value, they would be wrong.
	Pins   map[string]string `key:"only_for" doc:"The values that it was recorded with."`
	Strict bool              `key:"strict" doc:"Its steps go by the rules of flows of version 2."`
	Steps  []step            `key:"steps,required" doc:"The actions."`
}

func (r recording) Validate() error {
	for _, s := range r.Steps {
		if !s.isAction() && (s.Expect == nil || s.Expect.AI != "") {
			return s.At.Errorf("a recording holds only actions and plain checks")
		}
	}
	return nil
}

func (r recording) sameStep(other recording) bool {
	return r.AI == other.AI && r.File == other.File && r.Nth == other.Nth
}

func lockPath(flowPath string) string {
	return strings.TrimSuffix(flowPath, filepath.Ext(flowPath)) + ".lock"
}

func readLock(from source, path string) ([]recording, error) {
	var l lock
	err := readYAML(from, path, &l)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if l.Version > lockVersion {
		return nil, fmt.Errorf("%s has version %d, and this webagent reads version %d: upgrade webagent", path, l.Version, lockVersion)
	} else if err != nil {
		return nil, fmt.Errorf("%w; or delete the lock to record it again", err)
	}
	return l.Recordings, nil
}

// writeLock leaves a file alone that says the same already, whatever its line endings and comments.
func writeLock(to source, path string, before, after []recording) error {
	slices.SortStableFunc(after, func(a, b recording) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.AI, b.AI), a.Nth-b.Nth, a.Round-b.Round)
	})
	text := yamlfile.Marshal(lock{lockVersion, after})
	switch {
	case len(before)+len(after) == 0 || bytes.Equal(text, yamlfile.Marshal(lock{lockVersion, before})):
		return nil
	case len(after) == 0:
		return to.remove(path)
	case len(text)+len(lockHeader) > yamlfile.MaxBytes:
		return errors.New("it would be over the limit of 1 MiB: split the flow")
	}
	return to.write(path, append([]byte(lockHeader), text...))
}

// choose returns the recording for a step: that of its round, or else one that its variables make fit.
func choose(all []recording, wanted recording, values map[string]string) (recording, bool) {
	fitting := slices.DeleteFunc(slices.Clone(all), func(r recording) bool {
		for name, pin := range r.Pins {
			if pinOf(values[name]) != pin {
				return true
			}
		}
		return !r.sameStep(wanted)
	})
	// With no variable to tell rounds apart, another's recording serves only if they have all been alike.
	if len(values) == 0 && (len(fitting) < 2 || slices.ContainsFunc(fitting, func(r recording) bool { return !slices.Equal(titles(r.Steps), titles(fitting[0].Steps)) })) {
		fitting = slices.DeleteFunc(fitting, func(r recording) bool { return r.Round != wanted.Round })
	}
	// Of the other rounds, the latest before this one: where that was healed, so was the page.
	distance := func(r recording) int { return max(wanted.Round-r.Round, (r.Round-wanted.Round)*maxRounds) }
	if len(fitting) == 0 {
		return recording{}, false
	}
	return slices.MinFunc(fitting, func(a, b recording) int { return distance(a) - distance(b) }), true
}
