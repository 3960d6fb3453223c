package harness

import "image/color"

// Primary rounds a pixel that is nearly pure red, green or blue to that, and
// leaves any other as it is. A Mac's screenshots are in its display's colours,
// where a page's #f00 can be #ea3323 and its #0f0 #75fb4c.
func Primary(pixel color.Color) color.Color {
	c := color.RGBAModel.Convert(pixel).(color.RGBA)
	const high, low = 0xe0, 0x80
	switch {
	case c.R >= high && max(c.G, c.B) < low:
		return color.RGBA{R: 255, A: c.A}
	case c.G >= high && max(c.R, c.B) < low:
		return color.RGBA{G: 255, A: c.A}
	case c.B >= high && max(c.R, c.G) < low:
		return color.RGBA{B: 255, A: c.A}
	}
	return c
}
