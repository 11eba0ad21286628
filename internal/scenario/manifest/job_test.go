package manifest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
)

func cronJob(spec string) string {
	return object("batch/v1", "CronJob", spec+", jobTemplate: {spec: {"+smallPod+"}}")
}

func TestACronJobsScheduleIsInItsZone(t *testing.T) {
	cron := one[api.Template](t, at(t, "v1.18"), cronJob("schedule: '0 9 * * *', timeZone: Asia/Tokyo, startingDeadlineSeconds: 20")).Cron
	noon := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	assert.Equal(t, 12*time.Hour, cron.Schedule.Next(noon).Sub(noon))
	assert.Equal(t, new(20*time.Second), cron.StartingDeadline)
	assert.Equal(t, [2]int32{1, 1}, [2]int32{cron.Parallelism, cron.Job.Completions})
}
