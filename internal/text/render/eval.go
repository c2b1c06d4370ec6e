package render

// Eval sets variants side by side.
type Eval struct {
	Title    string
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

// Bar has an interval if High is above 0.
type Bar struct {
	Name, Text       string
	Value, Low, High float64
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
	Cells [][]Case
}

// HTML returns a page that needs no other file.
func (e Eval) HTML() ([]byte, error) { return execute("eval.html", e) }
