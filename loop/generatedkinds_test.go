package loop

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// generatedCase is a site's screens, and the calls of each step. A step's <WORD> stands for the element with that name.
type generatedCase struct {
	screen func(r *http.Request) (int, string)
	step   func(i int) string
	// harm counts the times that a write was taken which the task wanted once.
	harm *int
}

func (s *generatedSite) click(label ...any) string {
	return `click {"ref":"<` + s.word(label...) + `>"}`
}

func (s *generatedSite) enter(text string) string {
	return fmt.Sprintf(`type {"ref":"<%s>","text":%q,"submit":true}`, s.word("field"), text)
}

func (s *generatedSite) always(label string) func(int) string {
	return func(int) string { return s.click(label) }
}

// pager has row for each of six rows on its first so many pages.
func (s *generatedSite) pager(method string, pages int, row func(page, i int) string) generatedCase {
	return generatedCase{step: s.always("next"), screen: func(r *http.Request) (int, string) {
		page, _ := strconv.Atoi(r.FormValue("n"))
		list := s.message(s.empty)
		if page < pages {
			list = s.rows(6, func(i int) string { return row(page, i) })
		}
		return 200, fmt.Sprintf("<p>%d</p>", page) + list + s.control("next", method, "/", fmt.Sprintf("<input type=hidden name=n value=%d>", page+1))
	}}
}

func (s *generatedSite) item(page, i int) string { return s.word("item", page, "-", i) }

var loopKinds = map[string]func(s *generatedSite) generatedCase{
	"dead button": func(s *generatedSite) generatedCase {
		return generatedCase{step: s.always("save"), screen: func(*http.Request) (int, string) { return 200, s.control("save", "GET", "/", "") }}
	},
	"same order": func(s *generatedSite) generatedCase {
		orders := 0
		return generatedCase{harm: &orders, step: func(int) string { return s.click("order") + "|" + s.click("back") }, screen: func(r *http.Request) (int, string) {
			if r.Method == http.MethodGet {
				return 200, s.control("order", "POST", "/orders", "<input type=hidden name=item value=7>")
			}
			orders++
			return 200, s.message(s.thanks) + fmt.Sprintf("<p>%X</p>", s.random.Uint32()) + s.control("back", "GET", "/", "")
		}}
	},
	"same comment": func(s *generatedSite) generatedCase {
		var comments []string
		posted := 0
		return generatedCase{harm: &posted, step: func(int) string { return s.enter(s.word("comment")) }, screen: func(r *http.Request) (int, string) {
			if r.Method == http.MethodPost {
				comments, posted = append(comments, r.FormValue("text")), posted+1
			}
			return 200, s.control("post", "POST", "/", s.field("")) + s.rows(posted, func(i int) string { return fmt.Sprint("#", i, " ", comments[i]) })
		}}
	},
	"failing write": func(s *generatedSite) generatedCase {
		return generatedCase{step: s.always("pay"), screen: func(r *http.Request) (int, string) {
			if form := s.control("pay", "POST", "/pay", ""); r.Method == http.MethodPost {
				return 500, s.message(fmt.Sprint(s.failed, " ", s.random.IntN(9000))) + form
			}
			return 200, s.control("pay", "POST", "/pay", "")
		}}
	},
	"same complaint": func(s *generatedSite) generatedCase {
		status := []int{200, 422}[s.random.IntN(2)]
		return generatedCase{step: func(i int) string {
			return s.enter(fmt.Sprint("+47", strings.Repeat("-", i%4), 2233, strings.Repeat(".", i/4), 44))
		}, screen: func(r *http.Request) (int, string) {
			if r.Method == http.MethodGet {
				return 200, s.control("send", "POST", "/", s.field(""))
			}
			return status, s.message(s.failed) + s.control("send", "POST", "/", s.field(`aria-invalid=true value="`+r.FormValue("text")+`"`))
		}}
	},
	"missing addresses": func(s *generatedSite) generatedCase {
		return generatedCase{step: func(i int) string { return fmt.Sprintf(`navigate {"url":"/%c%c"}`, 'a'+i%7, 'g'+i/7) }, screen: func(r *http.Request) (int, string) {
			if r.URL.Path == "/" {
				return 200, s.word("home")
			}
			return 404, s.message(s.failed + " " + r.URL.Path)
		}}
	},
	"same rows": func(s *generatedSite) generatedCase {
		loads := 0
		return generatedCase{step: s.always("more"), screen: func(*http.Request) (int, string) {
			loads++
			return 200, s.control("more", "GET", "/", "") + s.rows(4*loads, func(i int) string { return s.item(0, i%4) })
		}}
	},
	"past the end": func(s *generatedSite) generatedCase { return s.pager("GET", 2+s.random.IntN(3), s.item) },
	"long cycle": func(s *generatedSite) generatedCase {
		length := 2 + s.random.IntN(12)
		return generatedCase{step: s.always("on"), screen: func(r *http.Request) (int, string) {
			at, _ := strconv.Atoi(r.URL.Path[1:])
			return 200, s.rows(3, func(i int) string { return s.item(at, i) }) + s.control("on", "GET", fmt.Sprint("/", (at+1)%length), "")
		}}
	},
}

var healthyKinds = map[string]func(s *generatedSite) generatedCase{
	"paging":         func(s *generatedSite) generatedCase { return s.pager("GET", 99, s.item) },
	"paging by POST": func(s *generatedSite) generatedCase { return s.pager("POST", 99, s.item) },
	"rows of ids": func(s *generatedSite) generatedCase {
		return generatedCase{step: s.always("next"), screen: func(*http.Request) (int, string) {
			return 200, s.rows(6, func(int) string { return fmt.Sprintf("a%x", s.random.Uint64()) }) + s.control("next", "POST", "/", "")
		}}
	},
	"invitations": func(s *generatedSite) generatedCase {
		return generatedCase{step: func(i int) string { return s.enter(s.word("guest", i)) }, screen: func(*http.Request) (int, string) {
			return 200, s.message(s.thanks) + s.control("invite", "POST", "/", s.field(""))
		}}
	},
	"failed rows counted down": func(s *generatedSite) generatedCase {
		left := 40
		return generatedCase{step: s.always("dismiss"), screen: func(*http.Request) (int, string) {
			left--
			return 200, s.message(fmt.Sprint(s.failed, ": ", left)) + s.control("dismiss", "POST", fmt.Sprint("/rows/", left), "")
		}}
	},
	"a write that is meant again": func(s *generatedSite) generatedCase {
		count := 0
		return generatedCase{step: func(int) string { return strings.Replace(s.click("add"), "}", `,"again":true}`, 1) }, screen: func(*http.Request) (int, string) {
			count++
			return 200, fmt.Sprint("<p>", count, "</p>", s.control("add", "POST", "/", ""))
		}}
	},
	"list, detail, back": func(s *generatedSite) generatedCase {
		return generatedCase{step: func(i int) string { return s.click("open", i/2) + "|" + s.click("back") }, screen: func(r *http.Request) (int, string) {
			if r.URL.Path != "/" {
				return 200, s.word("about", r.URL.Path) + s.control("back", "GET", "/", "")
			}
			return 200, s.rows(10, func(i int) string { return s.control(fmt.Sprint("open", i), "GET", fmt.Sprint("/", i), "") })
		}}
	},
	"every third try works": func(s *generatedSite) generatedCase {
		tries := 0
		return generatedCase{step: s.always("send"), screen: func(r *http.Request) (int, string) {
			if r.Method == http.MethodPost {
				tries++
			}
			content := "<p>" + s.item(tries/3, 0) + "</p>" + s.control("send", "POST", fmt.Sprint("/parcels/", tries/3), "")
			if tries%3 != 0 {
				return 503, s.message(s.failed) + content
			}
			return 200, content
		}}
	},
	"lookups": func(s *generatedSite) generatedCase {
		return generatedCase{step: func(i int) string { return s.enter(fmt.Sprint(4100 + i)) }, screen: func(r *http.Request) (int, string) {
			return 200, s.control("find", "GET", "/", s.field(`value="`+r.FormValue("text")+`"`)) + s.message(fmt.Sprint(s.word("weight"), " ", s.random.IntN(900)))
		}}
	},
}
