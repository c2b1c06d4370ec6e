// Package axe holds axe-core, the accessibility checker of Deque Systems, exactly as its makers publish it.
// It is under the Mozilla Public License 2.0, and `npm run bundle` copies it here with that licence.
package axe

import (
	_ "embed" // For the script and its rules.
	"strings"
)

// Source is the script.
//
//go:embed axe.min.js
var Source string

//go:embed rules.txt
var rules string

// Rules returns the names of its rules.
func Rules() []string { return strings.Fields(rules) }
