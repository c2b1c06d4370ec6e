// Package optiontags reads the tags of agent.Options, from which each front end makes its own form of an option.
package optiontags

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// Option is one field of the options.
type Option struct {
	// Name is the one that JSON has, and Flag the one that the command line has.
	Name, Flag string
	Group      string
	Doc        string
	// Arg is the word that stands for a flag's value.
	Arg string
	// Default is written as a flag's value would be. It is empty if the zero value is the default.
	Default string
	// Value can be set.
	Value reflect.Value
}

// Of lists the fields of the struct that options points to. With any names, it lists only the options and groups of those names.
func Of(options any, names ...string) (list []Option) {
	for field, value := range reflect.ValueOf(options).Elem().Fields() {
		tag := field.Tag.Get
		name, _, _ := strings.Cut(tag("json"), ",")
		if names == nil || slices.Contains(names, name) || slices.Contains(names, tag("group")) {
			list = append(list, Option{
				Name: name, Flag: cmp.Or(tag("flag"), strings.ReplaceAll(name, "_", "-")),
				Group: tag("group"), Doc: tag("doc"), Arg: tag("arg"), Default: tag("byDefault"), Value: value,
			})
		}
	}
	return list
}

// Help is the option's help with its default, for a schema's description.
func (o Option) Help() string {
	if o.Default == "" {
		return o.Doc
	}
	return o.Doc + " The default is " + o.Default + "."
}
