package core_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
	"safari/tests/internal/harness"
)

func folderWith(t *testing.T, names ...string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "q1")
	for _, name := range names {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(name), 0o600))
	}
	return folder
}

func TestUploadOfAFolder(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<form id=f><input id=dir name=d type=file webkitdirectory onchange=log(1)></form><input id=plain type=file multiple onchange=log(2)>`)
		folder, linked := folderWith(t, "jan.txt", "late/feb.txt"), folderWith(t, "a.txt")
		require.NoError(t, os.Symlink(tool.File("outside.txt", "x"), filepath.Join(linked, "b.txt")))
		for _, bad := range []string{folderWith(t, "a.txt", "deep/.env"), linked, t.TempDir()} {
			tool.Fails(fault.BadPath, "upload", "#dir", bad)
		}
		tool.Fails(fault.BadPath, "upload", "#plain", folder)
		tool.OK("upload", "#dir", folder+"/")
		tool.Expect("[L, [...dir.files].map((file) => [file.name, file.webkitRelativePath, file.size])]",
			`[[1], [["jan.txt", "q1/jan.txt", 7], ["feb.txt", "q1/late/feb.txt", 12]]]`)
		echo := tool.Handle("/echo", func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			_, _ = w.Write(body)
		})
		assert.Contains(t, tool.JS("(await fetch('"+echo+"', {method: 'POST', body: new FormData(f)})).text()"), `filename="q1/late/feb.txt"`)
	})
}

func TestUploadToADropZone(t *testing.T) {
	harness.Both(t, func(t *testing.T, tool *harness.Tool) {
		tool.Open(`<style>div { height: 60px; position: relative } #layer { position: absolute; inset: 0 }</style>
			<div id=zone>Drop here</div><div id=pointer style=cursor:pointer>Drop or click</div><textarea id=body></textarea>
			<div id=covered ondragenter="layer.hidden = false">Board<div id=layer hidden></div></div>
			<div id=tree>Folders too</div><div id=deaf>No zone</div>
			<script>document.ondragover = document.ondrop = (event) => event.preventDefault();
			for (const at of [zone, pointer, body, layer]) at.ondrop = (event) => log(at.id + ' ' + event.dataTransfer.files[0].name);
			const walk = (entry) => entry.isFile ? entry.file((file) => log(entry.fullPath + ' ' + file.size)) : entry.createReader().readEntries((all) => all.forEach(walk));
			tree.ondrop = (event) => walk(event.dataTransfer.items[0].webkitGetAsEntry())</script>`)
		file := tool.File("a.txt", "a")
		for _, target := range []string{"#zone", "#pointer", "#body", "#covered"} {
			tool.OK("upload", target, file)
		}
		tool.OK("upload", "#tree", folderWith(t, "late/feb.txt"))
		tool.Fails(fault.NotVerified, "upload", "#deaf", file)
		tool.Expect("L", `["zone a.txt", "pointer a.txt", "body a.txt", "layer a.txt", "/q1/late/feb.txt 12"]`)
	})
}
