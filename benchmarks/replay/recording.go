package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"webagent/evals"
	"webagent/loop"
	"webagent/model"
	"webagent/report"
)

// recording is an episode with the model's replies, up to the first rung of the ladder.
type recording struct {
	evals.Episode
	replies []model.Message
	// evidence is that rung's.
	evidence string
}

func readRecordings(folders []string) (recordings []recording, err error) {
	if len(folders) == 0 {
		return nil, errors.New("name the folder of an eval that was played")
	}
	for _, folder := range folders {
		results, err := evals.ReadResults(folder)
		if err != nil {
			return nil, err
		}
		for _, e := range results.Episodes {
			steps, err := readSteps(filepath.Join(folder, e.Events))
			if err != nil {
				return nil, err
			}
			recordings = append(recordings, recordingOf(e, steps))
		}
	}
	return recordings, nil
}

func readSteps(path string) ([]report.Step, error) {
	text, err := os.ReadFile(path)
	var events []loop.Event
	for line := range bytes.Lines(text) {
		var event loop.Event
		err = errors.Join(err, json.Unmarshal(line, &event))
		events = append(events, event)
	}
	return report.Steps(events), err
}

func recordingOf(e evals.Episode, steps []report.Step) recording {
	r := recording{Episode: e}
	for _, step := range steps {
		// With a higher limit on steps, the run is not asked to close there.
		if step.Closing && *maxSteps > e.Steps {
			break
		}
		reply := model.Message{Role: model.Assistant, Text: step.Said}
		for _, call := range step.Calls {
			reply.Calls = append(reply.Calls, model.Call{ID: call.ID, Name: call.Name, Arguments: string(call.Arguments)})
		}
		r.replies = append(r.replies, reply)
		if e.Rungs != nil && step.Number == e.Rungs[0].Step {
			r.evidence = step.Guidance[0].Evidence
			break
		}
	}
	return r
}
