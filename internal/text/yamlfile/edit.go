package yamlfile

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Spot is where a value begins in a file's text.
type Spot struct{ Line, Column int }

// EditKind says what an Edit does.
type EditKind int

// The kinds of edit.
const (
	// Swap puts Text in place of the single value at the spot. $VALUE in it stands for the old one, in quotes.
	Swap EditKind = iota
	// Set gives Key the value Text, in the map at the spot.
	Set
	// Precede adds the item "Key: Text" to a list, before the map at the spot.
	Precede
)

// Edit is a change to a file that leaves all the rest as it was typed, with its comments.
type Edit struct {
	At        Spot
	Kind      EditKind
	Key, Text string
	// Otherwise takes the place of Text if the old value has a variable. Without it, such a value is not changed.
	Otherwise string
}

type splice struct {
	line, from, to int // The columns count characters, from 0.
	text           string
}

var errUneditable = errors.New("this value has a variable or an anchor, or runs over several lines, so change it by hand")

// Apply returns text with the edits made. name is used in errors.
func Apply(name string, text []byte, edits ...Edit) ([]byte, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return nil, err
	}
	lines, newLine := strings.SplitAfter(string(text), "\n"), "\n"
	if strings.HasSuffix(lines[0], "\r\n") {
		newLine = "\r\n"
	}
	var splices []splice
	for _, e := range edits {
		node, parent := nodeAt(&root, nil, e)
		if node == nil || node.Anchor != "" || node.Line > len(lines) {
			return nil, Place{name, e.At.Line}.Errorf("%v", errUneditable)
		}
		s, err := e.splice(node, parent, lines, newLine)
		if err != nil {
			return nil, Place{name, e.At.Line}.Errorf("%v", err)
		}
		splices = append(splices, s)
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.line-b.line, a.from-b.from, a.to-b.to) })
	for _, s := range slices.Backward(slices.Compact(splices)) {
		line := []rune(lines[s.line])
		lines[s.line] = string(line[:s.from]) + s.text + string(line[s.to:])
	}
	return []byte(strings.Join(lines, "")), nil
}

// nodeAt tells a map from its first key, which begins at the same spot.
func nodeAt(node, parent *yaml.Node, e Edit) (_, _ *yaml.Node) {
	if (Spot{node.Line, node.Column}) == e.At && (node.Kind == yaml.ScalarNode) == (e.Kind == Swap) && (e.Kind == Swap || node.Kind == yaml.MappingNode) {
		return node, parent
	}
	for _, child := range node.Content {
		if found, holder := nodeAt(child, node, e); found != nil {
			return found, holder
		}
	}
	return nil, nil
}

func (e Edit) splice(node, parent *yaml.Node, lines []string, newLine string) (splice, error) {
	s := splice{line: node.Line - 1, from: node.Column - 1, to: node.Column - 1}
	pair, before := e.Key+": "+e.Text, string([]rune(lines[s.line])[:s.from])
	switch {
	case e.Kind == Swap:
		return e.swap(node, lines)
	case e.Kind == Precede && parent.Kind != yaml.SequenceNode:
		return s, errUneditable
	case e.Kind == Precede && parent.Style == yaml.FlowStyle:
		s.text = "{" + pair + "}, "
	case e.Kind == Precede:
		s.text = pair + newLine + strings.Repeat(" ", parent.Column-1) + "- " + strings.Repeat(" ", max(0, s.from-parent.Column-1))
	case valueOf(node, e.Key) != nil:
		return e.swap(valueOf(node, e.Key), lines)
	case node.Style == yaml.FlowStyle && strings.HasPrefix(lines[s.line][len(before):], "{"):
		s.from, s.to, s.text = s.from+1, s.to+1, pair+", "
	case node.Style == yaml.FlowStyle:
		return s, errUneditable
	default:
		s.text = pair + newLine + strings.Repeat(" ", s.from)
	}
	return s, nil
}

func valueOf(node *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(node.Content, 2) {
		if strings.EqualFold(keySpelling.Replace(pair[0].Value), keySpelling.Replace(key)) {
			return pair[1]
		}
	}
	return nil
}

func (e Edit) swap(node *yaml.Node, lines []string) (splice, error) {
	rest, text := []rune(lines[node.Line-1])[node.Column-1:], e.Text
	if strings.Contains(node.Value, "${") && !strings.Contains(text, "$VALUE") {
		text = e.Otherwise
	}
	// The parser does not say where a value ends: it is the shortest stretch that reads the same.
	for end := 1; end <= len(rest) && text != "" && node.Kind == yaml.ScalarNode; end++ {
		written, read := string(rest[:end]), ""
		quoted := node.Style != 0 && end > 1 && rest[end-1] == rest[0] && yaml.Unmarshal([]byte(written), &read) == nil && read == node.Value
		if quoted || (node.Style == 0 && written == node.Value) {
			return splice{node.Line - 1, node.Column - 1, node.Column - 1 + end, strings.ReplaceAll(text, "$VALUE", strconv.Quote(node.Value))}, nil
		}
	}
	return splice{}, errUneditable
}
