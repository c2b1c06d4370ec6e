package main

import "slices"

// closers undoes what was set up, last first.
type closers []func()

func (c *closers) add(undo func()) { *c = append(*c, undo) }

func (c *closers) close() {
	for _, undo := range slices.Backward(*c) {
		undo()
	}
	*c = nil
}
