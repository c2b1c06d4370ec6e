package browser

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/input"
)

const (
	// nearBy is how many arrow keys are quicker than finding out what else a slider takes.
	nearBy        = 40
	maxSliderKeys = 3000
)

// slider is a custom slider on its way to a value.
type slider struct {
	page   *Page
	target referent
	wanted float64

	Value, Min, Max float64
	Vertical        bool
}

// slide moves a custom slider as near to a value as it goes: with the arrow keys, and over a long way with the Page keys or the pointer first.
func (p *Page) slide(ctx context.Context, a *action, text, did string) error {
	wanted, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(wanted) || math.IsInf(wanted, 0) {
		return refuse(Invalid, "%s takes a number.", a.target)
	}
	s := &slider{page: p, target: a.target, wanted: wanted}
	if err := s.look(ctx); err != nil {
		return err
	}
	a.did = did
	arrived, err := s.walk(ctx, "ArrowRight", "ArrowLeft", nearBy)
	if err == nil && !arrived {
		if _, err = s.walk(ctx, "PageUp", "PageDown", nearBy*3); err == nil {
			arrived, err = s.walk(ctx, "ArrowRight", "ArrowLeft", nearBy*3)
		}
	}
	if err == nil && !arrived {
		if err = s.pull(ctx); err == nil {
			_, err = s.walk(ctx, "ArrowRight", "ArrowLeft", maxSliderKeys)
		}
	}
	return err
}

func (s *slider) look(ctx context.Context) error {
	now, err := call[slider](ctx, s.page, s.target.world, "sliderState", s.target.Ref)
	s.Value, s.Min, s.Max, s.Vertical = now.Value, now.Min, now.Max, now.Vertical
	if s.Min < s.Max {
		s.wanted = min(max(s.wanted, s.Min), s.Max)
	}
	return err
}

// walk presses a pair of keys, if that takes no more than so many presses. It reports whether they can bring the slider no nearer.
func (s *slider) walk(ctx context.Context, up, down string, most int) (arrived bool, err error) {
	const mostRounds = 8
	step := 0.0 // What one press of up adds. It is negative in a slider that runs the other way.
	for range mostRounds {
		before, times := s.Value, 1
		if step != 0 {
			times = int(math.Round(math.Abs((s.wanted - before) / step)))
		}
		if before == s.wanted || times == 0 || times > most {
			return times <= most, nil
		}
		key, sign := up, 1.0
		if (s.wanted < before) == (step >= 0) {
			key, sign = down, -1
		}
		if err = s.page.pressRepeatedly(ctx, key, times); err == nil {
			err = s.page.settle(ctx, s.target.world)
		}
		if err == nil {
			err = s.look(ctx)
		}
		if err != nil || s.Value == before {
			return false, err
		}
		step = sign * (s.Value - before) / float64(times)
	}
	return true, nil
}

// pull drags the thumb, and learns from each move how far the next has to go.
func (s *slider) pull(ctx context.Context) (err error) {
	const firstMove, mostMoves = 20, 8
	p, left := s.page, input.MouseButtonLeft
	start, err := p.reach(ctx, s.target, false)
	if err != nil {
		return err
	}
	at := start
	moveBy := func(offset float64) error {
		at = point{start.X + offset, start.Y}
		if s.Vertical {
			at = point{start.X, start.Y - offset}
		}
		if err := errors.Join(p.moveMouse(ctx, at, left), p.settle(ctx, s.target.world)); err != nil {
			return err
		}
		return s.look(ctx)
	}
	if err := p.pressDown(ctx, start); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.letUp(ctx, at), p.settle(ctx, s.target.world), s.look(ctx)) }()
	if err := moveBy(0); err != nil {
		return err
	}
	origin, offset := s.Value, math.Copysign(firstMove, s.wanted-s.Value)
	for range mostMoves {
		if err := moveBy(offset); err != nil || s.Value == s.wanted {
			return err
		}
		if s.Value == origin {
			offset *= -2
			continue
		}
		offset += (s.wanted - s.Value) * offset / (s.Value - origin)
	}
	return nil
}
