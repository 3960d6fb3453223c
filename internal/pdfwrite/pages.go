package pdfwrite

import (
	"fmt"
	"image"
	"image/draw"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/bidi"
)

const (
	// A4, in points.
	paperWidth, paperHeight, margin = 595, 842, 20
	// naturalSize is a CSS pixel in points. A narrow picture is not drawn larger.
	naturalSize = 0.75
)

// Word is text with its place, in pixels of a strip.
type Word struct {
	Text   string
	Box    image.Rectangle
	Spaced bool // a space follows it
}

// Document joins strips of a picture from top to bottom, and cuts them into pages between lines of text.
// It keeps less than a page and a strip in memory.
type Document struct {
	file   *file
	scale  float64 // points for a pixel
	height int     // of a page, in pixels
	// rest is what no page has yet. The words' boxes are in its coordinates.
	rest  *image.RGBA
	words []Word
}

// New starts a document whose strips are up to width pixels wide, at that many pixels for a CSS pixel.
func New(out io.Writer, width int, density float64) *Document {
	scale := min(naturalSize/density, float64(paperWidth-2*margin)/float64(width))
	return &Document{file: newFile(out), scale: scale, height: int((paperHeight - 2*margin) / scale), rest: image.NewRGBA(image.Rect(0, 0, width, 0))}
}

// Pages counts those that have been written.
func (d *Document) Pages() int { return len(d.file.pages) }

// Add puts a strip below the others, that far from the left edge.
func (d *Document) Add(strip image.Image, left int, words []Word) {
	old := d.rest.Bounds()
	corner := image.Pt(left, old.Max.Y)
	joined := image.NewRGBA(image.Rect(0, old.Min.Y, old.Max.X, old.Max.Y+strip.Bounds().Dy()))
	draw.Draw(joined, joined.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(joined, old, d.rest, old.Min, draw.Src)
	draw.Draw(joined, strip.Bounds().Sub(strip.Bounds().Min).Add(corner), strip, strip.Bounds().Min, draw.Src)
	d.rest = joined
	for _, word := range words {
		word.Box = word.Box.Add(corner)
		d.words = append(d.words, word)
	}
	// A line at the very end may belong to the next strip.
	for d.rest.Bounds().Dy() > d.height+d.height/10 {
		d.writePage(d.cut())
	}
}

// Close writes the last pages, and ends the file.
func (d *Document) Close(title string) error {
	for d.rest.Bounds().Dy() > d.height {
		d.writePage(d.cut())
	}
	if d.Pages() == 0 || len(d.words) > 0 || !d.isBlank(d.rest.Bounds().Min.Y, d.rest.Bounds().Max.Y) {
		d.writePage(d.rest.Bounds().Max.Y)
	}
	return d.file.close(title)
}

// cut finds the lowest row, in the last quarter of a page, that crosses the fewest words and, if it can be, no picture.
func (d *Document) cut() int {
	lowest := d.rest.Bounds().Min.Y + d.height
	best, least := lowest, math.MaxInt
	for y := lowest; y > lowest-d.height/4 && least > 0; y-- {
		cost := 0
		for _, word := range d.words {
			if word.Box.Min.Y < y && y < word.Box.Max.Y {
				cost += 2
			}
		}
		if !d.isBlank(y-1, y+1) {
			cost++
		}
		if cost < least {
			best, least = y, cost
		}
	}
	return best
}

// isBlank reports whether rows are all alike, as those of a background or of a table's side rules are.
func (d *Document) isBlank(top, bottom int) bool {
	row := func(y int) []byte { return d.rest.Pix[d.rest.PixOffset(0, y):][:d.rest.Stride] }
	for y := top + 1; y < bottom; y++ {
		if !slices.Equal(row(y), row(top)) {
			return false
		}
	}
	return true
}

func (d *Document) writePage(bottom int) {
	all := d.rest.Bounds()
	part := image.Rect(0, all.Min.Y, all.Max.X, bottom)
	x := func(pixel int) float64 { return margin + float64(pixel)*d.scale }
	y := func(pixel int) float64 { return paperHeight - margin - float64(pixel-part.Min.Y)*d.scale }
	var content strings.Builder
	// Rendering mode 3 draws nothing.
	fmt.Fprintf(&content, "q %.3f 0 0 %.3f %d %.3f cm /P Do Q\nBT 3 Tr /F 1 Tf\n", x(part.Dx())-margin, float64(part.Dy())*d.scale, margin, y(bottom))
	var later []Word
	for _, word := range d.words {
		box, text := word.Box, inOrderDrawn(word.Text)
		if (box.Min.Y+box.Max.Y)/2 >= bottom && bottom < all.Max.Y {
			later = append(later, word)
			continue
		}
		// The matrix stretches the characters over the word's box.
		height, width := float64(box.Dy())*d.scale, float64(box.Dx())*d.scale*1000/float64(glyphWidth*len(text))
		fmt.Fprintf(&content, "%.3f 0 0 %.3f %.3f %.3f Tm %s Tj\n", width, height, x(box.Min.X), y(box.Max.Y)+height*descent/1000, d.file.encode(text))
		if word.Spaced {
			fmt.Fprintf(&content, "%.3f 0 0 %.3f %.3f %.3f Tm %s Tj\n", height/4, height, x(box.Max.X), y(box.Max.Y)+height*descent/1000, d.file.encode([]rune{' '}))
		}
	}
	d.file.addPage(d.rest.SubImage(part).(*image.RGBA), content.String()+"ET")
	d.rest, d.words = d.rest.SubImage(image.Rect(0, bottom, all.Max.X, all.Max.Y)).(*image.RGBA), later
}

// inOrderDrawn turns a word that is read from the right, since readers take a PDF's characters from the left.
func inOrderDrawn(word string) []rune {
	letters := []rune(word)
	if slices.ContainsFunc(letters, func(letter rune) bool {
		properties, _ := bidi.LookupRune(letter)
		return properties.Class() == bidi.R || properties.Class() == bidi.AL
	}) {
		slices.Reverse(letters)
	}
	return letters
}
