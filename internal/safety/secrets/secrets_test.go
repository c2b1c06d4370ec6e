package secrets

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func vault(t interface{ Fatal(...any) }, values ...string) *Vault {
	var list []Secret
	for i, value := range values {
		list = append(list, Secret{string(rune('A' + i)), value, []string{"https://example.com"}})
	}
	v, err := New(list)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestEveryEchoIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`Q[0-9][a-z0-9]{2}[a-z0-9 !"#$%&'+/<=>?@\\é😀]{4,12}Z`).Draw(t, "value")
		v := vault(t, value)
		quoted, _ := json.Marshal(value)
		inner := string(quoted[1 : len(quoted)-1])
		twice, _ := json.Marshal(inner)
		for _, echo := range []string{
			string(twice[1 : len(twice)-1]), url.QueryEscape(inner),
			value, strings.ToUpper(value), url.QueryEscape(value), url.PathEscape(value), url.QueryEscape(url.PathEscape(value)),
			html.EscapeString(value), strings.Trim(string(quoted), `"`), strings.Join(strings.Fields(value), " "),
		} {
			if got := v.Mask("(" + echo + ")"); got != "(${secret.A})" || v.Mask(got) != got {
				t.Fatalf("%q became %q", echo, got)
			}
		}
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			if echo := encoding.EncodeToString([]byte(rapid.StringMatching(`.{0,5}`).Draw(t, "before") + value + "!")); !strings.Contains(v.Mask(echo), "${secret.A}") {
				t.Fatalf("%q stayed", echo)
			}
		}
		stored := value + "&" + percentEncoded(value)
		if restored, err := v.Restore(v.Withhold(stored), "example.com"); restored != stored || err != nil || strings.Contains(v.Withhold(stored), value) {
			t.Fatalf("%q came back as %q", stored, restored)
		}
	})
}

func TestMask(t *testing.T) {
	for _, c := range [][3]string{
		{"tr0ub4dor-x9", "Key: tr0ub4…", "Key: ${secret.A}…"},
		{"tr0ub4dor-x9", "…dor-x9 is the key", "…${secret.A} is the key"},
		{"4242424242424242", "4242 4242 4242 4242", "${secret.A}"},
		{"123", "CVC 123, order 41234", "CVC ${secret.A}, order 41234"},
		{"password", "Password: password", "Password: ${secret.A}"},
		{"secret", "a secret, ${secret.A}", "a ${secret.A}, ${secret.A}"},
		{"first-line-1\nsecond-line-2", "second-line-2", "${secret.A}"},
	} {
		if got := vault(t, c[0]).Mask(c[1]); got != c[2] {
			t.Errorf("%q became %q, want %q", c[1], got, c[2])
		}
	}
	if got := vault(t, "hunter2", "hunter2hunter3").Mask("hunter2hunter3 hunter2"); got != "${secret.B} ${secret.A}" {
		t.Errorf("one secret inside another: %q", got)
	}
}

func TestFillOnlyOnTheSecretsOwnHosts(t *testing.T) {
	v := vault(t, "hunter2")
	if got, err := v.Fill("x${secret.A}", "https://login.example.com"); got != "xhunter2" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for _, c := range [][2]string{{"${secret.A}", "http://example.com"}, {"${secret.A}", "https://example.org"}, {"${secret.A}", "null"}, {"${secret.A}${secret.Z}", "https://example.com"}, {"${totp.A}", "https://example.com"}} {
		if got, err := v.Fill(c[0], c[1]); got != "" || err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%v: got %q, %v", c, got, err)
		}
	}
	if got, _ := v.Restore("${secret.A}", "example.org"); got != "${secret.A}" {
		t.Errorf("another host's cookie became %q", got)
	}
}

func TestOneTimeCodesFollowRFC6238(t *testing.T) {
	v := vault(t, "gezd gnbv gy3t qojq gezd gnbv gy3t qojq", "otpauth://totp/x?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&digits=8")
	v.now = func() time.Time { return time.Unix(59, 0) }
	if got, err := v.Fill("${totp.A} ${totp.B}", "https://example.com"); got != "287082 94287082" || err != nil {
		t.Fatalf("got %q, %v", got, err)
	}
	if got := v.Mask("Code 287 082"); got != "Code ${totp.A}" {
		t.Errorf("the code was not masked: %q", got)
	}
}
