package yamlfile

import (
	"cmp"
	"errors"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"webagent/internal/text/spelling"
	"webagent/internal/text/tokens"
)

type decoder struct {
	file          string
	values, bytes int
}

func (d *decoder) at(node *yaml.Node) Place { return Place{d.file, node.Line} }

func isBlank(node *yaml.Node) bool { return node.Tag == "!!null" && node.Value == "" }

func resolved(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

// cutOff reports a comment with no space after its #, which is likely the rest of a value, as in Order #5.
func cutOff(comment string) bool { return len(comment) > 1 && comment[1] != ' ' && comment[1] != '#' }

func (d *decoder) decode(node *yaml.Node, into reflect.Value, f field) error {
	node = resolved(node)
	switch {
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
		return d.at(node).Errorf("YAML takes a value that begins with ! for a tag: put it in quotes")
	case node.Kind == yaml.ScalarNode && node.Style == 0 && cutOff(node.LineComment):
		return d.at(node).Errorf("YAML ends this value at the #: put the whole value in quotes, or a space after the # of a comment")
	case isBlank(node) && (into.Kind() == reflect.Bool || f.bare):
		switchOn(into)
		return nil
	case isBlank(node) && !f.mayBeBlank:
		return d.at(node).Errorf(`%s has no value: give one, and put it in quotes if it is empty or begins with # or &`, f.key)
	}
	if into.Type() == rawType {
		into.Set(reflect.ValueOf(Raw{d.at(node), node}))
		return nil
	}
	if into.Type() == jsonType {
		copied, err := d.json(node, f)
		into.Set(reflect.ValueOf(JSON{copied}))
		return err
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return d.decode(node, into.Elem(), f)
	case reflect.Slice:
		return d.list(node, into, f)
	case reflect.Map:
		return d.table(node, into, f)
	case reflect.Struct:
		return d.record(node, into, f)
	}
	if node.Kind != yaml.ScalarNode {
		return d.at(node).Errorf("%s takes a single value, not a list or a map: put it in quotes if it has brackets or a colon", f.key)
	}
	return d.scalar(node, into, f)
}

func switchOn(flag reflect.Value) {
	if flag.Kind() == reflect.Pointer {
		flag.Set(reflect.ValueOf(new(true)))
	} else {
		flag.SetBool(true)
	}
}

func (d *decoder) scalar(node *yaml.Node, into reflect.Value, f field) error {
	word := strings.ToLower(strings.TrimSpace(node.Value))
	wrong := func(wanted string) error {
		return d.at(node).Errorf("%s takes %s, not %q", f.key, wanted, tokens.Shorten(node.Value, 20))
	}
	switch {
	case into.Type() == durationType:
		duration, err := time.ParseDuration(strings.ReplaceAll(word, " ", ""))
		into.SetInt(int64(duration))
		if err != nil || duration < 0 {
			return wrong("a time with its unit, such as 10s or 500ms")
		}
	case into.Kind() == reflect.Int:
		number, err := strconv.ParseInt(word, 10, 32)
		into.SetInt(number)
		if err != nil || number < 0 {
			return wrong("a whole number")
		}
	case into.Kind() == reflect.Float64:
		number, err := strconv.ParseFloat(word, 64)
		into.SetFloat(number)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return wrong("a number")
		}
	case into.Kind() == reflect.Bool:
		at := slices.Index([]string{"true", "yes", "on", "false", "no", "off"}, word)
		into.SetBool(at < 3)
		if at < 0 {
			return wrong("true or false")
		}
	case len(f.enum) > 0:
		into.SetString(word)
		if !slices.Contains(f.enum, word) {
			return d.at(node).Errorf("%s cannot be %q: %s", f.key, tokens.Shorten(node.Value, 20), spelling.Advice(word, f.enum))
		}
	default:
		into.SetString(node.Value)
	}
	return nil
}

var cutNumber = regexp.MustCompile(`[^\d.]\d+,\d`)

// splitsNumber reports two items that were likely meant as one, as in [Total 1,500].
func splitsNumber(a, b *yaml.Node) bool {
	return a.Style+b.Style == 0 && a.Line == b.Line && b.Column == a.Column+utf8.RuneCountInString(a.Value)+1 && cutNumber.MatchString(a.Value+","+b.Value)
}

// list takes a single item for a list of one.
func (d *decoder) list(node *yaml.Node, into reflect.Value, f field) error {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if i > 0 && splitsNumber(items[i-1], item) {
			return d.at(item).Errorf("YAML ends %q at the comma: put the whole value in quotes, or a space after the comma", items[i-1].Value)
		}
		if err := d.decode(item, into.Index(i), f); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) table(node *yaml.Node, into reflect.Value, f field) error {
	if node.Kind != yaml.MappingNode {
		return d.at(node).Errorf("%s takes names with values, as in {name: value}", f.key)
	}
	into.Set(reflect.MakeMap(into.Type()))
	return d.eachPair(node, strings.ToLower, func(key, value *yaml.Node) error {
		item := reflect.New(into.Type().Elem()).Elem()
		err := d.decode(value, item, field{key: key.Value, mayBeBlank: item.Type() == rawType})
		into.SetMapIndex(reflect.ValueOf(key.Value), item)
		return err
	})
}

// eachPair visits a map's entries, and then those merged in with << that it has not overridden.
func (d *decoder) eachPair(node *yaml.Node, canonical func(string) string, visit func(key, value *yaml.Node) error) error {
	owners := map[string]*yaml.Node{}
	for queue := []*yaml.Node{node}; len(queue) > 0; queue = queue[1:] {
		owner := resolved(queue[0])
		if owner.Kind == yaml.SequenceNode {
			queue = append(queue, owner.Content...)
			continue
		}
		for pair := range slices.Chunk(owner.Content, 2) {
			key, value := pair[0], pair[1]
			switch name := canonical(key.Value); {
			case key.Tag == "!!merge":
				queue = append(queue, value)
			case owners[name] == owner:
				return d.at(key).Errorf("%s is given twice: remove one, or begin a new item with a dash", key.Value)
			case owners[name] == nil:
				if owner.Style == yaml.FlowStyle && isBlank(value) {
					return d.at(key).Errorf("%q has no value: put a space after a colon, and quotes around a value with a comma", key.Value)
				}
				owners[name] = owner
				if err := visit(key, value); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (d *decoder) record(node *yaml.Node, into reflect.Value, outer field) (err error) {
	all := fieldsOf(into.Type())
	if at := into.FieldByName("At"); at.IsValid() && at.Type() == placeType {
		at.Set(reflect.ValueOf(d.at(node)))
	}
	if spot := into.FieldByName("Spot"); spot.IsValid() && spot.Type() == reflect.TypeFor[Spot]() {
		spot.Set(reflect.ValueOf(Spot{node.Line, node.Column}))
	}
	given := map[string]bool{}
	if short, ok := all.shorthand(); node.Kind == yaml.MappingNode {
		err = d.eachPair(node, func(key string) string { return keySpelling.Replace(strings.ToLower(key)) }, func(key, value *yaml.Node) error {
			f, known := all.named(key.Value)
			if adviser, ok := into.Interface().(interface{ Advice(string) string }); !known && ok && adviser.Advice(strings.ToLower(key.Value)) != "" {
				return d.at(key).Errorf("%q is not known in %s: %s", key.Value, outer.key, adviser.Advice(strings.ToLower(key.Value)))
			} else if !known {
				return d.unknown(key, all, outer)
			}
			given[f.key] = true
			return d.decode(value, into.FieldByIndex(f.index), f)
		})
	} else if ok {
		given[short.key], short.key = true, outer.key
		err = d.decode(node, into.FieldByIndex(short.index), short)
	} else if flag, ok := all.named(node.Value); ok && flag.isFlag() {
		switchOn(into.FieldByIndex(flag.index))
	} else {
		first, _, _ := strings.Cut(strings.ReplaceAll(node.Value, ":", " "), " ")
		return d.at(node).Errorf("%s takes keys, each with a colon, a space and its value; %s", outer.key, spelling.Advice(first, all.keys()))
	}
	if err != nil {
		return err
	}
	if missing, ok := all.find(func(f field) bool { return f.required && !given[f.key] }); ok {
		return d.at(node).Errorf("%s needs %s: %s", outer.key, missing.key, strings.ToLower(missing.doc[:1])+missing.doc[1:])
	}
	if checked, ok := into.Addr().Interface().(interface{ Validate() error }); ok {
		err = checked.Validate()
	}
	if _, placed := errors.AsType[*Error](err); err != nil && !placed {
		return d.at(node).Errorf("%v", err)
	}
	return err
}

func (d *decoder) unknown(key *yaml.Node, all fields, outer field) error {
	// A key that belongs one level down is a slip of indentation.
	for _, f := range all {
		if f.typ.Kind() == reflect.Pointer && f.typ.Elem().Kind() == reflect.Struct {
			if _, inner := fieldsOf(f.typ.Elem()).named(key.Value); inner {
				return d.at(key).Errorf("%s cannot stand here: indent it under the key that it belongs to, such as %s", key.Value, f.key)
			}
		}
	}
	return d.at(key).Errorf("%q is not known in %s: %s", tokens.Shorten(key.Value, 20), outer.key, spelling.Advice(key.Value, all.keys()))
}
