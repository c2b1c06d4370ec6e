package flow

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"webagent/browser"
	"webagent/internal/safety/secrets"
)

// stepFor writes a call as a step. named is false if no words will find its target again.
func (r *Recorder) stepFor(ctx context.Context, tool string, args map[string]string) (s step, named bool) {
	named = true
	var m browser.Match
	name := func(q browser.Query, purpose browser.Purpose) (t target) {
		if q.Ref == "" {
			return t
		}
		q.Describe = true
		matches, total, _ := r.page.Locate(ctx, q)
		named = named && total == 1 && len(matches) == 1
		if named {
			m = matches[0]
			if purpose == browser.ToClick && tool == "click" && togglesOnClick(m) {
				purpose = browser.ToCheck
			}
			t, named = r.name(ctx, m, purpose, r.task)
			if !named && tool == "drag" && m.Role == "text" {
				t, named = r.nameHolder(ctx, m, r.task)
			}
			if !named && r.spare != nil {
				t, named = r.spare(q.Ref)
			}
		}
		return t
	}
	flag := func(name string) bool { on, _ := strconv.ParseBool(args[name]); return on }
	ref := browser.Query{Ref: args["ref"]}
	switch tool {
	case "navigate":
		s.Goto = r.relative(args["url"])
	case "back":
		s.Back = true
	case "click":
		s = clickOn(name(ref, browser.ToClick), args, &m)
		named = named && ref.Ref != ""
	case "type":
		s.Fill = &fill{target: name(ref, browser.ToFill), Value: args["text"], Submit: flag("submit"), Replace: args["replace"], Append: flag("append")}
	case "select":
		s.Select = &choice{target: name(ref, browser.ToFill), Option: args["option"], Deselect: flag("deselect")}
	case "press":
		s.Press = &press{Key: args["key"], target: name(ref, browser.ToClick)}
	case "hover":
		s.Hover = new(name(ref, browser.ToClick))
	case "scroll":
		s.Scroll = &scroll{Direction: canonical(args["direction"]), target: name(ref, "")}
	case "drag":
		if args["to"] == "" {
			s.Drag = &drag{From: name(ref, browser.ToClick)}
			s.Drag.DX, _ = strconv.ParseFloat(args["dx"], 64)
			s.Drag.DY, _ = strconv.ParseFloat(args["dy"], 64)
			break
		}
		goal, err := r.page.DropTarget(ctx, args["ref"], args["to"])
		s.Drag = &drag{From: name(ref, browser.ToClick), To: name(browser.Query{Ref: goal.Ref}, "")}
		named = named && err == nil
	case "upload":
		s.Upload = &upload{target: name(ref, browser.ToUpload), File: []string{r.pathOf(args["file"])}}
	case "dialog":
		s.Dialog = (&dialog{Answer: "dismiss"})
		if flag("accept") {
			s.Dialog.Answer = "accept"
		}
		g, _ := r.page.Glance(ctx)
		if text, given := args["text"]; given && g.Dialog == "prompt" {
			s.Dialog.Value = &text
		}
		// A yes to one question is no yes to another.
		if g.Dialog == "confirm" || g.Dialog == "prompt" {
			s.Dialog.Says = exactly(fold(g.Text))
		}
	case "tab":
		number, _ := strconv.Atoi(strings.TrimFunc(args["id"], func(r rune) bool { return r < '0' || r > '9' }))
		s.Tab = &tab{Number: number, Close: flag("close")}
	default:
		named = false
	}
	return s, named
}

func togglesOnClick(m browser.Match) bool {
	return m.Tick == "unchecked" || (m.Tick == "checked" && !strings.HasSuffix(m.Role, "radio"))
}

// clickOn writes a click on a checkbox as the state that it leads to, which holds whatever state a replay finds.
func clickOn(t target, args map[string]string, m *browser.Match) step {
	c := &click{target: t}
	if n, _ := strconv.ParseFloat(args["count"], 64); n > 1 {
		c.Count = int(min(n, 3))
	}
	if button := canonical(args["button"]); button != "left" {
		c.Button = button
	}
	if args["hold"] != "" {
		c.Hold = strings.Split(args["hold"], "+")
	}
	switch {
	case c.Count > 0 || c.Button != "" || c.Hold != nil || !togglesOnClick(*m) || !slices.Contains([]string{"checkbox", "radio", "switch"}, m.Role):
		return step{Click: c}
	case m.Tick == "checked":
		return step{Uncheck: &t}
	}
	return step{Check: &t}
}

// relative drops the start of an address on the flow's own site, so that the steps work on another host.
func (r *Recorder) relative(address string) string {
	address, _ = resolveAddress(r.base, secrets.Reference.ReplaceAllString(address, ""))
	to, _ := url.Parse(address)
	if from, _ := url.Parse(r.base); to.Host != "" && from.Scheme == to.Scheme && from.Host == to.Host {
		to.Scheme, to.Host, to.User, to.Path = "", "", nil, cmp.Or(to.Path, "/")
	}
	return to.String()
}

func (r *Recorder) pathOf(name string) string {
	for _, path := range r.files {
		if strings.EqualFold(filepath.Base(path), filepath.Base(name)) {
			return relativePath(r.folder, path)
		}
	}
	return name
}

// relativePath gives a path as seen from a folder, with forward slashes.
func relativePath(folder, path string) string {
	folder, _ = filepath.Abs(folder)
	path, _ = filepath.Abs(path)
	relative, _ := filepath.Rel(folder, path)
	return filepath.ToSlash(cmp.Or(relative, path))
}
