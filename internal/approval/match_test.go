package approval

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLetsRunUnasked(t *testing.T) {
	for permissions, want := range map[string]bool{
		`"allow":["Bash(safari *)"],"ask":["Bash(safari send*)"]`:  true,
		`"allow":["Bash(safari:*)"]`:                               true,
		`"allow":["Bash"]`:                                         true,
		`"allow":["Bash(safari grant *)"]`:                         true,
		`"allow":["Bash(safari *)"],"ask":["Bash(safari grant*)"]`: false,
		`"allow":["Bash(*)"],"deny":["Bash(safari grant:*)"]`:      false,
		`"allow":["Bash(safari get *)","mcp__safari","Read(*)"]`:   false,
		`"allow":"Bash"`: false,
		``:               false,
	} {
		saved(t, `{"permissions":{`+permissions+`}}`)
		assert.Equal(t, want, LetsRunUnasked("grant"), permissions)
	}
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	assert.False(t, LetsRunUnasked("grant"), "no settings")
}
