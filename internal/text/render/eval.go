package render

// Eval sets variants side by side.
type Eval struct {
	Title, Date string
	// Warnings say why the figures do not tell the whole story.
	Warnings []string
	Variants []VariantRow
	Charts   []Chart
	Endings  []Stack
	Tasks    []TaskRow
}

// VariantRow is a variant's figures. All variants have the same ones.
type VariantRow struct {
	Name, Settings string
	Facts          []Fact
}

// Chart is a bar for each variant, on a scale from 0 to Max.
type Chart struct {
	Title string
	Max   float64
	Bars  []Bar
}

// Bar has an interval if High is above 0. With Absent there is no value to draw, and Text says why.
type Bar struct {
	Name, Text       string
	Value, Low, High float64
	Absent           bool
}

// Span is the interval's width.
func (b Bar) Span() float64 { return b.High - b.Low }

// Stack is one bar of several parts.
type Stack struct {
	Name  string
	Parts []Part
}

// Part is a share of a Stack. Kind chooses its colour.
type Part struct {
	Kind, Name string
	Count      int
}

// TaskRow is a task's episodes, for each variant.
type TaskRow struct {
	Name  string
	Cells [][]Episode
}

// Episode is a Case with a JPEG of the page at its end.
type Episode struct {
	Case
	Screenshot []byte
	// MoreScreenshots is the folder of those that the page has no room for.
	MoreScreenshots string
}

// HTML returns a page that needs no other file.
func (e Eval) HTML() ([]byte, error) { return execute("eval.html", e) }
