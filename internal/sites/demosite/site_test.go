package demosite

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestShoppingFromSearchToOrder(t *testing.T) {
	shop := New()
	server := httptest.NewServer(shop)
	defer server.Close()
	client := server.Client()
	client.Jar, _ = cookiejar.New(nil)
	const address = "name=Reception&street=Quay+1&delivery=express&terms=on&postcode="
	for _, visit := range []struct{ path, form, want string }{
		{"/?q=MUGS", "", "White mug"},
		{"/?q=<b>", "", "Results for “&lt;b&gt;”"},
		{"/?page=99&sort=cheapest", "", "Desk lamp"},
		{"/products/steel-kettle", "quantity=1", "We have 0 left"},
		{"/products/blue-mug", "quantity=2", "Total: €24.00"},
		{"/products/bath-mat", "quantity=1", "Basket (3)"},
		{"/basket/bath-mat", "remove=yes", "Basket (2)"},
		{"/checkout", address + "12345", "Sign in to check out"},
		{"/login", "email=" + Email + "&password=guess", "Wrong email or password"},
		{"/login", "next=checkout&email=" + Email + "&password=" + Password, "Place order"},
		{"/checkout", address + "12", "five digits"},
		{"/checkout", address + "12345", "Its number is 1001"},
		{"/nowhere", "", "Page not found"},
	} {
		form, _ := url.ParseQuery(visit.form)
		request, _ := http.NewRequest(map[bool]string{true: "GET", false: "POST"}[visit.form == ""], server.URL+visit.path, strings.NewReader(form.Encode()))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		page, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if !strings.Contains(string(page), visit.want) || !strings.Contains(string(page), "</html>") {
			t.Fatalf("%s: want %q in\n%s", visit.path, visit.want, page)
		}
	}
	if state := shop.State(); len(state.Basket) > 0 || len(state.Orders) != 1 || state.Orders[0].Total != 3300 || state.Orders[0].Items["Blue mug"] != 2 {
		t.Errorf("got %+v", state)
	}
}
