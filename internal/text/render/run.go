package render

// Run is one task, with its steps.
type Run struct {
	Task, Status string
	Outcome      Outcome
	// Date is when it began. Only a report shows it.
	Date string
	// Facts are short, and Texts may be long.
	Facts, Texts []Fact
	Warnings     []string
	Plan         []PlanItem
	Steps        []Step
	Graph        *Graph
	// Screenshot is a JPEG of the page at the end.
	Screenshot []byte
}

// PlanItem is one step of a plan.
type PlanItem struct{ Status, Text string }

// RefuteClaim shows a run that claimed success as the failure that a check found it to be.
func (r *Run) RefuteClaim(objection string) {
	r.Status, r.Outcome, r.Texts = falseClaim, Bad, append(r.Texts, Fact{"Check", objection})
	MarkFalseClaim(r.Steps)
}

const falseClaim = "false claim"

// MarkFalseClaim fails the last of the steps, which is the one that claimed success.
func MarkFalseClaim(steps []Step) {
	if len(steps) > 0 {
		steps[len(steps)-1].Failed, steps[len(steps)-1].Label = true, falseClaim
	}
}

// HTML returns the run as a page.
func (r Run) HTML() ([]byte, error) { return execute("run.html", r) }
