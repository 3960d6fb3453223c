// Package picture joins captures of a viewport into one picture of a region
// of the page, and labels it.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"safari/internal/fault"
)

// MaxPixels bounds a picture, at four bytes a pixel in memory.
const MaxPixels = 80_000_000

// Box is a rectangle in CSS pixels from the top left of the document.
type Box struct {
	X, Y, Width, Height float64
}

// Intersect returns the part of b inside other.
func (b Box) Intersect(other Box) Box {
	x, y := max(b.X, other.X), max(b.Y, other.Y)
	return Box{x, y, min(b.X+b.Width, other.X+other.Width) - x, min(b.Y+b.Height, other.Y+other.Height) - y}
}

// Empty reports whether the box is under a pixel wide or high.
func (b Box) Empty() bool { return b.Width < 1 || b.Height < 1 }

// Picture is a region of a page. Its scale is that of its first capture.
type Picture struct {
	Region Box

	canvas *image.RGBA
	scale  float64
}

// Add draws in the capture of a viewport that showed the given box, from row
// `from` of the page down. Earlier captures keep the rows above.
func (p *Picture) Add(capture []byte, shown Box, from float64) error {
	shot, err := png.Decode(bytes.NewReader(capture))
	if err != nil || shot.Bounds().Empty() || shown.Empty() {
		return fault.New(fault.NotVerified, "the browser gave no picture").Then("run `safari doctor`")
	}
	if p.canvas == nil {
		p.scale = float64(shot.Bounds().Dx()) / shown.Width
		if pixels := p.Region.Width * p.Region.Height * p.scale * p.scale; !(pixels <= MaxPixels) {
			return fault.New(fault.TooLarge, "the picture would be over the limit of %d megapixels", MaxPixels/1_000_000).
				Then("use --target for a part, or scroll and take several")
		}
		p.canvas = image.NewRGBA(p.Pixels(p.Region))
		draw.Draw(p.canvas, p.canvas.Bounds(), image.White, image.Point{}, draw.Src)
	}
	whole := p.Pixels(shown)
	part := p.Pixels(Box{shown.X, from, shown.Width, shown.Y + shown.Height - from}.Intersect(shown))
	draw.Draw(p.canvas, part, shot, shot.Bounds().Min.Add(part.Min.Sub(whole.Min)), draw.Src)
	return nil
}

// Image is the picture so far.
func (p *Picture) Image() image.Image { return p.canvas }

// Scale is how many of its pixels make a CSS pixel.
func (p *Picture) Scale() float64 { return p.scale }

// Pixels is where a box of the page lies in the picture.
func (p *Picture) Pixels(box Box) image.Rectangle {
	at := func(value, origin float64) int { return int(math.Round((value - origin) * p.scale)) }
	return image.Rect(at(box.X, p.Region.X), at(box.Y, p.Region.Y), at(box.X+box.Width, p.Region.X), at(box.Y+box.Height, p.Region.Y))
}

// Mask paints over a box.
func (p *Picture) Mask(box Box) {
	if box.Empty() {
		return
	}
	draw.Draw(p.canvas, p.Pixels(box), image.NewUniform(color.Gray{Y: 0x60}), image.Point{}, draw.Src)
}

// Label outlines a box and writes text beside it. It reports whether
// the box is in the picture.
func (p *Picture) Label(box Box, text string) bool {
	if box.Intersect(p.Region).Empty() {
		return false
	}
	ink := image.NewUniform(color.RGBA{R: 0xd9, G: 0x1a, B: 0x60, A: 0xff})
	zoom := max(1, int(math.Round(p.scale)))
	inner := p.Pixels(box)
	outer := inner.Inset(-zoom)
	for _, side := range []image.Rectangle{
		image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, inner.Min.Y), image.Rect(outer.Min.X, inner.Max.Y, outer.Max.X, outer.Max.Y),
		image.Rect(outer.Min.X, outer.Min.Y, inner.Min.X, outer.Max.Y), image.Rect(inner.Max.X, outer.Min.Y, outer.Max.X, outer.Max.Y),
	} {
		draw.Draw(p.canvas, side, ink, image.Point{}, draw.Src)
	}

	face := basicfont.Face7x13
	tag := image.NewRGBA(image.Rect(0, 0, face.Advance*len(text)+4, face.Height))
	draw.Draw(tag, tag.Bounds(), ink, image.Point{}, draw.Src)
	(&font.Drawer{Dst: tag, Src: image.White, Face: face, Dot: fixed.P(2, face.Ascent-1)}).DrawString(text)
	// Above the top right corner it seldom hides the control's own label.
	size := tag.Bounds().Size().Mul(zoom)
	corner := image.Pt(max(min(outer.Max.X, p.canvas.Bounds().Dx())-size.X, 0), max(outer.Min.Y-size.Y, 0))
	draw.NearestNeighbor.Scale(p.canvas, image.Rectangle{Min: corner, Max: corner.Add(size)}, tag, tag.Bounds(), draw.Src, nil)
	return true
}

// PNG encodes the picture, and gives its size in pixels.
func (p *Picture) PNG() ([]byte, image.Point, error) {
	var out bytes.Buffer
	err := png.Encode(&out, p.canvas)
	return out.Bytes(), p.canvas.Bounds().Size(), err
}
