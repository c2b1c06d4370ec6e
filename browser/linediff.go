package browser

import "strings"

// lineEdit changes a text, counting in lines from where the edit before it ended. edits.js makes them.
type lineEdit struct {
	Keep, Drop int
	Add        string
}

func edited(text string, edits []lineEdit) string {
	var pieces []string
	for _, e := range edits {
		rest := afterLines(text, e.Keep)
		pieces = append(pieces, text[:len(text)-len(rest)], e.Add)
		text = afterLines(rest, e.Drop)
	}
	return strings.Join(append(pieces, text), "")
}

func afterLines(text string, count int) string {
	for ; count > 0 && text != ""; count-- {
		text = text[len(firstLine(text)):]
	}
	return text
}

// firstLine includes the line break.
func firstLine(text string) string {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

// withoutSharedLines drops the lines that two texts have at the same place, so that only the rest need be compared closely.
func withoutSharedLines(a, b string) (restOfA, restOfB string) {
	var rests [2]strings.Builder
	surplus := map[string]int{} // How much oftener a line is in a's rest than in b's.
	for a != "" || b != "" {
		inA, inB := firstLine(a), firstLine(b)
		// A line that the other text has already passed shows that this one has fallen behind.
		switch {
		case inA == inB:
		case inA != "" && surplus[inA] < 0:
			inB = ""
		case inB != "" && surplus[inB] > 0:
			inA = ""
		}
		if inA != inB {
			rests[0].WriteString(inA)
			rests[1].WriteString(inB)
			surplus[inA]++
			surplus[inB]--
		}
		a, b = a[len(inA):], b[len(inB):]
	}
	return rests[0].String(), rests[1].String()
}
