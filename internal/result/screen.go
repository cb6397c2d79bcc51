package result

import "image"

// Shown returns the picture at the size that the guest's own tool shows it.
func (s *Screen) Shown() image.Image {
	zoom := image.Pt(max(s.Zoom.X, 1), max(s.Zoom.Y, 1))
	size := s.Picture.Bounds().Size()
	shown := image.NewRGBA(image.Rect(0, 0, size.X*zoom.X, size.Y*zoom.Y))
	for y := range shown.Rect.Dy() {
		for x := range shown.Rect.Dx() {
			shown.Set(x, y, s.Picture.At(x/zoom.X, y/zoom.Y))
		}
	}
	return shown
}
