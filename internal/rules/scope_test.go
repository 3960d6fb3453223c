package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPastedAddressIsNeverLooserThanItWasMeant(t *testing.T) {
	all := load(t, folderWith(t, `default: ask
sites:
  https://www.bank.example/login: read
  help.bank.example: allow
  www.shop.example: allow
  www.mail.example: deny
  mail.example: read
  www.github.io: deny
  “quoted.example”: ‘deny’
  „https://german.example/“: deny
`))
	for host, want := range map[string]Level{
		"secure.bank.example": Read, "bank.example": Read, "help.bank.example": Allow, "www.shop.example": Allow, "pay.shop.example": Ask,
		"in.mail.example": Read, "someone.github.io": Ask, "quoted.example": Deny, "german.example": Deny,
	} {
		assert.Equal(t, want, all.ForHost(host).Level, host)
	}
	for _, text := range []string{
		"sites:\n  code.example/my-team: allow", "sites:\n  https://a.example/help: read\ndefault: deny", "sites:\n  my–bank.example: deny", "sites:\n  “a”.example: deny",
	} {
		_, err := Load(folderWith(t, text))
		assert.ErrorContains(t, err, "line 2", text)
	}

	folder := folderWith(t, "sites:\n  https://www.bank.example/login: read")
	require.NoError(t, Set(t.Context(), folder, Rule{Site: Default, Level: Deny}))
	assert.Equal(t, Deny, load(t, folder).ForHost("secure.bank.example").Level)
}
