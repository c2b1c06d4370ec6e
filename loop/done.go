package loop

import (
	"bytes"
	"context"
	"encoding/json"

	"webagent/fingerprint"
	"webagent/internal/safety/untrusted"
	"webagent/internal/text/schemas"
)

// claim is the model's word that the task is over.
type claim struct {
	success bool
	answer  string
	output  json.RawMessage
	// objection is what the checks hold against a claim of success.
	objection string
	doubts    []Doubt
	sources   []Source
}

func doneTool(schema json.RawMessage) tool {
	params := []param{required("success", aBoolean), required("answer", aString)}
	if schema != nil {
		// References would point into the wrong document here. The task's message has the whole schema.
		inline := `{"description":"Matches the schema given with the task."}`
		if !bytes.Contains(schema, []byte(`"$`)) && bytes.HasPrefix(bytes.TrimSpace(schema), []byte("{")) {
			inline = string(schema)
		}
		params = append(params, optional("output", inline))
	}
	done := define("done", "End the task. success is true only if the page shows that all of it is complete. answer tells the user the result.", params...)
	done.params[1].required = false // A run is not worth losing over a missing sentence.
	return done.does(fingerprint.Think, finish)
}

func finish(ctx context.Context, t *turn, a arguments) (effect, error) {
	c := &claim{success: a.flag("success"), answer: a.text("answer")}
	if a.has("output") {
		c.output = a.fields["output"]
	}
	// Models often send structured output as a string of JSON.
	if inner := json.RawMessage(a.text("output")); schemas.Mismatch(t.schema, c.output) != "" && json.Valid(inner) {
		c.output = inner
	}
	if faults := schemas.Mismatch(t.schema, c.output); faults != "" && c.success {
		t.result.Answer = c.answer
		return effect{}, mistake("output does not match the schema: %s. Call done again with a correct output.", untrusted.Escape(faults))
	} else if faults != "" {
		c.output = nil
	}
	if reason := t.doubt(c); reason != "" {
		return effect{}, mistake("%s", reason)
	}
	if failure := t.failedWrite(); failure != "" && c.success && !t.warned && !t.isClosing() {
		t.warned, t.result.Answer = true, c.answer
		return effect{}, mistake("%s So the task may not be complete, whatever the page says. Check that, or call done with success false.", untrusted.Escape(failure))
	}
	if verify := t.job.task.Verify; verify != nil && c.success {
		if err := verify(ctx); ctx.Err() != nil {
			return effect{}, context.Cause(ctx)
		} else if err != nil && !t.contradicted {
			t.contradicted, t.result.Answer = true, c.answer
			return effect{}, mistake("The task is not complete: %s. Put that right, or call done with success false.", untrusted.Escape(err.Error()))
		} else if err != nil {
			c.objection = err.Error()
		}
	}
	if err := t.question(ctx, c); err != nil {
		return effect{}, err
	}
	if !t.seal() {
		t.result.Answer = c.answer
		return effect{}, mistake("The user has just added something. Read it before you finish.")
	}
	return effect{text: "Reported to the user.", claim: c}, nil
}

func (t *turn) accept(c *claim) *ending {
	t.result.Answer, t.result.Output, t.result.Doubts, t.result.Sources = c.answer, c.output, c.doubts, c.sources
	switch {
	case c.objection != "":
		return &ending{Failed, "the model claimed success, but " + c.objection}
	case t.settings.FailOnDoubt && c.doubts != nil:
		return &ending{Failed, "the model claimed success, but there is a doubt: " + c.doubts[0].Text}
	case !c.success:
		return &ending{Failed, "the model reported that it could not do the task"}
	}
	return &ending{status: Succeeded}
}
