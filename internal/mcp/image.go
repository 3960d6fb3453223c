package mcp

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/image/draw"
)

const (
	// maxImageSide is the most pixels that Claude takes once a conversation has many images.
	maxImageSide = 2000
	// maxImageBytes keeps a result, with its image in base64, under Claude Desktop's 1 MB.
	maxImageBytes = 700_000
)

// imageContent fits a PNG to what hosts take, and says so if that made it smaller.
func imageContent(data []byte) []sdk.Content {
	if size, err := png.DecodeConfig(bytes.NewReader(data)); err == nil && max(size.Width, size.Height) <= maxImageSide && len(data) <= maxImageBytes {
		return []sdk.Content{&sdk.ImageContent{Data: data, MIMEType: "image/png"}}
	}
	whole, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return []sdk.Content{&sdk.TextContent{Text: fmt.Sprintf("The picture cannot be shown: %v", err)}}
	}
	size := whole.Bounds().Size()
	long := max(size.X, size.Y)
	for side := min(long, maxImageSide); ; side = side * 3 / 4 {
		scaled := image.NewRGBA(image.Rect(0, 0, max(1, size.X*side/long), max(1, size.Y*side/long)))
		draw.BiLinear.Scale(scaled, scaled.Rect, whole, whole.Bounds(), draw.Src, nil)
		fitted := encode(scaled)
		switch {
		case len(fitted.Data) > maxImageBytes:
		case side == long:
			return []sdk.Content{fitted}
		default:
			return []sdk.Content{fitted, &sdk.TextContent{Text: fmt.Sprintf(
				"The picture is shown at %dx%d to fit the host's limits. For detail, take one element with target.", scaled.Rect.Dx(), scaled.Rect.Dy())}}
		}
	}
}

// encode prefers PNG, which keeps text sharp. Photographs fit only as JPEG.
func encode(picture image.Image) *sdk.ImageContent {
	var data bytes.Buffer // which never fails
	if _ = png.Encode(&data, picture); data.Len() <= maxImageBytes {
		return &sdk.ImageContent{Data: data.Bytes(), MIMEType: "image/png"}
	}
	data.Reset()
	_ = jpeg.Encode(&data, picture, nil)
	return &sdk.ImageContent{Data: data.Bytes(), MIMEType: "image/jpeg"}
}
