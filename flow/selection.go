package flow

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Selection narrows a suite. A flow is kept if it meets all that is given.
type Selection struct {
	// Tags keeps the flows that have any of them, and SkipTags drops those that do.
	Tags, SkipTags []string
	// Names keeps the flows whose name or path has any of these texts, in any letter case.
	Names []string
	// Shard is which of Shards equal parts to keep, from 1.
	Shard, Shards int
}

// Select returns the chosen flows, with those that they need. A shard may be empty; a choice that matches nothing is an error.
func (s *Suite) Select(selection Selection) (*Suite, error) {
	if selection.Shards != 0 && (selection.Shard < 1 || selection.Shard > selection.Shards) {
		return nil, fmt.Errorf("there is no shard %d of %d: they count from 1", selection.Shard, selection.Shards)
	}
	chosen := slices.DeleteFunc(slices.Clone(s.flows), func(f *flow) bool { return !selection.keeps(f) })
	if len(chosen) == 0 {
		return nil, errors.New("no flow has those tags and names, so nothing would be tested: check their spelling")
	}
	kept := map[*flow]bool{}
	for i, f := range chosen {
		kept[f] = selection.Shards == 0 || i%selection.Shards == selection.Shard-1
	}
	return s.keeping(kept), nil
}

// keeping adds the flows that the kept ones need.
func (s *Suite) keeping(kept map[*flow]bool) *Suite {
	for _, f := range slices.Backward(s.flows) {
		for _, needed := range f.needed() {
			kept[needed] = kept[needed] || kept[f]
		}
	}
	return &Suite{slices.DeleteFunc(slices.Clone(s.flows), func(f *flow) bool { return !kept[f] }), s.aside}
}

func (s Selection) keeps(f *flow) bool {
	tagged := func(tag string) bool {
		return slices.ContainsFunc(f.Tags, func(own string) bool {
			return slices.Contains(strings.FieldsFunc(canonical(own), func(r rune) bool { return r == ',' || r == ' ' }), canonical(tag)) || canonical(own) == canonical(tag)
		})
	}
	named := func(name string) bool { return strings.Contains(canonical(f.name()+" "+f.At.File), canonical(name)) }
	return (len(s.Tags) == 0 || slices.ContainsFunc(s.Tags, tagged)) && !slices.ContainsFunc(s.SkipTags, tagged) &&
		(len(s.Names) == 0 || slices.ContainsFunc(s.Names, named))
}

// Files returns the paths of the flows, in the order in which they start.
func (s *Suite) Files() (paths []string) {
	for _, f := range s.flows {
		paths = append(paths, f.At.File)
	}
	return paths
}

// Subflows returns the files in the folders that do not run by themselves, because another flow runs them.
func (s *Suite) Subflows() []string { return slices.Clone(s.aside) }

// Names returns the flows' names, in the order of Files.
func (s *Suite) Names() (names []string) {
	for _, f := range s.flows {
		names = append(names, f.name())
	}
	return names
}

// Inputs returns the absolute paths of the files that the flows are made of: their own, and their subflows, tables and stubs.
func (s *Suite) Inputs() (paths []string) {
	for _, f := range s.flows {
		paths = append(paths, f.inputs()...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (f *flow) inputs() (paths []string) {
	add := func(path string) {
		path, _ = filepath.Abs(path)
		paths = append(paths, path)
	}
	for _, each := range f.withSubflows() {
		add(each.At.File)
		each.eachStep(func(s *step) {
			if path := cmp.Or(s.ForEach, &forEach{}).CSV + cmp.Or(s.Stub, &stub{}).File; path != "" {
				add(s.At.Beside(path))
			}
		})
	}
	return paths
}

// Reading returns the flows that have one of some Inputs, with those that need them and those that they need. There may be none.
func (s *Suite) Reading(paths ...string) *Suite {
	kept := map[*flow]bool{}
	for _, f := range s.flows {
		kept[f] = slices.ContainsFunc(f.inputs(), func(path string) bool { return slices.Contains(paths, path) }) ||
			slices.ContainsFunc(f.needed(), func(needed *flow) bool { return kept[needed] })
	}
	return s.keeping(kept)
}
