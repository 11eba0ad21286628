package expect

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/figure"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// States lists the values of a cluster's state.
var States = []string{trace.Up, trace.Failed, trace.Disconnected}

// Refuse takes one fault of a value.
type Refuse func(at g.Value, cause, cure string)

// ParseTest reads the value under a series' name, in `when` or `expect`, and puts the test into words.
// It is told whether the entry also names a workload, and a cluster.
func ParseTest(kind series.Kind, v g.Value, hasWorkload, hasCluster bool, refuse Refuse) (test series.Test, text string) {
	name, isList := kind.Name, kind.Form == series.ClusterList || kind.Form == series.TaintList
	switch {
	case kind.OfCluster() && hasWorkload:
		refuse(v, name+" is a series of a cluster", "test it in an entry without workload")
		return series.Test{Name: name}, ""
	case !kind.OfCluster() && hasCluster && (kind.Form == series.Number || v.IsList() || v.IsMapping()):
		refuse(v, "this test of "+name+" is not about one cluster", "remove cluster")
		return series.Test{Name: name}, ""
	case kind.Form == series.Truth:
		return parseTruth(name, v, refuse)
	case kind.Form == series.StateName:
		if !slices.Contains(States, v.Text()) {
			refuse(v, source.Describe(v.Node())+" is no state of a cluster", source.Suggest(v.Text(), States))
		}
		return series.Test{Name: name, Names: []string{v.Text()}}, name + " == " + v.Text()
	case isList && v.IsList():
		return parseNames(kind, v, refuse)
	case kind.Form == series.ByCluster && v.IsMapping():
		return parseCounts(name, v, refuse)
	}
	test, text, ok := parseComparison(name, v.Text(), parseNumber)
	if !ok {
		cure := comparisonCure
		if isList {
			cure += ", or a list"
		} else if kind.Form == series.ByCluster {
			cure += ", or counts such as {member1: 2}"
		}
		refuse(v, name+" cannot be tested against "+source.Describe(v.Node()), cure)
	}
	return test, text
}

func parseTruth(name string, v g.Value, refuse Refuse) (series.Test, string) {
	if !v.Present() || !v.As(g.Switch()).Valid() {
		refuse(v, name+" cannot be "+source.Describe(v.Node()), "write true or false")
	}
	return series.Test{Name: name, Operator: "==", Number: series.OneIf(v.Bool())}, fmt.Sprintf("%s == %t", name, v.Bool())
}

func parseNames(kind series.Kind, list g.Value, refuse Refuse) (series.Test, string) {
	names := []string{}
	for _, item := range list.Items() {
		name := item.Text()
		isTaint := strings.HasSuffix(name, ":"+api.NoSchedule) || strings.HasSuffix(name, ":"+api.NoExecute)
		if name == "" {
			refuse(item, kind.Name+" lists "+source.Describe(item.Node()), "list only names")
		} else if kind.Form == series.TaintList && !isTaint {
			refuse(item, source.Quote(name)+" is no taint", "write key:NoSchedule or key:NoExecute")
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return series.Test{Name: kind.Name, Names: names}, kind.Name + " == [" + strings.Join(names, ", ") + "]"
}

func parseCounts(name string, mapping g.Value, refuse Refuse) (series.Test, string) {
	test := series.Test{Name: name, Counts: map[string]int32{}}
	var entries []string
	for cluster, value := range mapping.Entries() {
		count := value.IntOr(-1)
		if count < 0 || count > math.MaxInt32 {
			refuse(value, source.Describe(value.Node())+" is no count",
				"write a whole number; to compare one cluster's count, add cluster: "+cluster+" and write "+name+`: ">= 1"`)
		}
		entries = append(entries, cluster+": "+value.Text())
		test.Counts[cluster] = int32(count)
	}
	return test, name + " == {" + strings.Join(entries, ", ") + "}"
}

const comparisonCure = `write a number, or a comparison in quotes such as "<= 2"`

var comparisonSyntax = regexp.MustCompile(`^\s*(==|!=|<=|>=|<|>|=|)\s*(\S.*?)\s*$`)

func parseComparison(name, written string, parseOperand func(string) (float64, bool)) (test series.Test, text string, ok bool) {
	test = series.Test{Name: name, Operator: "=="}
	parts := comparisonSyntax.FindStringSubmatch(written)
	if parts == nil {
		return test, "", false
	}
	if parts[1] != "" && parts[1] != "=" {
		test.Operator = parts[1]
	}
	test.Number, ok = parseOperand(parts[2])
	return test, name + " " + test.Operator + " " + parts[2], ok
}

// parseAmount reads a value of a figure.
func parseAmount(f figure.Figure, text string) (float64, bool) {
	switch number, ok := parseNumber(text); {
	case f.Nullable && text == "null":
		return math.Inf(1), true
	case f.Unit == figure.Share:
		return parseShare(text)
	case ok || f.Unit != figure.Seconds && f.Unit != figure.ReplicaSeconds:
		return number, ok
	}
	length, err := g.ParseDuration(text)
	return series.Seconds(length), err == nil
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
