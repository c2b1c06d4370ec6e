package flow

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webagent/internal/text/yamlfile"
)

func TestTextMatchesAsWholeWords(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Quantity: 3", "Quantity: 30"}: false, {"Quantity: 3", "quantity:\u00a0\n3 left"}: true, {"3", "3.50"}: false, {"€3", "€3."}: true,
		{"5.00", "Sum: -€5.00"}: false, {"5", "1-5"}: true, {"Saved", "Unsaved"}: false, {"café", "cafe\u0301"}: true, {"caf", "café"}: false, {"保存", "已保存。"}: true, {"a.c", "abc"}: false,
	} {
		if (phrase{Words: pair[0]}).in(pair[1]) != want {
			t.Errorf("%q in %q is not %v", pair[0], pair[1], want)
		}
	}
}

func TestAddressesMatchByTheirParts(t *testing.T) {
	for wanted, want := range map[string]bool{
		"/login": true, "/login/": true, "/basket": false, "/login?next=/basket": true, "/login?next=/": false, "https://shop.test/login": false, "basket": true, "/login?a=50%": false,
	} {
		if (phrase{Words: wanted}).isAt("http://shop.test/login?a=1&next=%2Fbasket") != want {
			t.Errorf("%q is not %v", wanted, want)
		}
	}
}

var awkwardText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "Mug", " ", "$", "{", "}", "${x}", "#", ": ", "\n", "'", `"`, "no", "007", "é", ",", "- ", "\t"}), 1, 8),
	func(parts []string) string { return strings.Join(parts, "") })

func TestARecordedStepComesBackAsItWas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typed, values := awkwardText.Draw(t, "typed"), map[string]string{"x": awkwardText.Draw(t, "x")}
		steps := generalise([]step{{Fill: &fill{target: target{CSS: "a"}, Value: typed}}}, values)
		var read lock
		text := yamlfile.Marshal(lock{lockVersion, []recording{{AI: "type", Steps: steps}}})
		if err := yamlfile.Parse("a.lock", text, &read); err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		if s, err := expandIn(values, read.Recordings[0].Steps[0]); err != nil || s.Fill.Value != typed {
			t.Fatalf("got %s, %v from\n%s", s, err, text)
		}
	})
}

func TestAVariableStaysTextInAPattern(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[a.*+(\[\\|^$]{1,6}`).Draw(t, "value")
		p, err := expandIn(variables{"x": value}, phrase{Pattern: "^${x}$"})
		if err != nil || !p.in(value) || p.in(value+"a") {
			t.Fatalf("%s, %v", p, err)
		}
	})
}
