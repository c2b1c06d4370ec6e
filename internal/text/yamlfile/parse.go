package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"webagent/internal/text/textfile"
)

// The limits on a file. An alias counts as what it stands for.
const (
	MaxBytes     = 1 << 20
	maxDepth     = 64
	maxValues    = 200_000
	maxTextBytes = 8 << 20
)

const empty = "it is empty"

// IsEmpty tells the error for a file with nothing but comments.
func IsEmpty(err error) bool {
	fault, ok := errors.AsType[*Error](err)
	return ok && fault.Message == empty
}

// Load reads the file at path into the struct that into points to.
func Load(path string, into any) error {
	text, err := textfile.Read(path, MaxBytes)
	if err != nil {
		return err
	}
	return Parse(path, text, into)
}

// Parse is Load for a text that is at hand. name is used in errors.
func Parse(name string, text []byte, into any) error {
	if len(text) > MaxBytes {
		return Place{File: name}.Errorf("it is over the limit of 1 MiB: make it smaller")
	}
	if err := textfile.CheckUTF8(name, text); err != nil {
		return err
	}
	var root *yaml.Node
	for documents := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return explainSyntax(name, text, err)
		}
		if content := document.Content[0]; isBlank(content) {
			continue
		} else if root != nil {
			return Place{name, content.Line}.Errorf("a second document begins here: put it in a file of its own, or remove the ---")
		}
		root = document.Content[0]
	}
	if root == nil {
		return Place{name, 1}.Errorf(empty)
	}
	d := &decoder{file: name}
	if err := d.measure(root, 0); err != nil {
		return err
	}
	return d.decode(root, reflect.ValueOf(into).Elem(), field{key: "the file"})
}

// measure refuses what is too deep or too large, before any work goes into it.
func (d *decoder) measure(node *yaml.Node, depth int) error {
	d.values, d.bytes = d.values+1, d.bytes+len(node.Value)
	switch {
	case depth > maxDepth:
		return d.at(node).Errorf("this is nested over %d levels deep: flatten it, and let no alias refer to itself", maxDepth)
	case d.values > maxValues || d.bytes > maxTextBytes:
		return d.at(node).Errorf("with its aliases written out, the file is over the limit of %d values or 8 MiB: split it, or use fewer aliases", maxValues)
	case node.Alias != nil:
		return d.measure(node.Alias, depth+1)
	}
	for _, child := range node.Content {
		if err := d.measure(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

var syntaxError = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)

// usualSlips are what a line that YAML cannot read mostly has in it.
var usualSlips = []struct {
	shape  *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`^(<{7}|={7}|>{7})`), "finish the merge, and remove its marks"},
	{regexp.MustCompile(`^[ -]*\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`\x{a0}`), "use plain spaces, not no-break spaces"},
	{regexp.MustCompile("^```"), "remove the Markdown fence"},
	{regexp.MustCompile(`(^|\s)[{\[]([^"']|"[^"]*"|'[^']*')*\$\{`), `inside { } or [ ], put a value with a variable in quotes, as in "${name}"`},
	{regexp.MustCompile(`(^|\s)[{\[]([^"']|"[^"]*"|'[^']*')*\?`), `inside { } or [ ], put a value with a ? in quotes, as in "Forgot password?"`},
	{regexp.MustCompile(`: +"[^"]*\\[^"\\nt]`), "put a value with a backslash in single quotes"},
	{regexp.MustCompile(`^[^#{\["']*: +[^\s"'{\[#][^#]*:( |$)`), "put a value with a colon in quotes"},
	{regexp.MustCompile("^[^#\"']*: +[@`%*]"), "put a value that begins with a symbol in quotes"},
}

// explainSyntax finds the line for itself, because the parser mostly names the one where the enclosing block began.
func explainSyntax(name string, text []byte, err error) error {
	parts := syntaxError.FindStringSubmatch(err.Error())
	if parts == nil {
		return Place{File: name}.Errorf("this is not valid YAML (%v)", err)
	}
	lines := strings.SplitAfter(string(text), "\n")
	from, _ := strconv.Atoi(parts[1])
	// The fault is on the first line with which the text fails in the same way.
	low, high := max(from-1, 0), len(lines)-1
	for low < high {
		middle := (low + high) / 2
		if failure := yaml.Unmarshal([]byte(strings.Join(lines[:middle+1], "")), new(yaml.Node)); failure != nil && failure.Error() == err.Error() {
			high = middle
		} else {
			low = middle + 1
		}
	}
	advice := "check the indentation, quotes and brackets"
	if high > 0 && strings.Contains(lines[high-1], ":\u00a0") {
		high-- // That is no key, which shows only on the next line.
	}
	for _, slip := range usualSlips {
		if slip.shape.MatchString(strings.TrimRight(lines[high], "\r\n")) {
			advice = slip.advice
			break
		}
	}
	return Place{name, high + 1}.Errorf("this is not valid YAML (%s): %s", parts[2], advice)
}
