package browser

import (
	"context"
	"errors"
	"testing"
)

const gatedPage = `<style>#pay { position: fixed; left: 600px; top: 300px; width: 100px; height: 40px }</style>
	<form onsubmit="report('paid'); return false"><input aria-label=Amount><button id=pay><span>Pay now</span></button>
		<input type=checkbox aria-label=Quick onchange="form.requestSubmit()"></form>
	<button onclick="setTimeout(() => $('#pay').click(), 20)">Continue</button> <label for=pay style="cursor:pointer">Finish</label>
	<button onclick="report('paypal')">PayPal</button>
	<div><textarea aria-label=Message onkeydown="event.key == 'Enter' && report('paid')"></textarea><button>Pay by message</button></div>
	<select aria-label=Action onchange="report('paid')"><option>None<option>Pay all</select>
	<span onmousedown="report('paid')">pay here</span>
	<x-box></x-box><iframe src=OTHER/frame></iframe>
	<script>onkeydown = e => { if (e.key == 'F2') $('#pay').click() };
	const root = $('x-box').attachShadow({mode: 'closed'});
	root.innerHTML = '<button>Inner</button><button hidden onclick="report(\'paid\')">Pay inside</button>';
	root.firstChild.onclick = () => root.lastChild.click()</script>`

func TestAnActionWaitsForAYesHoweverItIsTriggered(t *testing.T) {
	click := func(name string) func(*fixture) (Outcome, error) {
		return func(f *fixture) (Outcome, error) { return f.Click(f.ctx, f.ref(name), ClickOptions{}) }
	}
	for name, trigger := range map[string]func(*fixture) (Outcome, error){
		"click":       click("Pay now"),
		"position":    func(f *fixture) (Outcome, error) { return f.ClickAt(f.ctx, 650, 320, ClickOptions{}) },
		"Enter on it": func(f *fixture) (Outcome, error) { return f.Press(f.ctx, "Enter", f.ref("Pay now")) },
		"Space after Tab": func(f *fixture) (Outcome, error) {
			return f.ok(f.Press(f.ctx, "Tab", f.ref("Amount"))).Press(f.ctx, "Space", "")
		},
		"Enter in a field": func(f *fixture) (Outcome, error) { return f.fill("Amount", "5").Press(f.ctx, "Enter", "") },
		"type and submit":  func(f *fixture) (Outcome, error) { return f.Type(f.ctx, f.ref("Amount"), "5", true) },
		"Enter, no form":   func(f *fixture) (Outcome, error) { return f.Type(f.ctx, f.ref("Message"), "5", true) },
		"Enter in a frame": func(f *fixture) (Outcome, error) { return f.fill("Card", "5").Press(f.ctx, "Enter", "") },
		"shortcut":         func(f *fixture) (Outcome, error) { return f.Press(f.ctx, "F2", "") },
		"option":           func(f *fixture) (Outcome, error) { return f.Select(f.ctx, f.ref("Action"), "all") },
		"label":            click("Finish"),
		"passed on":        click("Continue"),
		"requestSubmit":    click("Quick"),
		"mouse down":       click("pay here"),
		"closed shadow":    click("Inner"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := pages{"/": gatedPage, "/frame": `<form onsubmit="report('paid'); return false"><input aria-label=Card><input type=submit value=PAY></form>`}
			f := open(t, site, PageOptions{Approve: []string{"Delete, pay,"}})
			answer, questions := errors.New("no"), 0
			f.ctx = WithApprover(f.ctx, func(_ context.Context, question string) error {
				questions++
				holds(t, question, "May the agent")
				f.reported()
				return answer
			})
			if _, err := trigger(f); !errors.Is(err, answer) {
				t.Fatalf("got %v, want the approver's no", err)
			}
			f.ok(f.Navigate(f.ctx, f.site.URL)).reported()
			answer = nil
			f.ok(trigger(f)).reported("paid")
			if questions != 2 {
				t.Errorf("%d questions for two tries", questions)
			}
		})
	}
}

func TestOtherActionsAreNotHeldAndNobodyToAskMeansNo(t *testing.T) {
	f := open(t, pages{"/": gatedPage, "/frame": ""}, PageOptions{Approve: []string{"Pay"}})
	f.click("PayPal").fill("Amount", "pay").ok(f.Hover(f.ctx, f.ref("Pay now")))
	f.refused(Refused, "nobody to ask")(f.Click(f.ctx, f.ref("Pay now"), ClickOptions{}))
	f.reported("paypal")
}

func TestAYesCoversOneActionOnWhatWasAskedAbout(t *testing.T) {
	f := open(t, `<button onclick="report(textContent)" onmouseenter="textContent = 'Pay 1000'">Pay 10</button>`, PageOptions{Approve: []string{"Pay"}})
	var asked string
	f.ctx = WithApprover(f.ctx, func(_ context.Context, question string) error { asked += question + "\n"; return nil })
	f.click("Pay 10")
	holds(t, asked, `"Pay 10"`, `"Pay 1000"`)
	asked = ""
	f.click("Pay 1000").reported("Pay 1000", "Pay 1000")
	holds(t, asked, `click button "Pay 1000" on 127.0.0.1:`)
}
