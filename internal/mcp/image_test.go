package mcp

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestImagesFitTheHostsLimits(t *testing.T) {
	for name, c := range map[string]struct {
		size, want image.Point
		noisy      bool
	}{
		"small":      {size: image.Pt(1280, 800), want: image.Pt(1280, 800)},
		"retina":     {size: image.Pt(2560, 1600), want: image.Pt(2000, 1250)},
		"sliver":     {size: image.Pt(2, 9000), want: image.Pt(1, 2000)},
		"photograph": {size: image.Pt(1000, 800), want: image.Pt(1000, 800), noisy: true},
		"noise":      {size: image.Pt(1600, 1200), want: image.Pt(1200, 900), noisy: true},
	} {
		picture := image.NewGray(image.Rectangle{Max: c.size})
		if c.noisy {
			_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
		}
		var data bytes.Buffer
		require.NoError(t, png.Encode(&data, picture))
		content := imageContent(data.Bytes())

		sent := content[0].(*sdk.ImageContent)
		got, format, err := image.DecodeConfig(bytes.NewReader(sent.Data))
		require.NoError(t, err, name)
		assert.Equal(t, c.want, image.Pt(got.Width, got.Height), name)
		assert.Equal(t, "image/"+format, sent.MIMEType, name)
		assert.Equal(t, c.want != c.size, len(content) == 2, "%s: a smaller picture is announced", name)
		message, _ := json.Marshal(content)
		assert.Less(t, len(message), 1_000_000, name)
	}
}
