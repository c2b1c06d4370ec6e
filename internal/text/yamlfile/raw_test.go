package yamlfile

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func TestARawValueReadsAsItWouldInPlace(t *testing.T) {
	type inner struct {
		Texts []string          `key:"texts"`
		Named map[string]string `key:"named"`
	}
	rapid.Check(t, func(t *rapid.T) {
		want := inner{rapid.SliceOfN(rapid.String(), 1, 3).Draw(t, "texts"), rapid.MapOfN(rapid.StringMatching(`[a-z:,{ ]{1,4}`), rapid.String(), 1, 3).Draw(t, "named")}
		var outer struct {
			Value Raw `key:"value"`
		}
		var got inner
		err := Parse("a", Marshal(struct {
			Value inner `key:"value"`
		}{want}), &outer)
		if err == nil {
			err = Parse("b", []byte(outer.Value.Line()), &got)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
