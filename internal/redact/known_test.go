package redact

import (
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAKnownSecretInItsSpellings(t *testing.T) {
	for _, secret := range []string{`Tom&"Jerry" 99\z`, "pä ß/wört+%41", "4012888888881881"} {
		var known Known
		known.SetValue(secret)
		quoted := strconv.Quote(secret)
		for _, spelling := range []string{
			secret, quoted[1 : len(quoted)-1], url.QueryEscape(secret), url.PathEscape(secret), url.QueryEscape(url.PathEscape(strings.ReplaceAll(secret, " ", ""))),
			strings.Join(strings.Split(secret, ""), " "),
		} {
			assert.Equal(t, "a "+Marker+" b", known.Text("a "+spelling+" b"), spelling)
		}
	}
}

func TestAShortSecretIsNotLookedFor(t *testing.T) {
	var known Known
	known.SetValue("ok")
	assert.Equal(t, "ok", known.Text("ok"))
}

func TestTheNamesOfSensitiveFieldsAreSecretParameters(t *testing.T) {
	known := Known{Names: []string{"p", "login[x]"}}
	assert.Equal(t, "at (http://a.test/?p=[REDACTED]&up=1&pp=2&login%5Bx%5D=[REDACTED]).", known.Text("at (http://a.test/?p=a(b)&up=1&pp=2&login%5Bx%5D=c)."))
}

func TestLabelledValuesInAFile(t *testing.T) {
	assert.Equal(t, "Server=db;Password=[REDACTED];\nDB_PWD=[REDACTED]\nClient secret: [REDACTED]\n{\"api_key\": \"[REDACTED]\"}",
		Labelled("Server=db;Password=hunter;\nDB_PWD=x(1\nClient secret: 8f3c1a7be2\n{\"api_key\": \"k3q9x7b2\"}"))
	assert.Equal(t, "Access key ID,Secret access key\nAKIA1,[REDACTED]\n", Labelled("Access key ID,Secret access key\r\nAKIA1,abc/def\r\n"))
	const ordinary = "Password: required\npassword=${PW}\ntoken = os.environ[NAME]\nOrder: 8f3c1a7be2\nif token==none"
	assert.Equal(t, ordinary, Labelled(ordinary))
}
