package render

// Run is one task, with its steps.
type Run struct {
	Task, Status string
	Outcome      Outcome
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

// HTML returns the run as a page.
func (r Run) HTML() ([]byte, error) { return execute("run.html", r) }
