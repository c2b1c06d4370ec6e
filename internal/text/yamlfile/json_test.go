package yamlfile

import (
	"encoding/json"
	"reflect"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func jsonValues(depth int) *rapid.Generator[any] {
	text := rapid.OneOf(rapid.StringMatching(`[ -~äß€\n\t]{0,8}`), rapid.SampledFrom([]string{"007", "1", "true", "null", "no", "~", "<<", "{}"}))
	number := rapid.Map(rapid.Int64(), func(n int64) any { return json.Number(strconv.FormatInt(n, 10)) })
	kinds := []*rapid.Generator[any]{text.AsAny(), number, rapid.Bool().AsAny(), rapid.Just[any](nil)}
	if depth > 0 {
		inner := jsonValues(depth - 1)
		kinds = append(kinds, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(text, inner, 0, 3).AsAny())
	}
	return rapid.OneOf(kinds...)
}

type withJSON struct {
	Body JSON `key:"body"`
}

func TestPastedJSONKeepsItsValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := []any{jsonValues(3).Draw(t, "value")}
		pasted, _ := json.Marshal(want)
		var read, again withJSON
		if err := Parse("a", append([]byte("body: "), pasted...), &read); err != nil || !reflect.DeepEqual(read.Body.Value(), any(want)) {
			t.Fatalf("%s was read as %v, %v", pasted, read.Body, err)
		}
		if err := Parse("b", Marshal(read), &again); err != nil || again.Body.Text() != read.Body.Text() {
			t.Fatalf("%s was written as %s, %v", pasted, Marshal(read), err)
		}
	})
}

func TestWhatJSONDoesNotCallANumberStaysText(t *testing.T) {
	var read withJSON
	err := Parse("a", []byte("body: [007, no, 0x10, 1.50, 2031-06-01, 12345678901234567890, '5', true]"), &read)
	if want := `["007","no","0x10",1.50,"2031-06-01",12345678901234567890,"5",true]`; err != nil || read.Body.Text() != want {
		t.Errorf("got %s, %v", read.Body.Text(), err)
	}
}
