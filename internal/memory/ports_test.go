package memory

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/internal/memory/site"
)

func TestAProfileSavedForOnePortIsNotAnothers(t *testing.T) {
	folder := Folder{Path: t.TempDir(), Warn: t.Errorf}
	app := func(text string) site.App {
		parsed, err := site.ParseApp(text)
		require.NoError(t, err)
		return parsed
	}
	save := func(where, note string) {
		_, err := folder.SaveProfile(t.Context(), app(where), "---\nsite: "+string(app(where).Host)+"\n---\n## Gotchas\n- "+note+"\n")
		require.NoError(t, err)
	}
	expect := func(notes map[string]string) {
		t.Helper()
		for where, note := range notes {
			text, err := folder.ReadProfile(app(where))
			assert.Equal(t, note == "", fault.Is(err, fault.NoProfile), where)
			assert.Contains(t, text, note, where)
		}
	}
	save("http://localhost:3000/x", "blog")
	expect(map[string]string{"localhost:3000": "blog", "localhost": "", "http://localhost:4000": "", "http://localhost/": ""})
	_, err := folder.ReadProfile(app("localhost"))
	assert.Contains(t, fault.From(err).Next, "localhost:3000")
	save("localhost:4000", "forge")
	save("localhost", "home")
	save("localhost:3000", "blog again")
	expect(map[string]string{"localhost:3000": "blog again", "localhost:4000": "forge", "https://localhost:443": "home", "localhost:5000": "home"})

	save("a.test", "all") // as every profile of an earlier version is
	save("a.test:3000", "one")
	save("https://a.test", "all again")
	expect(map[string]string{"a.test:3000": "one", "a.test:4000": "all again", "https://a.test": "all again"})

	listings, err := folder.Profiles()
	require.NoError(t, err)
	var listed []string
	for _, listing := range listings {
		listed = append(listed, string(listing.Host)+" "+listing.Port)
	}
	assert.ElementsMatch(t, []string{"a.test ", "a.test 3000", "localhost 3000", "localhost 4000", "localhost "}, listed)
}

func TestAnEarlierReleasesFirstProfileKeepsToItsPort(t *testing.T) {
	for _, listsFirst := range []bool{false, true} {
		folder := Folder{Path: t.TempDir(), Warn: t.Errorf}
		require.NoError(t, os.Mkdir(folder.sites(), 0o700))
		files := map[string]string{
			"localhost.md": "blog", "localhost.port.json": `{"version":1,"entries":[{"port":"3000"}]}`,
			"localhost@4000.md": "forge", "localhost@usual.md": "home",
		}
		for name, text := range files {
			require.NoError(t, os.WriteFile(filepath.Join(folder.sites(), name), []byte(text), 0o600))
		}
		if listsFirst {
			listings, err := folder.Profiles()
			require.NoError(t, err)
			assert.Equal(t, "3000", listings[0].Port)
		}
		for port, want := range map[string]string{"3000": "blog", "4000": "forge", site.UsualPort: "home", "5000": "", site.AnyPort: ""} {
			text, _ := folder.ReadProfile(site.App{Host: "localhost", Port: port})
			assert.Equal(t, want, text, port)
		}
		assert.NoFileExists(t, filepath.Join(folder.sites(), "localhost.port.json"))
	}
}
