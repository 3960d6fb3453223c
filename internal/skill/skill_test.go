package skill

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
)

const top = "---\nname: safari\nmodel: sonnet\neffort: low\n---\n"

func release(text string, references ...string) fstest.MapFS {
	files := fstest.MapFS{mainFile: {Data: []byte(top + text)}}
	for _, name := range references {
		files["references/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func read(t *testing.T, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}

func TestAnUneditedCopyIsUpdated(t *testing.T) {
	options := Options{Folder: filepath.Join(t.TempDir(), "skills/safari")}
	_, err := Install(t.Context(), release("one\n", "a.md", "retired.md", "noted.md"), options)
	require.NoError(t, err)
	saveAs := func(name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(options.Folder, name), []byte(text), 0o600))
	}
	saveAs(mainFile, "\ufeff"+strings.ReplaceAll(top+"one\n", "\n", "\r\n"))
	saveAs("references/noted.md", "my notes")

	outcome, err := Install(t.Context(), release("two\n", "a.md"), options)
	require.NoError(t, err)
	assert.Equal(t, []string{mainFile, "references/a.md"}, outcome.Written)
	assert.Equal(t, top+"two\n", read(t, options.Folder, mainFile))
	assert.NoFileExists(t, filepath.Join(options.Folder, "references/retired.md"))
	assert.Equal(t, "my notes", read(t, options.Folder, "references/noted.md"))

	outcome, err = Install(t.Context(), release("two\n", "a.md"), options)
	require.NoError(t, err)
	assert.Empty(t, outcome.Written)
}

func TestEditsAreNeverLost(t *testing.T) {
	options := Options{Folder: t.TempDir()}
	_, err := Install(t.Context(), release("one", "a.md"), options)
	require.NoError(t, err)
	reference := filepath.Join(options.Folder, "references/a.md")
	require.NoError(t, os.WriteFile(reference, []byte("mine"), 0o600))

	_, err = Install(t.Context(), release("two", "a.md"), options)
	require.ErrorContains(t, err, "references/a.md")
	assert.Equal(t, []string{top + "one", "mine"}, []string{read(t, options.Folder, mainFile), read(t, reference)})

	options.Force = true
	for _, edit := range []string{"mine", "mine again"} {
		require.NoError(t, os.WriteFile(reference, []byte(edit), 0o600))
		outcome, err := Install(t.Context(), release("two", "a.md"), options)
		require.NoError(t, err)
		require.Len(t, outcome.Saved, 1)
		assert.Equal(t, []string{"two", edit}, []string{read(t, reference), read(t, outcome.Saved[0])})
	}
	assert.Equal(t, "mine", read(t, reference+".edited"))
}

func TestAnotherSkillOfTheSameNameIsLeft(t *testing.T) {
	options := Options{Folder: t.TempDir()}
	require.NoError(t, os.WriteFile(filepath.Join(options.Folder, mainFile), []byte("theirs"), 0o600))
	for record, code := range map[string]fault.Code{"{damaged": fault.CannotWrite, `{"version":2}`: fault.NewerFormat} {
		require.NoError(t, os.WriteFile(filepath.Join(options.Folder, recordFile), []byte(record), 0o600))
		_, err := Install(t.Context(), release("one"), options)
		assert.True(t, fault.Is(err, code), "%v", err)
		assert.Equal(t, "theirs", read(t, options.Folder, mainFile))
	}
}

func TestTheChoiceOfModelLasts(t *testing.T) {
	folder := t.TempDir()
	const body, inherited = "model: in the text\n", "---\nname: safari\nmodel: inherit\n---\n"
	for _, step := range []struct{ model, want string }{{Inherit, inherited}, {"", inherited}, {"sonnet", top}} {
		_, err := Install(t.Context(), release(body), Options{Folder: folder, Model: step.model})
		require.NoError(t, err)
		assert.Equal(t, step.want+body, read(t, folder, mainFile))
	}
}

func TestAnOlderCopyLosesThePagesForContributors(t *testing.T) {
	folder := t.TempDir()
	const name, text = "references/verification.md", "See [what ran](references/verification.md#macs) and [more](references/a.md)."
	require.NoError(t, os.Mkdir(filepath.Join(folder, "references"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte("old"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(folder, recordFile), []byte(`{"version":1,"files":{"`+name+`":"`+digest([]byte("old"))+`"}}`), 0o600))

	_, err := Install(t.Context(), release(text, "a.md", "verification.md"), Options{Folder: folder, NoModel: true})
	require.NoError(t, err)
	assert.NoFileExists(t, filepath.Join(folder, name))
	assert.Equal(t, "---\nname: safari\n---\nSee what ran and [more](references/a.md).", read(t, folder, mainFile))
}
