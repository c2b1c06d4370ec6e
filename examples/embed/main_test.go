package main

import (
	"strings"
	"testing"

	"webagent/internal/testkit/testchrome"

	"webagent/internal/sites/demosite"
	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testsite"
)

func TestTheAgentUsesTheProgramsTool(t *testing.T) {
	testchrome.Need(t)
	server := testmodel.Serve(t, `wish_of {"department":"Attic"}`, `wish_of {"department":"Reception"}`, `click {"ref":"<Desk lamp>"}`, `click {"ref":"<Add to basket>"}`, testmodel.Done)
	t.Setenv("WEBAGENT_MODEL", "scripted")
	t.Setenv("OPENAI_BASE_URL", server.URL)
	shop, out := demosite.New(), &strings.Builder{}
	address, stop, err := shop.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	if err := run(address, out); err != nil || shop.State().Basket["Desk lamp"] != 1 {
		t.Errorf("got %v and %v", err, shop.State())
	}
	testsite.Holds(t, out, "no such department", `2 wish_of: "Desk lamp"`)
}
