// Package yamlfile reads and writes the YAML files that users edit. One set of structs gives the
// reader, the writer and the JSON Schema. Values stay as typed, and every error has its line.
//
// A field is tagged `key:"name,required,short"`. A struct may be written as just the value of its
// first short field, which needs no name. `enum` lists a text's choices, and `doc` describes it.
// A bool is true if its key stands alone, and so is a *bool that is tagged `bare`.
// The fields At and Spot get the struct's position, and a Validate method is called once it has been read.
// An Advice method may say what to write in place of an unknown key.
package yamlfile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

// Place is a line in a file.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Beside resolves a path that is written here. Either kind of slash will do, so that a file works on any system.
func (p Place) Beside(path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(p.File), path)
}

// Error is a fault at a place.
type Error struct {
	At      Place
	Message string
}

func (e *Error) Error() string { return e.At.String() + ": " + e.Message }

// Errorf returns an *Error.
func (p Place) Errorf(format string, args ...any) error {
	return &Error{p, fmt.Sprintf(format, args...)}
}

var (
	placeType    = reflect.TypeFor[Place]()
	durationType = reflect.TypeFor[time.Duration]()
	knownFields  sync.Map
)

type field struct {
	key, doc         string
	required, short  bool
	bare, mayBeBlank bool
	enum             []string
	index            []int
	typ              reflect.Type
}

// isFlag holds for a field whose key alone switches it on.
func (f field) isFlag() bool { return f.bare || f.typ.Kind() == reflect.Bool }

type fields []field

func fieldsOf(t reflect.Type) (all fields) {
	if known, ok := knownFields.Load(t); ok {
		return known.(fields)
	}
	for _, f := range reflect.VisibleFields(t) {
		if tag, tagged := f.Tag.Lookup("key"); tagged {
			parts := strings.Split(tag, ",")
			all = append(all, field{
				key: parts[0], doc: f.Tag.Get("doc"), required: slices.Contains(parts[1:], "required"), short: slices.Contains(parts[1:], "short"),
				bare: slices.Contains(parts[1:], "bare"), enum: strings.Fields(f.Tag.Get("enum")), index: f.Index, typ: f.Type,
			})
		}
	}
	knownFields.Store(t, all)
	return all
}

func (all fields) find(test func(field) bool) (field, bool) {
	if i := slices.IndexFunc(all, test); i >= 0 {
		return all[i], true
	}
	return field{}, false
}

var keySpelling = strings.NewReplacer("_", "", "-", "", " ", "")

// named takes no_text, no-text and NoText for the same key.
func (all fields) named(key string) (field, bool) {
	key = keySpelling.Replace(key)
	return all.find(func(f field) bool { return f.key != "" && strings.EqualFold(keySpelling.Replace(f.key), key) })
}

func (all fields) shorthand() (field, bool) { return all.find(func(f field) bool { return f.short }) }

func (all fields) keys() (keys []string) {
	for _, f := range all {
		if f.key != "" {
			keys = append(keys, f.key)
		}
	}
	return keys
}

// Given lists the keys of a struct's fields that are set, in their order.
func Given(value any) (keys []string) {
	v := reflect.Indirect(reflect.ValueOf(value))
	for _, f := range fieldsOf(v.Type()) {
		if !v.FieldByIndex(f.index).IsZero() {
			keys = append(keys, f.key)
		}
	}
	return keys
}

// HasKey reports whether a T can have the key.
func HasKey[T any](key string) bool {
	_, ok := fieldsOf(reflect.TypeFor[T]()).named(key)
	return ok
}

// Rewrite returns a deep copy of value with each text changed. key is that of the text's field.
func Rewrite[T any](value T, change func(key, text string) string) T {
	rewrite(reflect.ValueOf(&value).Elem(), "", change)
	return value
}

func rewrite(v reflect.Value, key string, change func(key, text string) string) {
	copyOf := func(original reflect.Value) reflect.Value {
		pointer := reflect.New(original.Type())
		pointer.Elem().Set(original)
		rewrite(pointer.Elem(), key, change)
		return pointer
	}
	switch kind := v.Kind(); {
	case v.IsZero():
	case v.Type() == jsonType:
		v.Set(reflect.ValueOf(v.Interface().(JSON).rewritten(func(text string) string { return change(key, text) })))
	case kind == reflect.String:
		v.SetString(change(key, v.String()))
	case kind == reflect.Pointer:
		v.Set(copyOf(v.Elem()))
	case kind == reflect.Slice:
		items := reflect.MakeSlice(v.Type(), 0, v.Len())
		for _, item := range v.Seq2() {
			items = reflect.Append(items, copyOf(item).Elem())
		}
		v.Set(items)
	case kind == reflect.Map:
		entries := reflect.MakeMap(v.Type())
		for name, item := range v.Seq2() {
			entries.SetMapIndex(name, copyOf(item).Elem())
		}
		v.Set(entries)
	case kind == reflect.Struct:
		for _, f := range fieldsOf(v.Type()) {
			rewrite(v.FieldByIndex(f.index), cmp.Or(f.key, key), change)
		}
	}
}

// HasEmptyList reports whether a struct has a list or a map that is given and holds nothing.
func HasEmptyList(value any) bool {
	v := reflect.ValueOf(value)
	return slices.ContainsFunc(fieldsOf(v.Type()), func(f field) bool {
		each := v.FieldByIndex(f.index)
		return (each.Kind() == reflect.Slice || each.Kind() == reflect.Map) && !each.IsNil() && each.Len() == 0
	})
}
