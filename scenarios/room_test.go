package scenarios_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func TestRoomIsThatAfterTheWorstLoss(t *testing.T) {
	// Four pods of one core start in a, which has eight. Two of them fail over to b, which has four.
	fleet := strings.NewReplacer(
		"{name: a, region: east}", "{name: a, region: east, nodes: {count: 1}}",
		"{name: b, region: west}", "{name: b, region: east, nodes: {count: 1, cpu: 4}}",
		"image: app}", "image: app, resources: {requests: {cpu: 1}}}",
	).Replace(objectiveFleet)
	scenario, err := scenarios.Parse("fleet.yaml", []byte(fleet))
	require.NoError(t, err)
	drill, err := scenario.Drill(t.Context(), scenarios.DrillOptions{})
	require.NoError(t, err)
	var rows []string
	for _, room := range drill.Room() {
		rows = append(rows, fmt.Sprintf("%s %s %.2f %.2f %s", room.Kind, room.Name, room.Before.CPU, room.After.CPU, room.Loss))
	}
	assert.Equal(t, []string{"region east 0.33 0.50 b", "cluster a 0.50 0.50 ", "cluster b 0.00 0.50 a"}, rows)
	for _, format := range []reports.Format{reports.Table, reports.Markdown, reports.HTML} {
		var out bytes.Buffer
		require.NoError(t, drill.Write(&out, format, reports.View{}))
		assert.Contains(t, out.String(), "0% to 50%", format)
	}
}
