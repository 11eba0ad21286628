package expect

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// test reads the value under a figure's or series' name, and words the test.
func (e *entry) test(name string, value *yaml.Node) (reports.Test, string) {
	isList := name == "evicting" || name == "taints"
	isCounts := !isList && name != "replicas" && slices.Contains(workloadSeries, name)
	switch {
	case name == "ready" || name == settled:
		return e.truth(name, value)
	case name == "state":
		if states := []string{trace.Up, trace.Failed, trace.Disconnected}; !slices.Contains(states, value.Value) {
			e.refuse(value, source.Describe(value)+" is no state of a cluster", source.Suggest(value.Value, states))
		}
		return reports.Test{Name: name, Names: []string{value.Value}}, name + " == " + value.Value
	case isList && value.Kind == yaml.SequenceNode:
		return e.names(name, value)
	case isCounts && value.Kind == yaml.MappingNode:
		return e.counts(name, value)
	}
	test, text, ok := comparison(name, value)
	if !ok {
		cure := `write a number, or a comparison in quotes such as "<= 2"`
		switch {
		case isList:
			cure += ", or a list"
		case isCounts:
			cure += ", or counts such as {member1: 2}"
		case name == "availability":
			cure = `write a share from 0 to 1, or a comparison in quotes such as ">= 99.9%"`
		}
		e.refuse(value, fmt.Sprintf("%s cannot be tested against %s", name, source.Describe(value)), cure)
	}
	return test, text
}

func (e *entry) truth(name string, value *yaml.Node) (reports.Test, string) {
	test := reports.Test{Name: name, Operator: "=="}
	truth, ok := source.Bool(value)
	if !ok {
		e.refuse(value, fmt.Sprintf("%s cannot be %s", name, source.Describe(value)), "write true or false")
	}
	if truth {
		test.Number = 1
	}
	return test, fmt.Sprintf("%s == %t", name, truth)
}

func (e *entry) names(name string, list *yaml.Node) (reports.Test, string) {
	test := reports.Test{Name: name}
	for _, item := range list.Content {
		if source.Text(item) == "" {
			e.refuse(item, name+" lists "+source.Describe(item), "list only names")
		} else if name == "taints" && !strings.Contains(item.Value, ":") {
			e.refuse(item, source.Quote(item.Value)+" is no taint", "write key:NoSchedule or key:NoExecute")
		}
		test.Names = append(test.Names, item.Value)
	}
	slices.Sort(test.Names)
	return test, name + " == [" + strings.Join(test.Names, ", ") + "]"
}

func (e *entry) counts(name string, mapping *yaml.Node) (reports.Test, string) {
	test := reports.Test{Name: name, Counts: map[string]int32{}}
	var entries []string
	for cluster, value := range source.Entries(mapping) {
		count, err := strconv.ParseInt(value.Value, 10, 32)
		if err != nil || count < 0 {
			e.refuse(value, source.Describe(value)+" is no count", "write a whole number; to compare one cluster's count, add cluster: "+cluster.Value+` and write `+name+`: ">= 1"`)
		}
		entries = append(entries, cluster.Value+": "+value.Value)
		test.Counts[cluster.Value] = int32(count)
	}
	return test, name + " == {" + strings.Join(entries, ", ") + "}"
}

var comparisonSyntax = regexp.MustCompile(`^\s*(==|!=|<=|>=|<|>|=|)\s*(\S.*?)\s*$`)

func comparison(name string, value *yaml.Node) (test reports.Test, text string, ok bool) {
	parts := comparisonSyntax.FindStringSubmatch(value.Value)
	if parts == nil {
		return test, "", false
	}
	test = reports.Test{Name: name, Operator: cmp.Or(parts[1], "==")}
	if test.Operator == "=" {
		test.Operator = "=="
	}
	switch operand := parts[2]; {
	case name == "recoverySeconds" && operand == "null":
		test.Number, ok = math.Inf(1), true
	case name == "availability":
		test.Number, ok = parseShare(operand)
	case strings.Contains(strings.ToLower(name), "seconds"):
		if test.Number, ok = parseNumber(operand); !ok {
			length, err := grammar.ParseDuration(operand)
			test.Number, ok = float64(length)/1e9, err == nil
		}
	default:
		test.Number, ok = parseNumber(operand)
	}
	return test, name + " " + test.Operator + " " + parts[2], ok
}

func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && number >= 0 && !math.IsInf(number, 0)
}

func parseShare(text string) (float64, bool) {
	// Shifting the exponent gives exactly the number that 0.999 does, which dividing 99.9 would not.
	if percent, found := strings.CutSuffix(text, "%"); found {
		text = strings.TrimSpace(percent) + "e-2"
	}
	share, ok := parseNumber(text)
	return share, ok && share <= 1
}
