package checks

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/input"
)

// errNewerTrace marks a file of a later format, which must be neither read nor replaced.
var errNewerTrace = errors.New("upgrade sim")

// savedTrace is a saved trace that has been read.
type savedTrace struct {
	text     []string
	outcomes []savedLine
	// end is the number of the last line.
	end int
}

type savedLine struct {
	line
	// number counts the file's lines from 1.
	number int
}

var outcomeSyntax = regexp.MustCompile(`^(\d{1,9}(?:\.\d+)?) +(\S.*)` + separator + `(\S+)$`)

// readSavedTrace parses a saved trace. The name is for messages.
func readSavedTrace(name string, data []byte) (*savedTrace, error) {
	text := strings.TrimSuffix(string(input.Text(data)), "\n")
	t := &savedTrace{text: strings.Split(text, "\n")}
	damaged := func(number int, cause string) error {
		return fmt.Errorf("%s:%d: the saved trace is damaged: %s; restore it, or save it afresh with `sim check --update`", name, number, cause)
	}
	versioned := false
	for i, raw := range t.text {
		switch raw = strings.TrimSpace(raw); {
		case raw == "" || raw[0] == '#':
		case !versioned:
			digits, found := strings.CutPrefix(raw, versionKey)
			version, err := strconv.Atoi(digits)
			if !found || err != nil || version < 1 {
				return nil, damaged(i+1, fmt.Sprintf("it does not start with %q", versionKey+strconv.Itoa(formatVersion)))
			}
			if version > formatVersion {
				return nil, fmt.Errorf("%s:%d: formatVersion %d is newer than this sim reads (%d); %w", name, i+1, version, formatVersion, errNewerTrace)
			}
			versioned = true
		case t.end > 0:
			return nil, damaged(i+1, fmt.Sprintf("there is text after the line %q", lastLine))
		case raw == lastLine:
			t.end = i + 1
		default:
			if cause := t.take(i+1, raw); cause != "" {
				return nil, damaged(i+1, cause)
			}
		}
	}
	if t.end == 0 {
		return nil, damaged(len(t.text), fmt.Sprintf("it stops before the line %q", lastLine))
	}
	return t, nil
}

func (t *savedTrace) take(number int, raw string) (fault string) {
	parts := outcomeSyntax.FindStringSubmatch(raw)
	if parts == nil {
		return fmt.Sprintf("%.60q does not read SECONDS TRACK = VALUE", raw)
	}
	seconds, _ := strconv.ParseFloat(parts[1], 64)
	at := time.Duration(math.Round(seconds*1000)) * time.Millisecond
	if n := len(t.outcomes); n > 0 && at < t.outcomes[n-1].at {
		return "its times go backwards"
	}
	t.outcomes = append(t.outcomes, savedLine{line{at, parts[2], parts[3]}, number})
	return ""
}
