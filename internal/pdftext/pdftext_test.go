package pdftext

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"safari/internal/fault"
)

// The files hold one made-up statement of 28 rows, written by ReportLab, PDFKit
// (embedded-font) and jsPDF (object-streams). qpdf did the encrypting and packing.
func sample(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name+".pdf"))
	require.NoError(t, err)
	return data
}

func TestAStatementKeepsItsRowsAndColumns(t *testing.T) {
	for _, name := range []string{"drawn-by-column", "form-xobject", "rotated", "cid-font", "embedded-font", "object-streams", "owner-password"} {
		t.Run(name, func(t *testing.T) {
			// Servers add such things around a file.
			data := append(append([]byte("\r\n"), sample(t, name)...), "<!-- served in 3 ms -->"...)
			require.True(t, IsPDF(data))
			pages, err := Pages(t.Context(), data)
			require.NoError(t, err)
			require.Len(t, pages, 1)
			lines := strings.Split(pages[0], "\n")
			require.GreaterOrEqual(t, len(lines), 29)
			header, rows := lines[len(lines)-29], lines[len(lines)-28:]
			for i, row := range rows {
				day := i + 1
				amount, heading := fmt.Sprintf("%d.50", day), "Debit"
				if day%2 == 0 {
					amount, heading = fmt.Sprintf("%d.00", 3*day), "Credit"
				}
				assert.Regexp(t, fmt.Sprintf(`^%02d Mar  +Café shop %d  +%s  +1,%d.50$`, day, day, amount, 200+day), row)
				assert.InDelta(t, strings.Index(header, heading), strings.Index(strings.ReplaceAll(row, "é", "e"), amount), 3, "%s\n%s", header, row)
			}
		})
	}
}

// filledForm has a label and an annotation on each line. PDFium rebuilds the table of objects that it lacks.
func filledForm(catalog string, rows [][2]string) []byte {
	var labels, annotations, objects string
	for i, row := range rows {
		y := 700 - 24*i
		labels += fmt.Sprintf("BT /F 12 Tf 72 %d Td (%s) Tj ET ", y, row[0])
		annotations += fmt.Sprintf("%d 0 R ", 10+i)
		objects += fmt.Sprintf("%d 0 obj<</Type/Annot/Rect[200 %d 350 %d]/DA(/F 12 Tf)/T(f%d)%s>>endobj\n", 10+i, y-4, y+12, i, row[1])
	}
	return fmt.Appendf(nil, `%%PDF-1.7
1 0 obj<</Type/Catalog/Pages 2 0 R%s>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R 3 0 R]/Count 2>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Annots[%s]/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length %d>>stream
%s
endstream endobj
%strailer<</Root 1 0 R>>`, strings.ReplaceAll(catalog, "FIELDS", annotations), annotations, len(labels), labels, objects)
}

func TestAFilledFormIsReadWithItsEntries(t *testing.T) {
	const field, box = "/Subtype/Widget/FT", "/Subtype/Widget/FT/Btn/AP<</N<</Yes 4 0 R>>>>"
	rows := [][2]string{
		{"Amount", field + "/Tx/V(482.10)"}, {"Empty", field + "/Tx"}, {"Hidden", field + "/Tx/F 2/V(canary)"}, {"PIN", field + "/Tx/Ff 8192/V(canary)"},
		{"Paid", box + "/V/Yes/AS/Yes"}, {"Late", box + "/V/Off/AS/Off"}, {"Depot", field + "/Ch/Ff 131072/Opt[[(1)(Brest)][(2)(Lorient)]]/V(2)"},
		{"Name", "/Subtype/FreeText/Contents(Typed on)"}, {"Link", "/Subtype/Link"}, {"Address", field + `/Tx/Ff 4096/V(Quay 1\rLorient)`},
	}
	for _, catalog := range []string{"/AcroForm<</Fields[FIELDS]>>", ""} {
		pages, err := Pages(t.Context(), filledForm(catalog, rows))
		require.NoError(t, err)
		for _, page := range pages {
			assert.Equal(t, "Amount 482.10\nEmpty\nHidden\nPIN [sensitive]\nPaid [x]\nLate [ ]\nDepot Lorient\nName Typed on\nLink\nAddress Quay 1\n Lorient",
				regexp.MustCompile(" +").ReplaceAllString(page, " "), catalog)
		}
	}
	_, err := Pages(t.Context(), filledForm("/NeedsRendering true/AcroForm<</Fields[]/XFA 4 0 R>>", [][2]string{{"Please wait", ""}}))
	assert.ErrorContains(t, err, "XFA")
}

func TestWhatCannotBeReadSaysWhy(t *testing.T) {
	_, err := Pages(t.Context(), sample(t, "locked"))
	assert.ErrorContains(t, err, "locked with a password")
	_, err = Pages(t.Context(), []byte("%PDF-1.4\nand no more"))
	assert.ErrorContains(t, err, "damaged")

	pages, err := Pages(t.Context(), sample(t, "scan"))
	require.NoError(t, err)
	assert.Equal(t, []string{""}, pages)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Pages(ctx, sample(t, "rotated"))
	assert.True(t, fault.Is(err, fault.Interrupted), "%v", err)
}
