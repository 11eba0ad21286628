package demand

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func read(t *testing.T, text string) (Table, error) {
	file, err := source.FromBytes("day.csv", []byte(text))
	if err != nil {
		t.Skip("not text")
	}
	return Read(file, []string{"cpu", "memory", "requests_per_second"})
}

var spellings = map[string]string{
	"clean":                 "time,cpu\n0,1.5\n90,2\n",
	"windows":               "\ufefftime,cpu\r\n0,1.5\r\n90,2",
	"semicolons":            "sep=;\nTime;CPU\n0;1,5\n90;2,00\n",
	"tabs":                  "time\tnote\tcpu\n0\t\t1.5\n90\tlunch\t2\n",
	"titles":                "Load of web,,\n,,\n# exported\n,time,cpu,\n,0,1.5,\n,,,\n\n,90,2,\n",
	"padded":                `"time" , "cpu"` + "\n 0 , \"1.5\" \n90 ,2\n",
	"quantities":            "cpu,time\n1500m,0s\n2000m,1m30s\n",
	"units in headings":     "time (min),CPU [millicores]\n0,1500\n1.5,2000\n",
	"clock":                 "time,cpu\n0:00:00,1.5\n00:01:30,2\n",
	"dates, last first":     "timestamp,cpu\n2026-03-02 08:01:30,2\n2026-03-02T09:00:00+01:00,1.5\n",
	"unix seconds":          "time,cpu\n1772438400,1.5\n1772438490,2\n",
	"unix milliseconds":     "time,cpu\n1772438400000,1.5\n1772438490000,2\n",
	"German":                "time;cpu\n0;1,500\n90;2,0\n",
	"thousands by points":   "time (ms);cpu\n0;1,5\n90.000;2\n",
	"thousands by commas":   "time (ms),cpu\n0,1.5\n\"90,000\",2\n",
	"named months, total":   "date,cpu\n2 Mar 2026 08:00,1.5\n02.03.2026 08:01:30,2\nTotal,3.5\n",
	"binary noise":          "time,cpu\n0,1.5000000000000002\n9e1,1.9999999999999998\n",
	"unit after the name":   "time_ms,cpu\n0,1.5\n90000,2\n",
	"time beside time_ms":   "time_ms,time,cpu\n7,0,1.5\n3,90,2\n",
	"American":              "time,cpu\n3/25/2026 8:00 PM,1.5\n\"3/25/2026, 8:01:30\u202fPM\",2\n",
	"British":               "time,cpu\n31/03/2026 23:59,1.5\n01/04/2026 00:00:30,2\n",
	"month first, settled":  "time,cpu\n3/31/2026 11:59 PM,1.5\n4/1/2026 12:00:30 AM,2\n",
	"German thousands":      "time;cpu (m)\n0;1.500\n90;2.000,0\n",
	"semicolons and points": "time;cpu\n0;1.500\n90;2.0\n",
	"clock, last first":     "time,cpu\n0:01:30,2\n0:00:00,1.5\n",
	"two exports joined":    "time,cpu\n0,1.5\ntime,cpu\n0,1.5\n45,\n90,2\n",
}

func TestSpellingsOfOneTrace(t *testing.T) {
	want := []Column{{"cpu", []api.LoadPoint{{Value: 1500}, {Offset: 90 * time.Second, Value: 2000}}}}
	for name, text := range spellings {
		table, err := read(t, text)
		assert.NoError(t, err, name)
		assert.Equal(t, want, table.Columns, name)
	}
}

func TestSeveralMetrics(t *testing.T) {
	table, err := read(t, "time,Requests per second,memory (Mi),owner\n0,\"1,200,000\",1,ann\n")
	require.NoError(t, err)
	assert.Equal(t, []Column{{"requests_per_second", []api.LoadPoint{{Value: 1.2e9}}}, {"memory", []api.LoadPoint{{Value: 1000 << 20}}}}, table.Columns)
	assert.Equal(t, []string{"owner"}, table.Unread)
}

func TestUnitsInCells(t *testing.T) {
	table, err := read(t, "Time,memory\n2026-03-02 08:00:00,1.25 GiB\n2026-03-02 08:01:00,512 MiB\n2026-03-02 08:02:00,2 GB\n")
	require.NoError(t, err)
	assert.Equal(t, []api.LoadPoint{{Value: 1250 << 30}, {Offset: time.Minute, Value: 512000 << 20}, {Offset: 2 * time.Minute, Value: 2e12}}, table.Columns[0].Points)
}

func TestAClockIsAnOffset(t *testing.T) {
	table, err := read(t, "time,cpu\n23:59:00,1.5\n24:01:00,3\n")
	require.NoError(t, err)
	assert.Equal(t, 1439*time.Minute, table.ClockStart)
	assert.Equal(t, []api.LoadPoint{{Offset: 1439 * time.Minute, Value: 1500}, {Offset: 1441 * time.Minute, Value: 3000}}, table.Columns[0].Points)
}

func TestMidnightIsNamedOnce(t *testing.T) {
	_, err := read(t, "time,cpu\n23:59:00,1\n00:00:00,3\n00:01:00,4\n")
	assert.Len(t, err, 1)
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"0,1\n60,2\n":                                      "day.csv:1: the trace has no header",
		"time,cpu\n":                                       "day.csv:1: the column cpu has no values",
		"time,cpu,CPU\n0,1,2\n":                            "day.csv:1: two columns are named cpu",
		"date,time,cpu\n":                                  "day.csv:1: both date and time",
		"time,cpu (%)\n0,50\n":                             `day.csv:1: the unit "%" of cpu`,
		"time,cpu\n0,1\n\n5,lots\n-5,1\n":                  "day.csv:4: the cpu \"lots\" is not a quantity; write it as Kubernetes does, such as 2, 1.5, 500m or 32Gi\nday.csv:5: the time \"-5\" is negative",
		"time,cpu\n0,-1\n":                                 `day.csv:2: the cpu "-1" is negative`,
		"time,cpu\n0,NaN\n":                                "day.csv:2: the cpu \"NaN\" is not a quantity",
		"time,cpu\n0,1,5\n":                                "day.csv:2: the row has 3 cells under 2 headings",
		"time;cpu\n0;1,500\n":                              "day.csv:2: the cpu \"1,500\" could be a decimal or a thousand",
		"time;cpu\n0;1,5\n1;2.5\n2;1.500\n":                "day.csv:4: the cpu \"1.500\" could be a decimal or a thousand",
		"time,cpu\n46083.3333,1\n46083.34,2\n":             "day.csv:2: the earliest time could be seconds or a spreadsheet's number",
		"cpu,time\n#N/A,0\n1,1\n":                          "day.csv:2: the cpu \"#N/A\" is not a quantity",
		"time,cpu\n23:59:00,1.5\n00:00:00,3\n00:01:00,4\n": `day.csv:3: the time "00:00:00" could be before the row above, or after midnight`,
		"time;cpu (m)\n0;1.500\n60;3.000\n":                `day.csv:2: the cpu "1.500" could be a decimal or a thousand`,
		"time,cpu\n20260302,1.5\n20260303,3\n":             "day.csv:2: the earliest time could be seconds or a spreadsheet's number for a date",
		"time,cpu\n3/25/26 8:00,1\n":                       "cannot be read as a date; write it with the whole year first",
		"time,cpu\n3/25/2026,1\n25/3/2026,1\n4/1/2026,1\n": `day.csv:4: the time "4/1/2026" could have its day or its month first`,
		"time,requests_per_second\n0,1.5 B\n":              "is not a quantity",
		"time,cpu\n1:30,1\n":                               "could be hours or minutes",
		"time,cpu\n01/02/2026 08:00,1\n":                   "could have its day or its month first",
		"time,cpu\n0,1\n2026-01-01 00:00,1\n":              "day.csv:3: the time \"2026-01-01 00:00\" is not of the same sort",
		"time,cpu\n0,1\n0,2\n":                             "day.csv:3: an earlier row has another cpu",
		"time,cpu\n2026-01-01,1\n2036-01-01,1":             "past the limit",
	} {
		_, err := read(t, text)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, err := read(t, text)
		for _, column := range table.Columns {
			for i, point := range column.Points {
				require.True(t, err != nil || point.Value >= 0 && point.Offset >= 0 && (i == 0 || point.Offset > column.Points[i-1].Offset))
			}
		}
	})
}
