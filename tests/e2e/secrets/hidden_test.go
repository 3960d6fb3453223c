package secrets

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/tests/internal/harness"
)

func TestAHiddenInputIsASecretOnlyByItsNameOrLook(t *testing.T) {
	ordinary := map[string]string{
		"table": "green_teas", "where": "teas.id=4", "state": "California", "slug": "invoice-march-2026-northwind", "back": "/projects/demo/issues?page=2",
		"updated": "2026-12-30T09:00:00Z", "order_id": "550e8400-e29b-41d4-a716-446655440000", "last_commit": "473d98e1c0ffee5a7be2d94056ab17c9e0d4f2b6",
	}
	secret := map[string]string{
		"_token": "plain-words-here", "csrfmiddleware": "abcdefghij", "code": "4/0AbCd9876", "__VIEWSTATE": "dDwtMTIzNDU2", "new_pw": "Hunter2xyzQ",
		"t": "8f3c1a7be2d94056ab17c9e0d4f2b683", "u": "Zk9-x_Q2mB7vLp0sT3w", "n": "4012888888881881",
	}
	var fields string
	for _, values := range []map[string]string{ordinary, secret} {
		for name, value := range values {
			fields += `<input type=hidden name="` + name + `" value="` + value + `">`
		}
	}
	tool := harness.New(t)
	tool.Open(fields)
	tool.OK("console", "start")
	tool.JS(`for (const field of document.querySelectorAll('input')) console.log('saw ' + field.value)`)
	logged, _ := json.Marshal(tool.OK("console", "list").Get("entries"))
	for _, value := range ordinary {
		assert.Contains(t, string(logged), value)
	}
	for _, value := range secret {
		assert.NotContains(t, string(logged), value)
	}
}
