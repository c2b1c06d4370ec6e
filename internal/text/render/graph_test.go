package render

import (
	"testing"

	"pgregory.net/rapid"
)

func TestAGraphHasEveryStateMoveAndRungAndNoTextOverlaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var moves []Move
		at, states, rungs, returns := uint64(0), map[uint64]bool{0: true}, 0, false
		for i, to := range rapid.SliceOfN(rapid.Uint64Range(0, 6), 1, 30).Draw(t, "walk") {
			m := Move{Step: i + 1, From: State{ID: at}, To: State{ID: to}, What: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "what")}
			if rapid.Bool().Draw(t, "rung") {
				m.Rungs, rungs = []string{"nudge"}, rungs+1
			}
			returns = returns || states[to]
			moves, at, states[to] = append(moves, m), to, true
		}
		g, left, y, loops := NewGraph(moves, "#"), len(moves), 0, false
		for _, e := range g.Edges {
			left, loops = left-e.Count, loops || e.Loop
		}
		below := func(next int) {
			if next < y+lineHeight || next > g.Height {
				t.Fatalf("a text at %d follows one at %d", next, y)
			}
			y = next
		}
		for _, n := range g.Nodes {
			below(n.Y)
			for _, l := range n.Lines {
				below(l.Y)
				if l.Rung != "" {
					rungs--
				}
			}
		}
		if len(g.Nodes) != len(states) || left != 0 || rungs != 0 || loops != returns {
			t.Fatalf("%d nodes of %d, %d moves and %d rungs are missing, loops: %v", len(g.Nodes), len(states), left, rungs, loops)
		}
	})
}
