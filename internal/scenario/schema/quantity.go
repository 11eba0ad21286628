package schema

import (
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

var hugeExponent = regexp.MustCompile(`[eE][-+]?\d{3}`)

// ParseQuantity reads a quantity that is not negative.
func ParseQuantity(node *yaml.Node) (resource.Quantity, bool) {
	const longest = 40 // the library's time grows with the digits, and with the exponent's value
	text := strings.TrimSpace(node.Value)
	// A bare number reaches the server as JSON, which has one way to spell it.
	if number, ok := source.Float(node); ok && strings.ContainsAny(text, "eEx_") {
		text = strconv.FormatFloat(number, 'f', -1, 64)
	}
	if len(text) > longest || strings.ContainsAny(text, "eE") && hugeExponent.MatchString(text) {
		return resource.Quantity{}, false
	}
	parsed, err := resource.ParseQuantity(text)
	return parsed, err == nil && parsed.Sign() >= 0
}

// NotAQuantity is the problem with a node that ParseQuantity refuses.
func NotAQuantity(node *yaml.Node) source.Problem {
	return source.Problem{Cause: "expected a quantity that is not negative, found " + source.Describe(node), Cure: "write it like 2, 500m, 1G or 512Mi"}
}

// spell gives equal amounts one spelling. A server keeps 1Gi and 1073741824 apart, but nothing follows from a change between them.
func spell(q resource.Quantity, inResourceList bool) string {
	if inResourceList {
		q.RoundUp(resource.Milli)
	}
	var decimal, binary resource.Quantity
	decimal.Add(q)
	decimal.Format = resource.DecimalSI
	spelt := decimal.String()
	if q.Value()%1024 != 0 {
		return spelt
	}
	binary.Add(q)
	binary.Format = resource.BinarySI
	if inBinary := binary.String(); len(inBinary) <= len(spelt) {
		return inBinary
	}
	return spelt
}
