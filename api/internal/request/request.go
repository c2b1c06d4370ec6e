// Package request holds what a client may ask of the service, checks it, and turns it into settings.
// Nothing in it can name a file, an environment variable or a model server of the machine that runs it.
package request

import (
	"errors"
	"maps"
	"net/url"

	"webagent/agent"

	"webagent/flow"
	"webagent/internal/safety/secrets"
	"webagent/internal/safety/urlpassword"
)

// flowName and LockName stand for a request's flow and its lock in messages and among its includes.
const (
	flowName = "flow.yaml"
	LockName = "flow.lock"
)

// maxSecretBytes bounds the time that masking takes to prepare, which a submission spends in its transaction.
const maxSecretBytes = 8 << 10

// Request is a task or a flow. It holds secrets, so it is stored encrypted and never shown.
type Request struct {
	Task *Task `json:"task,omitempty"`
	Flow *Flow `json:"flow,omitempty"`
}

// Task is a job for the agent.
type Task struct {
	Task      string `json:"task" minLength:"1" maxLength:"16000" doc:"What to do." example:"Find the opening hours"`
	URL       string `json:"url,omitempty" maxLength:"8192" doc:"The page to start on. In a session, the default is where the last run ended."`
	SessionID string `json:"session_id,omitempty" maxLength:"64" doc:"The session to run in."`
	Common
}

// Flow is a QA flow.
type Flow struct {
	Flow     string            `json:"flow" minLength:"1" doc:"The flow's YAML."`
	Lock     string            `json:"lock,omitempty" doc:"The text of its lock, as an earlier run returned it."`
	Includes map[string]string `json:"includes,omitempty" maxProperties:"100" doc:"The texts of the subflows and CSV files that it names, by their paths."`
	Vars     map[string]string `json:"vars,omitempty" maxProperties:"1000" doc:"Variables, which win over the flow's own."`
	Frozen   bool              `json:"frozen,omitempty" doc:"Call no model."`
	Common
}

// Common is what tasks and flows have in common: the run's options, and those of the service.
type Common struct {
	agent.Options
	Files       []string `json:"files,omitempty" maxItems:"20" doc:"The ids of uploads that the run may give to a page."`
	Screenshots string   `json:"screenshots,omitempty" enum:"steps,last,none" doc:"Which screenshots to keep. Default: steps."`
	Retries     int      `json:"retries,omitempty" minimum:"0" maximum:"10" doc:"How often to start again after ending as interrupted or error. Actions are then repeated."`
	Webhook     *Webhook `json:"webhook,omitempty"`
}

// The values of Common.Screenshots, besides the default.
const (
	LastScreenshot = "last"
	NoScreenshots  = "none"
)

// Webhook is told when a run waits for a person, and when it ends.
type Webhook struct {
	URL    string `json:"url" maxLength:"2048"`
	Secret string `json:"secret" maxLength:"200" doc:"The signing key: whsec_ and 24 to 64 random bytes in base64."`
}

// Fault says what is wrong with one field.
type Fault struct{ Field, Message string }

func (f *Fault) Error() string { return f.Field + ": " + f.Message }

func faultIn(field string, err error) error {
	if err == nil {
		return nil
	}
	return &Fault{field, err.Error()}
}

// Common returns the part that tasks and flows share.
func (r Request) Common() *Common {
	if r.Flow != nil {
		return &r.Flow.Common
	}
	return &r.Task.Common
}

// Inherit adds a session's secrets to the request's own. One cannot change its value, because the page may still show the old.
func (r Request) Inherit(earlier map[string]agent.Secret) error {
	if len(earlier) == 0 {
		return nil
	}
	o, all := r.Common(), maps.Clone(earlier)
	for name, secret := range o.Secrets {
		if before, had := all[name]; had && before.Value != secret.Value {
			return &Fault{"secrets." + name, "the session has this secret with another value: give the new one another name"}
		}
		all[name] = secret
	}
	if o.AllowScript {
		return &Fault{"allow_script", "a script could read the secrets that this session was given: leave it out, or use a new session"}
	}
	o.Secrets = all
	_, err := o.vault()
	return faultIn("secrets", err)
}

func (o *Common) checkSecretSize() error {
	size := 0
	for _, secret := range o.Secrets {
		size += len(secret.Value)
	}
	if size > maxSecretBytes {
		return errors.New("together, with those of its session, they are over 8 KiB: give only those that are needed")
	}
	return nil
}

func (o *Common) vault() (*secrets.Vault, error) {
	if err := o.checkSecretSize(); err != nil {
		return nil, err
	}
	var list []secrets.Secret
	for _, secret := range o.PageOptions().Secrets {
		list = append(list, secrets.Secret(secret))
	}
	return secrets.New(list)
}

// Summary returns the task and its address as anyone may see them. The request must have been checked.
func (r Request) Summary() (task, address string) {
	vault, _ := r.Common().vault()
	if r.Flow != nil {
		suite, _, _ := r.Flow.Suite()
		return vault.Mask("Flow: " + suite.Names()[0]), ""
	}
	if u, err := url.Parse(r.Task.URL); err == nil {
		address = u.Redacted()
	}
	return urlpassword.Mask(vault.Mask(r.Task.Task)), vault.Mask(address)
}

// Suite reads the flow. A run keeps its lock in the texts, under LockName.
func (f *Flow) Suite() (*flow.Suite, flow.Texts, error) {
	texts := flow.Texts{}
	maps.Copy(texts, f.Includes)
	texts[flowName] = f.Flow
	if f.Lock != "" {
		texts[LockName] = f.Lock
	}
	suite, err := texts.Parse(flowName)
	return suite, texts, err
}
