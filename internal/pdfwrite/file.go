// Package pdfwrite makes a PDF of pictures, with their words as invisible text that can be searched and copied.
//
// It writes the few objects that this takes by itself. PDFium keeps a whole document in memory and takes
// seconds to start, and Go's PDF writers need a font with a glyph for every character.
package pdfwrite

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"
	"unicode/utf16"

	"golang.org/x/image/font/gofont/goregular"
)

// The objects that are written last have the first numbers.
const (
	catalogObject = iota + 1
	pagesObject
	fontObject
	infoObject
	firstFreeObject
)

const (
	// Every character is this wide, and reaches from descent below its baseline to the rest above, in thousandths of its size.
	glyphWidth, descent = 500, 200
	// spaceGlyph is the blank glyph of the embedded font, which stands for every character.
	spaceGlyph = 3
	maxCodes   = 0xfffe
)

// file writes a PDF's objects as they come: ISO 32000-1, section 7.5.
type file struct {
	out     *bufio.Writer
	length  int
	offsets []int // by object number
	pages   []string
	codes   map[rune]int
	letters []rune // by code, from 1
}

func newFile(out io.Writer) *file {
	f := &file{out: bufio.NewWriter(out), offsets: make([]int, firstFreeObject), codes: map[rune]int{}}
	f.printf("%%PDF-1.7\n%%\xe2\xe3\xcf\xd3\n")
	return f
}

// printf leaves a failure for the flush to report.
func (f *file) printf(format string, args ...any) {
	written, _ := fmt.Fprintf(f.out, format, args...)
	f.length += written
}

func (f *file) put(number int, format string, args ...any) {
	f.offsets[number] = f.length
	f.printf("%d 0 obj\n%s\nendobj\n", number, fmt.Sprintf(format, args...))
}

func (f *file) add(format string, args ...any) int {
	f.offsets = append(f.offsets, 0)
	f.put(len(f.offsets)-1, format, args...)
	return len(f.offsets) - 1
}

func (f *file) addStream(entries string, data []byte) int {
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, _ = packer.Write(data)
	_ = packer.Close()
	return f.add("<<%s/Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream", entries, packed.Len(), packed.Bytes())
}

func (f *file) addImage(picture *image.RGBA) int {
	size := picture.Bounds().Size()
	colors := make([]byte, 0, 3*size.X*size.Y)
	for y := range size.Y {
		for pixel := range slices.Chunk(picture.Pix[y*picture.Stride:][:4*size.X], 4) {
			colors = append(colors, pixel[:3]...)
		}
	}
	return f.addStream(fmt.Sprintf("/Type/XObject/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceRGB/BitsPerComponent 8", size.X, size.Y), colors)
}

func (f *file) addPage(picture *image.RGBA, content string) {
	image, contents := f.addImage(picture), f.addStream("", []byte(content))
	page := f.add("<</Type/Page/Parent %d 0 R/MediaBox[0 0 %d %d]/Contents %d 0 R/Resources<</Font<</F %d 0 R>>/XObject<</P %d 0 R>>>>>>",
		pagesObject, paperWidth, paperHeight, contents, fontObject, image)
	f.pages = append(f.pages, fmt.Sprintf("%d 0 R", page))
}

// encode writes text in the font's codes, which it gives out as characters are met.
func (f *file) encode(text []rune) string {
	var out strings.Builder
	for _, letter := range text {
		if f.codes[letter] == 0 && len(f.letters) < maxCodes {
			f.letters = append(f.letters, letter)
			f.codes[letter] = len(f.letters)
		}
		fmt.Fprintf(&out, "%04X", f.codes[letter])
	}
	return "<" + out.String() + ">"
}

func utf16Hex(text ...rune) string {
	var out strings.Builder
	for _, unit := range utf16.Encode(text) {
		fmt.Fprintf(&out, "%04X", unit)
	}
	return "<" + out.String() + ">"
}

// putFont writes a font whose codes draw nothing, and say what character they are: section 9.10.3.
func (f *file) putFont() {
	var meanings strings.Builder
	meanings.WriteString("/CIDInit/ProcSet findresource begin 12 dict begin begincmap\n" +
		"/CIDSystemInfo<</Registry(Adobe)/Ordering(UCS)/Supplement 0>>def/CMapName/Adobe-Identity-UCS def/CMapType 2 def\n" +
		"1 begincodespacerange <0000> <FFFF> endcodespacerange\n")
	for letters := range slices.Chunk(f.letters, 100) {
		fmt.Fprintf(&meanings, "%d beginbfchar\n", len(letters))
		for _, letter := range letters {
			fmt.Fprintf(&meanings, "<%04X> %s\n", f.codes[letter], utf16Hex(letter))
		}
		meanings.WriteString("endbfchar\n")
	}
	meanings.WriteString("endcmap CMapName currentdict/CMap defineresource pop end end")
	program := f.addStream(fmt.Sprintf("/Length1 %d", len(goregular.TTF)), goregular.TTF)
	descriptor := f.add("<</Type/FontDescriptor/FontName/GoRegular/Flags 4/FontBBox[0 %d %d %d]/ItalicAngle 0/Ascent %[3]d/Descent %[1]d/CapHeight %[3]d/StemV 80/FontFile2 %d 0 R>>",
		-descent, glyphWidth, 1000-descent, program)
	glyphs := f.addStream("", bytes.Repeat([]byte{0, spaceGlyph}, len(f.letters)+1))
	font := f.add("<</Type/Font/Subtype/CIDFontType2/BaseFont/GoRegular/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"+
		"/FontDescriptor %d 0 R/DW %d/CIDToGIDMap %d 0 R>>", descriptor, glyphWidth, glyphs)
	f.put(fontObject, "<</Type/Font/Subtype/Type0/BaseFont/GoRegular/Encoding/Identity-H/DescendantFonts[%d 0 R]/ToUnicode %d 0 R>>",
		font, f.addStream("", []byte(meanings.String())))
}

func (f *file) close(title string) error {
	f.putFont()
	f.put(infoObject, "<</Title%s>>", utf16Hex([]rune("\ufeff"+title)...))
	f.put(pagesObject, "<</Type/Pages/Count %d/Kids[%s]>>", len(f.pages), strings.Join(f.pages, " "))
	f.put(catalogObject, "<</Type/Catalog/Pages %d 0 R>>", pagesObject)
	table := f.length
	f.printf("xref\n0 %d\n0000000000 65535 f \n", len(f.offsets))
	for _, offset := range f.offsets[1:] {
		f.printf("%010d 00000 n \n", offset)
	}
	f.printf("trailer\n<</Size %d/Root %d 0 R/Info %d 0 R>>\nstartxref\n%d\n%%%%EOF\n", len(f.offsets), catalogObject, infoObject, table)
	return f.out.Flush()
}
