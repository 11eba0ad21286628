package machinery

import (
	"testing"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/stretchr/testify/assert"
)

func TestBucket(t *testing.T) {
	const second = time.Second
	bucket := NewBucket(api.RateLimit{QPS: 1, Burst: 3})
	assert.EqualValues(t, 3, bucket.Take(0, 5), "the burst")
	assert.EqualValues(t, 0, bucket.Take(second-1, 1), "just before the next token")
	assert.EqualValues(t, 1, bucket.Take(second, 5), "the next token")
	assert.Equal(t, 2*second, bucket.Reserve(second, 2), "two tokens on credit")
	assert.EqualValues(t, 0, bucket.Take(3*second, 1), "the credit is paid first")
	assert.EqualValues(t, 3, bucket.Take(time.Hour, 5), "it fills no further than the burst")

	unlimited := NewBucket(api.RateLimit{})
	assert.Zero(t, unlimited.Reserve(0, 1000))
}
