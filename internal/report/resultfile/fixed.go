package resultfile

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// appendFixed writes n/scale exactly, so that a result read back has the very same times.
func appendFixed(buffer []byte, n, scale int64) []byte {
	if n < 0 {
		buffer, n = append(buffer, '-'), -n
	}
	buffer = strconv.AppendInt(buffer, n/scale, 10)
	fraction := n % scale
	if fraction == 0 {
		return buffer
	}
	// Adding the scale supplies the leading zeros; its own digit becomes the point.
	point := len(buffer)
	buffer = strconv.AppendInt(buffer, scale+fraction, 10)
	buffer[point] = '.'
	for buffer[len(buffer)-1] == '0' {
		buffer = buffer[:len(buffer)-1]
	}
	return buffer
}

// parseFixed reads a JSON number times a scale. The whole part and the fraction are taken
// apart because one float has too few digits for the nanoseconds of a year.
func parseFixed(number string, scale float64) (int64, error) {
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || math.Abs(value)*scale > 9e18 {
		return 0, fmt.Errorf("%.40s is not a number in range", number)
	}
	whole, fraction, _ := strings.Cut(number, ".")
	units, wholeErr := strconv.ParseInt(whole, 10, 64)
	part, _ := strconv.ParseFloat("0."+fraction+"0", 64)
	if wholeErr != nil || strings.ContainsAny(fraction, "eE") {
		return int64(math.Round(value * scale)), nil
	}
	return units*int64(scale) + int64(math.Round(math.Copysign(part, value)*scale)), nil
}

// seconds is a time as JSON has it.
type seconds time.Duration

func (s *seconds) UnmarshalJSON(data []byte) error {
	n, err := parseFixed(string(data), 1e9)
	*s = seconds(n)
	return err
}

// thousandths is an amount that JSON has in whole units.
type thousandths int64

func (t *thousandths) UnmarshalJSON(data []byte) error {
	n, err := parseFixed(string(data), 1e3)
	*t = thousandths(n)
	return err
}
