package values

import (
	"testing"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"pgregory.net/rapid"
)

func TestWhatATextShows(t *testing.T) {
	for _, c := range []struct {
		text, value string
		want        bool
	}{
		{"The  BLUE\nmug", "blue mug", true}, {"mugs", "mug", false}, {"青いマグカップ", "マグ", true}, {"Kim’s", "Kim's", true},
		{"1.212,50 €", "$1,212.50", true}, {"Code 7", "007", false}, {"120", "12", false}, {"−€5", "-5", true}, {"5", "-5", false},
		{"4. März 2030", "2030-03-04", true}, {"4 марта 2030 г.", "March 4, 2030", true}, {"2030年3月4日", "2030-03-04", true},
		{"4 de marzo de 2030", "04/03/2030", true}, {"4 May 2030", "2030-03-04", false}, {"2030-03-04", "due 4 March 2030 or never", false},
	} {
		if got := Read(c.text).ShowsText(c.value); got != c.want {
			t.Errorf("%q in %q: got %v", c.value, c.text, got)
		}
	}
}

func TestANumberIsFoundAsAnyLanguageWritesIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tag := language.MustParse(rapid.SampledFrom([]string{"en", "de", "fr", "de-CH", "hi", "ar-EG", "bn", "ru", "ja"}).Draw(t, "language"))
		cents := rapid.IntRange(0, 1e11).Draw(t, "cents")
		written := message.NewPrinter(tag).Sprintf("Total: %.2f.", float64(cents)/100)
		if text := Read(written); !text.ShowsNumber(float64(cents)/100) || text.ShowsNumber(float64(cents+1)/100+0.001) {
			t.Fatal(written)
		}
	})
}

func TestADateIsFoundInAnyLayoutAndNoOtherIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		day := time.Date(2000, 1, rapid.IntRange(1, 20000).Draw(t, "day"), 0, 0, 0, 0, time.UTC)
		written := day.Format(rapid.SampledFrom([]string{"2.1.2006", "01/02/06", "Monday, January 2, 2006", "2-Jan-2006", "2006/01/02", time.RFC3339}).Draw(t, "layout"))
		if text := Read("Due " + written + "."); !text.ShowsText(day.Format(time.DateOnly)) || text.ShowsText(day.AddDate(1, 0, 0).Format(time.DateOnly)) {
			t.Fatal(written)
		}
	})
}
