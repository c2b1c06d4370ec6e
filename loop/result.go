package loop

import (
	"encoding/json"

	"webagent/model"
	"webagent/planner"
)

// FormatVersion is the version of the JSON form of a Result and of an Event.
const FormatVersion = 1

// Status says where a run stands, and for every way that it can end, how.
type Status string

// The statuses. The first three are those of a run that has not ended.
const (
	Queued  Status = "queued"
	Running Status = "running"
	Waiting Status = "waiting"

	Succeeded   Status = "succeeded"     // The model said so, and any checks agree.
	Failed      Status = "failed"        // The model gave up or refused, or the checks contradict it.
	Stuck       Status = "stuck"         // The ladder reached terminate, or the model stopped calling tools.
	OutOfBudget Status = "out_of_budget" // Steps, time, tokens or money ran out.
	Denied      Status = "denied"        // A person refused an action.
	Cancelled   Status = "cancelled"     // A person stopped the run.
	Interrupted Status = "interrupted"   // Its process died.
	Errored     Status = "error"         // The model server, the browser or the store failed.
)

// Ended reports whether the status is final.
func (s Status) Ended() bool { return s != Queued && s != Running && s != Waiting }

// Result is how a turn ended.
type Result struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Status  Status `json:"status"`
	// Reason tells a person why the status is not Succeeded.
	Reason string `json:"reason"`
	Answer string `json:"answer"`
	// Output is the structured answer, which matches Settings.Schema if there is one.
	Output json.RawMessage `json:"output"`
	// Steps counts the model's replies, without the closing call.
	Steps    int                `json:"steps"`
	FinalURL string             `json:"final_url"`
	Plan     []planner.Item     `json:"plan"`
	Guidance []planner.Guidance `json:"guidance"`
	Usage    model.Usage        `json:"usage"`
	// RescueUsage is the part of Usage that the rescue model spent, if it was asked.
	RescueUsage *model.Usage `json:"rescue_usage,omitempty"`
	// Doubts speak against a claim of success. Unless Settings.FailOnDoubt is set, they leave Status as it is.
	Doubts []Doubt `json:"doubts,omitempty"`
	// Sources say where the values of Output were shown.
	Sources []Source `json:"sources,omitempty"`
	// Downloads are the paths of the files that were downloaded.
	Downloads []string `json:"downloads,omitempty"`
	Seconds   float64  `json:"seconds"`
	TraceID   string   `json:"trace_id"`
	// Err is set when the status is Errored. It is a *ContextError, an *InferenceError or a *ResponseError.
	Err error `json:"-"`
}

// ContextError means that the first request could not be built: the start page did not open.
type ContextError struct{ Err error }

// InferenceError means that the model server, the browser or a hook failed during the steps.
type InferenceError struct{ Err error }

// ResponseError means that the result could not be saved.
type ResponseError struct{ Err error }

func (e *ContextError) Error() string   { return e.Err.Error() }
func (e *InferenceError) Error() string { return e.Err.Error() }
func (e *ResponseError) Error() string  { return "the result could not be saved: " + e.Err.Error() }

func (e *ContextError) Unwrap() error   { return e.Err }
func (e *InferenceError) Unwrap() error { return e.Err }
func (e *ResponseError) Unwrap() error  { return e.Err }

// ending is the end of a turn that is no failure of ours. As an error, it can be the cause of a cancelled context.
type ending struct {
	status Status
	reason string
}

func (e *ending) Error() string { return e.reason }
