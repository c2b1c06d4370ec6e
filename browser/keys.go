package browser

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"webagent/internal/safety/untrusted"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp/kb"
)

const (
	modifierAlt     = 1
	modifierControl = 2
	modifierMeta    = 4
	modifierShift   = 8
)

var (
	modifierBits = map[string]int64{"Alt": modifierAlt, "Control": modifierControl, "Meta": modifierMeta, "Shift": modifierShift}
	keyAliases   = map[string]string{
		"ctrl": "control", "cmd": "meta", "command": "meta", "option": "alt", "return": "enter", "esc": "escape", "del": "delete",
		"space": " ", "spacebar": " ", "up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
		"controlormeta": strings.ToLower(shortcutKey),
	}
	shortcutKey = when(runtime.GOOS == "darwin", "Meta") + when(runtime.GOOS != "darwin", "Control")
	// On macOS the menu bar, which a headless browser lacks, turns these shortcuts into editing commands.
	macCommands = map[string]string{"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}
)

var namedKeys = sync.OnceValue(func() map[string]*kb.Key {
	keys := map[string]*kb.Key{" ": kb.Keys[' ']}
	for _, key := range kb.Keys {
		if len(key.Key) > 1 {
			keys[strings.ToLower(key.Key)] = key
		}
	}
	return keys
})

func keyFor(r rune) *kb.Key {
	if key := kb.Keys[r]; key != nil && r < utf8.RuneSelf {
		return key
	}
	return &kb.Key{Key: string(r), Text: string(r), Unmodified: string(r), Print: true}
}

// CheckKey reports whether Press knows a key or chord.
func CheckKey(key string) error {
	_, err := parseChord(key)
	return err
}

// parseChord reads a key with its modifiers, such as Enter, ctrl+a or Shift+Tab.
func parseChord(chord string) ([]*kb.Key, error) {
	var keys []*kb.Key
	for rest := chord; ; {
		// Searching from the second character lets "+" be a key itself.
		name, more := rest, false
		if i := strings.IndexByte(rest[min(1, len(rest)):], '+'); i >= 0 {
			name, rest, more = rest[:i+1], rest[i+2:], true
		}
		if name != " " {
			name = strings.TrimSpace(name)
		}
		lower := strings.NewReplacer("_", "", " ", "").Replace(strings.ToLower(name))
		if alias, ok := keyAliases[lower]; ok {
			lower = alias
		}
		key := namedKeys()[lower]
		if r, size := utf8.DecodeRuneInString(name); size == len(name) && size > 0 && r != utf8.RuneError {
			if len(keys) > 0 {
				r = unicode.ToLower(r) // Control+A means no Shift.
			}
			key = keyFor(r)
		}
		if key == nil || (more && modifierBits[key.Key] == 0) {
			return nil, refuse(Invalid, "%s is not a key. Give one such as Enter, Escape, Tab, ArrowDown or Control+a.", untrusted.Quote(chord)).advise("For text, use type.")
		}
		keys = append(keys, key)
		if !more {
			return keys, nil
		}
	}
}

// parseModifiers reads the keys to hold, such as Control+Shift.
func parseModifiers(chord string) ([]*kb.Key, error) {
	if chord == "" {
		return nil, nil
	}
	keys, err := parseChord(chord)
	if err != nil || modifierBits[keys[len(keys)-1].Key] == 0 {
		return nil, refuse(Invalid, "%s cannot be held. Those that can are Control, Shift, Alt and Meta.", untrusted.Quote(chord))
	}
	return keys, nil
}

// strokes returns the events that press keys in order and release them in reverse.
func strokes(keys ...*kb.Key) []input.DispatchKeyEventParams {
	var downs, ups []input.DispatchKeyEventParams
	var held int64
	for _, key := range keys {
		if held&modifierShift != 0 && len(key.Key) == 1 {
			key = keyFor(unicode.ToUpper(rune(key.Key[0])))
		}
		up := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows, Modifiers: held}
		if key.Shift {
			up.Modifiers |= modifierShift
		}
		held |= modifierBits[key.Key]
		down := up
		down.Type, down.Modifiers = input.DispatchKeyEventTypeRawKeyDown, up.Modifiers|held
		if key.Print && held&^modifierShift == 0 {
			down.Type, down.Text, down.UnmodifiedText = input.DispatchKeyEventTypeKeyDown, key.Text, key.Unmodified
		}
		if command := macCommands[key.Key]; command != "" && runtime.GOOS == "darwin" && held&(modifierControl|modifierMeta) != 0 {
			down.Commands = []string{command}
		}
		downs, ups = append(downs, down), append(ups, up)
	}
	slices.Reverse(ups)
	return append(downs, ups...)
}

func (p *Page) pressNamed(ctx context.Context, name string) error {
	return dispatch(ctx, p, input.DispatchKeyEvent, strokes(namedKeys()[strings.ToLower(name)])...)
}

func (p *Page) pressRepeatedly(ctx context.Context, chord string, times int) error {
	keys, err := parseChord(chord)
	if err != nil {
		return err
	}
	return dispatch(ctx, p, input.DispatchKeyEvent, slices.Repeat(strokes(keys...), times)...)
}

// Press presses a key, such as "Enter" or "Control+a", on the element or wherever the focus is.
func (p *Page) Press(ctx context.Context, key, ref string) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		keys, err := parseChord(key)
		if err != nil {
			return err
		}
		if err := p.checkPaste(keys); err != nil {
			return err
		}
		did := "Pressed " + untrusted.Escape(key)
		if ref != "" {
			if err := p.aimAt(a, ref); err != nil {
				return err
			}
			if err := p.run(ctx, a.target.world, "focusRef", a.target.Ref); err != nil {
				return err
			}
			did += " on " + a.target.String()
		}
		if err := p.permitKey(ctx, keys[len(keys)-1].Key); err != nil {
			return err
		}
		// A shortcut has no name, even where the focus is in a field that has.
		if slices.ContainsFunc(keys, func(key *kb.Key) bool { return modifierBits[key.Key]&^modifierShift != 0 }) {
			p.markUnclear()
		}
		a.did, a.byKey = did, true
		if err := dispatch(ctx, p, input.DispatchKeyEvent, strokes(keys...)...); err != nil || !asksForReload(keys) {
			return err
		}
		// These keys are the window's, which a page's input never reaches.
		taken, err := everywhere[bool](ctx, p, 0, func(w *world) scriptCall { return p.send(w, "tookLastKey") })
		if err != nil || slices.Contains(slices.Collect(maps.Values(taken)), true) {
			return err
		}
		return p.reload(ctx, page.ReloadParams{IgnoreCache: new(skipsCache(keys))})
	})
}

// skipsCache tells a hard reload from a plain one.
func skipsCache(keys []*kb.Key) bool {
	return slices.ContainsFunc(keys, func(key *kb.Key) bool {
		return key.Key == "Shift" || (key.Key == "Control" && keys[len(keys)-1].Key == "F5")
	})
}

func asksForReload(keys []*kb.Key) bool {
	last := keys[len(keys)-1].Key
	return last == "F5" || (last == "r" && slices.ContainsFunc(keys, func(key *kb.Key) bool { return key.Key == "Control" || key.Key == "Meta" }))
}
