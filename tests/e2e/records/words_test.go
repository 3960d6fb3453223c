package records_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/tests/internal/harness"
)

func TestWhatAControlsWordsMean(t *testing.T) {
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{filepath.Join(harness.Root(), "assets/src/aria/meaning.js")},
		Bundle:      true, Format: api.FormatIIFE, GlobalName: "meaning",
	})
	require.Empty(t, built.Errors)
	tool := harness.New(t)
	tool.Open("")
	for function, answers := range map[string]map[string]string{
		"riskOfLabel": {
			"pay":    "Pay now|Pay $20.00|Place your order|Order now|立即支付|Zahlungspflichtig bestellen|Finalizar compra|Valider la commande|注文を確定",
			"send":   "Send|Publish|Save & post|Add comment|發送|Envoyer|送信する",
			"delete": "Move to Trash|Yes, delete|Delete history|Löschen|删除Token|Excluir|Cancel my subscription",
			"access": "Change password|Add SSH Key|Passwort ändern|重置密码",
			"": "Payment history|Order history|Sent items|Sort by order date|View post|Don’t send|Preview|Save draft|Apply|Submit|Create|Reply|" +
				"Search|Cancel|Forgot password?|已发送|支付记录|取消|送信済み|Bestellungen|Éléments envoyés",
		},
		"riskOfSentence": {
			"delete": "Permanently delete 3 files?|Are you sure you want to delete the selected issue(s)?|The page will be removed.",
			"send":   "Do you want to post this?",
			"":       "Leave this page?",
		},
		"riskOfIdentifier": {
			"delete": "/issues/7/destroy|bulk_delete|deleteIssue|trash", "send": "send", "pay": "/pay",
			"": "/payments|/posts/3|/orders|/sent|/wp-admin/post.php|untrash",
		},
		"saysSave":   {"true": "Save|Add|Create|Update|Speichern", "false": "Search|Filter|Apply|Go|Show|Next|Update results"},
		"saysSearch": {"true": "Search Posts|q|post-search-input|searchTerm|搜索", "false": "Name|research"},
	} {
		want := map[string]any{}
		for answer, texts := range answers {
			for text := range strings.SplitSeq(texts, "|") {
				want[text] = answer
			}
		}
		texts, err := json.Marshal(want)
		require.NoError(t, err)
		script := fmt.Sprintf("%s; return Object.fromEntries(Object.keys(%s).map((text) => [text, String(meaning.%s(text))]))",
			built.OutputFiles[0].Contents, texts, function)
		assert.Equal(t, want, tool.JS(script), function)
	}
}
