package result

import (
	"math"
	"math/big"
	"strconv"
)

// Points is a mark in hundredths, so that sums are exact and the same on every host.
type Points int64

// Point is one whole point.
const Point Points = 100

// Share returns part/whole of p, to the nearest hundredth.
func (p Points) Share(part, whole int64) Points {
	return Points((2*int64(p)*part + whole) / (2 * whole))
}

// PointsOf rounds a number to hundredths. One too large for any mark is cut short, since hosts overflow differently.
func PointsOf(number float64) Points {
	const most = 1e9
	return Points(math.Round(max(-most, min(number, most)) * float64(Point)))
}

// Rounded is PointsOf for an exact number. Halves go up.
func Rounded(number *big.Rat) Points {
	scaled := new(big.Rat).Mul(number, Point.hundredths())
	scaled.Add(scaled, big.NewRat(1, 2))
	return Points(new(big.Int).Div(scaled.Num(), scaled.Denom()).Int64())
}

func (p Points) hundredths() *big.Rat { return big.NewRat(int64(p), 1) }

// Exact returns the number of points.
func (p Points) Exact() *big.Rat { return big.NewRat(int64(p), int64(Point)) }

func (p Points) String() string { return strconv.FormatFloat(float64(p)/float64(Point), 'f', -1, 64) }

// MarshalJSON writes a plain number.
func (p Points) MarshalJSON() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalJSON reads one.
func (p *Points) UnmarshalJSON(text []byte) error {
	number, err := strconv.ParseFloat(string(text), 64)
	*p = PointsOf(number)
	return err
}
