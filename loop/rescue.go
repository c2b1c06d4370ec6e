package loop

import (
	"cmp"
	"slices"

	"webagent/fingerprint"
	"webagent/model"
)

// chooseModel has the rescue model answer from change_strategy until there is progress.
func (t *turn) chooseModel() {
	config := t.session.config
	due := config.Rescue != nil && t.planner.Refusing()
	if due == t.rescuing || t.fellBack {
		return
	}
	t.rescuing, t.limit = due, 0
	if due {
		t.model = config.Rescue
		t.emit(Event{Kind: Remarked, Text: "The rescue model takes over."})
	} else {
		t.model = config.Model
		t.emit(Event{Kind: Remarked, Text: "There is progress, so the rescue model hands back."})
	}
}

// charge is spend for a reply that may be the rescue model's.
func (t *turn) charge(usage model.Usage, rescue bool) {
	t.spend(usage)
	if rescue {
		t.spending.Lock()
		defer t.spending.Unlock()
		t.result.RescueUsage = new(cmp.Or(t.result.RescueUsage, &model.Usage{}).Add(usage))
	}
}

// noteProgress remembers the page of a step that was progress, unless it is the answer to a write.
func (t *turn) noteProgress(step fingerprint.Step) {
	const kept, longest = 2, 300
	wrote := slices.ContainsFunc(step.Effects, func(e fingerprint.Effect) bool { return e.Write != "" })
	if address := t.view.URL; !wrote && t.view.Status > 0 && t.view.Status < 400 && len(address) <= longest {
		t.footholds = append(slices.DeleteFunc(t.footholds, func(known string) bool { return known == address }), address)
		t.footholds = t.footholds[max(0, len(t.footholds)-kept):]
	}
}

// wayBack is the latest of those pages other than the present one.
func (t *turn) wayBack() string {
	for _, address := range slices.Backward(t.footholds) {
		if address != t.view.URL {
			return address
		}
	}
	return ""
}
