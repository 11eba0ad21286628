package machinery

import (
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// timerLateness makes timers fire just after their time, as real ones do. Tests for "strictly after" depend on it.
const timerLateness = 100 * time.Microsecond

// DefaultRetry is client-go's back-off, for the queues that ignore the rate-limiter flags.
var DefaultRetry = api.RetryFlags{
	BaseDelay: 5 * time.Millisecond, MaxDelay: 1000 * time.Second, Bucket: api.RateLimit{QPS: 10, Burst: 100}, Fixed: true,
}

// Config describes a controller to its Worker.
type Config struct {
	Name    string
	Space   Space
	Workers int
	// WorkersFlag sets their number, if any flag does.
	WorkersFlag string
	// Prioritised picks the priority queue.
	Prioritised bool
	// Rank, if set, is asked as a key joins the line. A higher rank goes first, whatever the priorities.
	Rank  func(ID) int32
	Retry api.RetryFlags
	// Pace is the least length of a back-off and of Pass.Pause, and PaceFlag sets it.
	Pace     time.Duration
	PaceFlag string
	// Endless marks a queue that is refilled for ever with keys that need nothing.
	Endless bool
	// Restores marks a controller that must work on exported objects before time zero, to make what an export
	// lacks, such as their copies. Any other has those keys held until then. Resume, if set, then gets them in place of Add.
	Restores bool
	Resume   func(ID)
	// Places marks the controller that places workloads, and Surveys the poll that tells it of the room. See Env.OneByOne.
	Places, Surveys bool
	// Keys, if set, is shared with other workers. Owns then says which keys are this one's.
	Keys      *Keys
	Owns      func(ID) bool
	Reconcile func(*Pass, ID) Result
	// Futile, if set, gives the error with which a retry would fail at once, having done nothing else; nil if it might not.
	// Its answer must stand until a store or a cache changes. See futile.go.
	Futile func(ID) error
}

// Worker is a work queue with the workers that drain it.
type Worker struct {
	config  Config
	process *Process
	stream  sim.Stream
	queue   queue
	own     Keys
	retries Bucket
	busy    int
	kicked  sim.Timer
	dormant []dormantPoll
	held    []ID
	// repeats holds, for the keys of a survey, the epoch plus one in which the next poll can only find what the last one did.
	repeats []uint64
	books   *ledger
}

type dormantPoll struct {
	key    ID
	due    sim.Time
	period time.Duration
}

// NewWorker adds a controller to the process.
func (p *Process) NewWorker(config Config) *Worker {
	w := &Worker{config: config, process: p, retries: NewBucket(config.Retry.Bucket)}
	w.seed()
	w.queue = queue{env: p.env, worker: w, keys: config.Keys, prioritised: config.Prioritised, expire: w.wake, rank: config.Rank}
	if config.Keys == nil {
		w.queue.keys = &w.own
	}
	p.workers = append(p.workers, w)
	if config.Places && p.env.Grows() {
		p.env.inTurns = w
	}
	return w
}

// Add queues a key.
func (w *Worker) Add(key ID) {
	if w.process.env.listing {
		w.AddWithPriority(key, LowPriority)
	} else {
		w.AddWithPriority(key, 0)
	}
}

// AddWithPriority queues a key. The plain queue ignores the priority.
func (w *Worker) AddWithPriority(key ID, priority int32) {
	if w.process.stopped {
		return
	}
	if len(w.dormant)+len(w.repeats) > 0 {
		w.Rouse(key)
	}
	w.queue.add(key, priority)
	w.kick()
}

// AddAfter queues a key after a time.
func (w *Worker) AddAfter(key ID, delay time.Duration) {
	if delay <= 0 {
		w.Add(key)
	} else if !w.process.stopped {
		w.Rouse(key)
		w.queue.addAt(key, w.process.env.Now()+delay+timerLateness, sim.Essential)
	}
}

// Debounce is AddWithPriority after a wait that only gathers changes, which nothing needs before time zero.
// If the key does have to wait, the event is recorded with the milliseconds that are left.
func (w *Worker) Debounce(key ID, priority int32, window time.Duration, event trace.Event) {
	env := w.process.env
	if window <= 0 || env.settling || w.process.stopped {
		w.AddWithPriority(key, priority)
		return
	}
	cause := env.Cause()
	if state := w.queue.state(key); state.arrival == 0 {
		left := window
		if env.Pending(state.timer) {
			left = min(left, sim.When(&env.clock, state.timer)-env.Now())
		}
		state.priority = priority
		event.To = int32(min(left.Milliseconds(), math.MaxInt32))
		env.Note(event)
	}
	w.AddAfter(key, window)
	env.SetCause(cause)
}

// Withdraw drops the key's Deadline, when the pass that it would start could find nothing to do.
func (w *Worker) Withdraw(key ID) {
	if state := w.queue.state(key); state.deadline {
		w.process.env.Cancel(state.timer)
	}
}

// Rouse ends the key's dormancy (see Idle), as its poll may have work to do. Unlike Add it
// stands for nothing upstream: the next pass falls when it would have if none had been skipped.
func (w *Worker) Rouse(key ID) {
	if At(w.repeats, key) != 0 {
		w.repeats[key] = 0
	}
	w.resumePoll(key)
}

func (w *Worker) resumePoll(key ID) {
	i := slices.IndexFunc(w.dormant, func(poll dormantPoll) bool { return poll.key == key })
	if i < 0 {
		return
	}
	poll := w.dormant[i]
	w.dormant = slices.Delete(w.dormant, i, i+1)
	if w.config.Surveys && w.process.env.Grows() {
		w.Add(key)
		return
	}
	w.queue.addAt(key, NextTick(poll.due, poll.period, w.process.env.Now()), sim.Essential)
}

// RouseAll is Rouse for every key.
func (w *Worker) RouseAll() {
	for len(w.dormant) > 0 {
		w.Rouse(w.dormant[0].key)
	}
}

// PollAtRandom queues a key at a random moment of the period to come, where a poll that has long been running would fall.
func (w *Worker) PollAtRandom(key ID, period time.Duration) {
	w.queue.addAt(key, w.randomPhase(key, period+timerLateness), sim.Essential)
}

func (w *Worker) randomPhase(key ID, period time.Duration) sim.Time {
	return w.process.env.Now() + w.stream.Named("phase").Keyed(w.config.Space.Key(key)).Within(0, period)
}

// NextTick returns the first of first, first+period, and so on, that is not before now.
func NextTick(first sim.Time, period time.Duration, now sim.Time) sim.Time {
	if first >= now {
		return first
	}
	return first + (now-first+period-1)/period*period
}

// Failures returns how many passes for the key have failed in a row.
func (w *Worker) Failures(key ID) int { return int(w.queue.state(key).failures) }

const noKey = -1

// wake serves all the worker's timers: that of a key which is due, and with noKey that of kick.
func (w *Worker) wake(key int) {
	if key == noKey {
		w.startPasses()
		return
	}
	id := ID(key)
	if len(w.dormant) > 0 {
		w.dormant = slices.DeleteFunc(w.dormant, func(poll dormantPoll) bool { return poll.key == id })
	}
	w.queue.add(id, w.queue.state(id).priority)
	w.kick()
}

func (w *Worker) kick() {
	if env := w.process.env; w.busy < w.config.Workers && w.queue.line.Len() > 0 && !env.Pending(w.kicked) && w != env.inTurns {
		w.kicked = env.After(0, w.queue.expire, noKey)
	}
}

// Upstream: processNextWorkItem
func (w *Worker) startPasses() {
	for w.busy < w.config.Workers {
		key, ok := w.queue.get()
		if !ok {
			return
		}
		w.ledger().left(key)
		if w.Holds(key) {
			w.held = append(w.held, key)
			w.queue.done(key)
			continue
		}
		state := w.queue.state(key)
		w.process.env.clock.Cause = state.cause
		if state.failures > 0 && w.failsAgain(key, state) {
			continue
		}
		w.busy++
		p := w.process.newPass(w.config.Name, w.stream.Keyed(w.config.Space.Key(key)))
		p.worker, p.key = w, key
		p.draws, p.earlierDraws, p.run = state.draws, state.draws, reconcile
		p.start()
		if w == w.process.env.inTurns {
			return
		}
	}
}

func reconcile(p *Pass) {
	w := p.worker
	p.Sleep(p.extraDelay(trace.WorkerDelay))
	if !p.aborted {
		p.result = w.config.Reconcile(p, p.key)
	}
	// The last answer has to travel back and be read, so the next pass mostly, but not always, sees what this one wrote.
	if p.requested {
		p.linger(p.Draw(w.process.overhead))
	}
}

// passBlocked ends the skipping of polls once all workers are taken, since a poll would now have to wait its turn.
func (w *Worker) passBlocked() {
	for w.busy == w.config.Workers && len(w.dormant) > 0 {
		w.resumePoll(w.dormant[0].key)
	}
}

// notePoll remembers whether a survey's next poll of the key would only repeat the one that has ended.
func (w *Worker) notePoll(p *Pass) {
	epoch, repeats := w.process.env.clock.Epoch(), Slot(&w.repeats, p.key)
	*repeats = 0
	if p.result.err == nil && p.result.urgency != sim.Essential && p.epoch == epoch {
		*repeats = epoch + 1
	}
}

// hasNews reports whether a key in the line can change anything. With more clusters that drop packets
// than workers to probe them, the line of a survey is never empty.
func (w *Worker) hasNews() bool {
	if w.queue.line.Len() == 0 || w.config.Endless {
		return false
	}
	return !w.config.Surveys || w.queue.line.Any(func(entry sim.Entry) bool {
		return At(w.repeats, entry.Item) != w.process.env.clock.Epoch()+1
	})
}

// Upstream: reconcileHandler
func (w *Worker) passEnded(p *Pass) {
	w.busy--
	env, result := w.process.env, p.result
	state := w.queue.state(p.key)
	state.draws = p.draws
	state.passes++
	w.ledger().ended(p.key, result.err)
	if p.aborted {
		return
	}
	if w.config.Surveys {
		w.notePoll(p)
	}
	if result.err != nil {
		result.after, result.urgency = w.backOff(p.key, state, result.err), sim.Retry
	} else {
		state.failures = 0
	}
	if result.urgency == sim.Retry && p.epoch != env.clock.Epoch() {
		result.urgency = sim.Essential
	}
	if state.deadline && result.after <= 0 {
		env.Cancel(state.timer)
	}
	state.deadline = result.deadline
	due := env.Now() + result.after + timerLateness
	switch {
	case result.after <= 0:
	case result.idle && state.arrival == 0 && !env.Pending(state.timer):
		w.dormant = append(w.dormant, dormantPoll{p.key, due, result.after + timerLateness})
		w.keepPolling(p.key, due)
	case result.idle:
		w.queue.addAt(p.key, due, sim.Essential)
	default:
		w.queue.addAt(p.key, due, result.urgency)
	}
	w.queue.done(p.key)
	w.kick()
}

func (w *Worker) keepPolling(key ID, due sim.Time) {
	if w.process.env.EveryPoll {
		w.queue.addAt(key, due, sim.Background)
	}
}

// Upstream: DefaultTypedControllerRateLimiter
func (w *Worker) backOff(key ID, state *keyState, err error) time.Duration {
	delay := w.ownDelay(state)
	state.failures = min(state.failures+1, 1000)
	forToken := w.retries.Reserve(w.process.env.Now(), 1)
	w.ledger().backsOff(key, err, delay, forToken)
	return max(delay, forToken, w.config.Pace, time.Millisecond)
}

func (w *Worker) ownDelay(state *keyState) time.Duration {
	flags := &w.config.Retry
	if state.failures < 63 && flags.BaseDelay <= flags.MaxDelay>>state.failures {
		return flags.BaseDelay << state.failures
	}
	return flags.MaxDelay
}

func (w *Worker) reset() {
	env := w.process.env
	env.Cancel(w.kicked)
	w.books.empty()
	w.queue.line, w.dormant, w.repeats = sim.Queue{}, nil, nil
	w.retries.full = 0
	keys := w.queue.keys
	for key, slot := range keys.slots {
		switch {
		case slot == 0 || w.config.Owns != nil && !w.config.Owns(ID(key)):
		case slot < 0:
			keys.slots[key] = 0
		default:
			state := &keys.states[slot-1]
			env.Cancel(state.timer)
			*state = keyState{draws: state.draws, passes: state.passes}
		}
	}
}
