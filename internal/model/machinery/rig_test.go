package machinery

import (
	"cmp"
	"flag"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", cmp.Or(os.Getenv("RAPID_SEED"), "1")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type thing struct {
	Header
}

func (t *thing) Clone() *thing { clone := *t; return &clone }

type numbers struct{}

const firstExported = 1000

func (numbers) Key(id ID) uint64     { return uint64(id) }
func (numbers) Name(id ID) string    { return strconv.Itoa(int(id)) }
func (numbers) Exported(id ID) bool  { return id >= firstExported }
func (numbers) Cluster(ID) int32     { return -1 }
func (numbers) Workload(id ID) int32 { return id }

type rig struct {
	Driver
	process *Process
	store   *Store[*thing]
}

func newRig(tb testing.TB, limit api.RateLimit) rig {
	tb.Helper()
	env := &Env{Seed: sim.Seed(1)}
	tb.Cleanup(Driver{env}.Close)
	return rig{Driver{env}, env.NewProcess("test", limit, constant(0), 0), NewStore[*thing](env, "things", numbers{})}
}

func (r rig) worker(config Config, reconcile func(*Pass, ID) Result) *Worker {
	config.Space, config.Workers, config.Retry, config.Reconcile = numbers{}, max(config.Workers, 1), DefaultRetry, reconcile
	return r.process.NewWorker(config)
}

func (r rig) at(when time.Duration, act func()) {
	r.At(when, sim.Essential, func(int) { act() }, 0)
}

func constant(d time.Duration) *Latency { return new(NewLatency(api.Constant(d))) }
