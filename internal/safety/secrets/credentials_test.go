package secrets

import (
	"strings"
	"testing"
)

func TestLongPiecesOfASecretAreMasked(t *testing.T) {
	for _, c := range [][3]string{
		{"sk-live-9f8e7d6c5b4a39281706", "key sk-live-9f8e7d6c, ends 5B4A39281706.", "key ${secret.A}, ends ${secret.A}."},
		{"correct horse battery staple", "a battery; horse battery staple", "a battery;${secret.A}"},
		{"administrator123", "Ask an administrator", "Ask an administrator"},
		{"kim@a-long-company-name.com", "https://a-long-company-name.com", "https://a-long-company-name.com"},
		{"postgres://app:LongWordWithoutDigits@db.example.com/app", "LongWordWithoutDigits at db.example.com", "${secret.A} at db.example.com"},
		{"5551234567", "Call 555) 123.4567", "Call ${secret.A}"},
		{"пароль-секрет-длинный", "пароль-секреч", "${secret.A}ч"},
	} {
		v := vault(t, c[0])
		if got := v.Mask(c[1]); got != c[2] || v.Mask(got) != got {
			t.Errorf("%q became %q, want %q", c[1], got, c[2])
		}
	}
}

func TestCredentialsAreMaskedAndEverydayValuesAreNot(t *testing.T) {
	var c Credentials
	c.AddHeader("Authorization", "Bearer abc-def-ghi")
	c.AddHeader("Authorization", "Basic a2ltOmh1bnRlcjI=")
	c.AddHeader("Cookie", "theme=dark; id=7f3a9c1e5b2d")
	c.AddHeader("X-Pass", "p/q+r=s&t")
	c.AddURL("https://kim:pw@example.com")
	c.AddStored("user", `{"name":"Kim Andersen","id":"123e4567-e89b-12d3-a456-426614174000","auth":{"accessToken":"zz9-plural-z-alpha"}}`)
	for _, echo := range []string{"abc-def-ghi", "a2ltOmh1bnRlcjI=", "hunter2", "7f3a9c1e5b2d", "p%2Fq%2Br%3Ds%26t", "zz9-plural-z-alpha", "zz9-plural-z"} {
		if got := c.Mask("(" + echo + ")"); got != "(${hidden})" || len(c.Echoes(echo)) == 0 {
			t.Errorf("%q became %q", echo, got)
		}
	}
	plain := []string{
		"dark", "true", "a=b:c", "application/json", "application/x-www-form-urlencoded", "en-GB,en;q=0.9", "America/Los_Angeles", "2031-06-01T12:00:00Z",
		"authenticated", "kim@example.com", "https://shop.example.com/cart", "shop.example.com", "Mozilla/5.0 (X11; Linux x86_64)",
	}
	for _, value := range plain {
		c.AddHeader("X-Auth", value)
	}
	c.AddStored("back", "https%3A%2F%2Fshop.example.com%2Fcart")
	c.AddStored("consent", "seen=1&from=shop.example.com")
	text := strings.Join(plain, " ") + " Kim Andersen 123e4567-e89b-12d3-a456-426614174000 Bearer pw"
	if got := c.Mask(text + " https://kim:pw@example.com"); got != text+" https://kim:xxxxx@example.com" {
		t.Errorf("got %q", got)
	}
}

func TestStorageGetsASecretOnlyOnItsPort(t *testing.T) {
	v, _ := New([]Secret{{"A", "hunter2", []string{"localhost:3000"}}})
	for place, want := range map[string]string{"http://localhost:3000": "hunter2", "http://localhost:4000": "${secret.A}", "localhost": "hunter2"} {
		if got, _ := v.Restore("${secret.A}", place); got != want {
			t.Errorf("%s got %q", place, got)
		}
	}
}

func TestAnAppsOwnDataInStorageStaysReadable(t *testing.T) {
	var c Credentials
	c.AddStored("lastOrder", "ORD-2024-0012")
	c.AddStored("prefs", `{"sortKey":"created_at","passengerName":"McAllister","passWord":"Zebra-77-x"}`)
	const text = "ORD-2024-0019 created_at McAllister"
	if got := c.Mask("ORD-2024-0012 Zebra-77-x"); got != "${hidden} ${hidden}" {
		t.Errorf("got %q", got)
	}
	if got := c.Mask(text); got != text {
		t.Errorf("got %q", got)
	}
}

func TestAPlainWordThatAPersonTypedIsMaskedInAnyCase(t *testing.T) {
	v, _ := NewInAnyCase([]Secret{{"A", "kimberly", []string{"a.test"}}})
	if got := v.Mask("Hello Kimberly"); got != "Hello ${secret.A}" {
		t.Errorf("got %q", got)
	}
}

func TestAStoredPasswordIsMaskedEvenIfItLooksLikeAFieldsName(t *testing.T) {
	var c Credentials
	c.AddStored("login", `{"password":"correct_horse","secretKey":"batteryStaple"}`)
	if got := c.Mask("correct_horse batteryStaple"); got != "${hidden} ${hidden}" {
		t.Errorf("got %q", got)
	}
}
