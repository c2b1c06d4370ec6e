package demosite

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

const (
	sessionCookie = "shop_session"
	expressFee    = Money(900)
)

// Order is a basket that was paid for.
type Order struct {
	Number   int            `json:"number"`
	Items    map[string]int `json:"items"`
	Name     string         `json:"name"`
	Street   string         `json:"street"`
	Postcode string         `json:"postcode"`
	Delivery string         `json:"delivery"`
	Total    Money          `json:"total_cents"`
}

func (s *Site) isSignedIn(r *http.Request) bool {
	cookie, err := r.Cookie(sessionCookie)
	return err == nil && s.state.SignedIn && cookie.Value == s.session
}

func (s *Site) showLogin(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusOK, "login", "Sign in", map[string]string{"Next": r.FormValue("next")})
}

func (s *Site) signIn(w http.ResponseWriter, r *http.Request) {
	if !strings.EqualFold(strings.TrimSpace(r.FormValue("email")), Email) || r.FormValue("password") != Password {
		s.render(w, r, http.StatusUnprocessableEntity, "login", "Sign in", map[string]string{
			"Next": r.FormValue("next"), "Email": r.FormValue("email"), "Problem": "Wrong email or password.",
		})
		return
	}
	if !s.state.SignedIn {
		s.state.SignedIn, s.session = true, rand.Text()
	}
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Value: s.session, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	next := r.FormValue("next")
	if next != "checkout" && next != "orders" {
		next = ""
	}
	s.redirect(w, r, "/"+next, "You are signed in.")
}

func (s *Site) signOut(w http.ResponseWriter, r *http.Request) {
	s.state.SignedIn = false
	s.redirect(w, r, "/", "You are signed out.")
}

// mayCheckOut sends the customer to whatever is missing.
func (s *Site) mayCheckOut(w http.ResponseWriter, r *http.Request) bool {
	switch {
	case len(s.state.Basket) == 0:
		s.redirect(w, r, "/basket", "Add something before you check out.")
	case !s.isSignedIn(r):
		s.redirect(w, r, "/login?next=checkout", "Sign in to check out.")
	default:
		return true
	}
	return false
}

func (s *Site) showCheckout(w http.ResponseWriter, r *http.Request) {
	if s.mayCheckOut(w, r) {
		s.renderCheckout(w, r, http.StatusOK, Order{}, nil)
	}
}

func (s *Site) renderCheckout(w http.ResponseWriter, r *http.Request, status int, order Order, problems map[string]string) {
	_, total := s.basket()
	s.render(w, r, status, "checkout", "Checkout", map[string]any{
		"Order": order, "Problems": problems, "Total": total, "Fee": expressFee, "Agreed": r.FormValue("terms") != "",
	})
}

var postcode = regexp.MustCompile(`^\d{5}$`)

func (s *Site) placeOrder(w http.ResponseWriter, r *http.Request) {
	if !s.mayCheckOut(w, r) {
		return
	}
	field := func(name string) string { return strings.TrimSpace(r.FormValue(name)) }
	order := Order{Name: field("name"), Street: field("street"), Postcode: field("postcode"), Delivery: field("delivery")}
	problems := map[string]string{}
	for _, rule := range []struct {
		field   string
		met     bool
		problem string
	}{
		{"name", order.Name != "", "Enter the recipient's name."},
		{"street", order.Street != "", "Enter a street and number."},
		{"postcode", postcode.MatchString(order.Postcode), "A postcode has five digits."},
		{"delivery", order.Delivery == "standard" || order.Delivery == "express", "Choose a delivery option."},
		{"terms", field("terms") != "", "Accept the terms to place the order."},
	} {
		if !rule.met {
			problems[rule.field] = rule.problem
		}
	}
	if len(problems) > 0 {
		s.renderCheckout(w, r, http.StatusUnprocessableEntity, order, problems)
		return
	}
	_, order.Total = s.basket()
	if order.Delivery == "express" {
		order.Total += expressFee
	}
	order.Number, order.Items, s.state.Basket = 1001+len(s.state.Orders), s.state.Basket, map[string]int{}
	s.state.Orders = append(s.state.Orders, order)
	s.redirect(w, r, "/orders", fmt.Sprintf("Order confirmed. Its number is %d.", order.Number))
}

func (s *Site) listOrders(w http.ResponseWriter, r *http.Request) {
	if !s.isSignedIn(r) {
		s.redirect(w, r, "/login?next=orders", "Sign in to see your orders.")
		return
	}
	s.render(w, r, http.StatusOK, "orders", "Your orders", s.state.Orders)
}
