package machinery

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// This file stands for nothing upstream. In a run with events it records who waited for what.

// leastHold is the shortest hold that is worth a record.
const leastHold = 100 * time.Millisecond

func (e *Env) keepsHolds() bool { return e.Tracing && !e.NoHolds && !e.settling }

// Hold records that something is held up. Its times are the clock's.
func (e *Env) Hold(hold trace.Hold) {
	if e.keepsHolds() && hold.To-hold.From >= leastHold && len(e.holds) < MostEvents {
		e.holds = append(doubled(e.holds), hold)
	}
}

// Timed records a wait whose length a flag sets. Its component and process are those of the pass that is running.
func (p *Pass) Timed(flag string, workload, cluster int32, from, to sim.Time) {
	if l := p.worker.ledger(); l != nil {
		hold := l.hold(p.key, trace.Timed, flag)
		hold.Workload, hold.Cluster, hold.From, hold.To = workload, cluster, from, to
		p.process.env.Hold(hold)
	}
}

// brake is what a worker can be waiting for.
type brake uint8

const (
	// byWork is none of the others: the worker is busy with its requests.
	byWork brake = iota
	byLink
	byKubeAPI
	byClusterAPI
	byRetryBucket
	byBaseDelay
	byPace
	brakes
)

// ledger says where the time of a queue's workers went, and so why its line was slow.
// A nil ledger, which is all that a run without events has, records nothing.
type ledger struct {
	worker *Worker
	// depth is the time that each brake's bucket gives away as a burst.
	depth [brakes]time.Duration
	// waiting counts the workers behind each brake, and spent adds up their time as far as the moment at.
	waiting [brakes]time.Duration
	account
	inLine   map[ID]account
	backOffs map[ID]backOff
	// own has the hold of each pass that has been braked, to which its further waits of that sort are added.
	own map[ID]trace.Hold
}

// account is a ledger's totals at one moment. Needed is how long the passes so far would have taken behind each brake alone.
type account struct {
	at                  sim.Time
	spent, needed       [brakes]time.Duration
	served, withoutPods int32
}

type backOff struct {
	trace.Hold
	conflict bool
}

// ledger returns nil unless holds are being recorded.
func (w *Worker) ledger() *ledger {
	if w == nil || !w.queue.env.keepsHolds() {
		return nil
	}
	return w.openBooks()
}

func (w *Worker) openBooks() *ledger {
	if env := w.process.env; w.books == nil {
		w.books = &ledger{worker: w, inLine: map[ID]account{}, backOffs: map[ID]backOff{}, own: map[ID]trace.Hold{}}
		env.ledgers = append(env.ledgers, w.books)
	}
	return w.books
}

func (l *ledger) flag(b brake) string {
	config := &l.worker.config
	return [brakes]string{
		byWork: config.WorkersFlag, byKubeAPI: "kube-api-qps", byClusterAPI: "cluster-api-qps",
		byRetryBucket: "rate-limiter-qps", byBaseDelay: "rate-limiter-base-delay", byPace: config.PaceFlag,
	}[b]
}

// hold starts one that begins now.
func (l *ledger) hold(key ID, sort trace.HoldSort, flag string) trace.Hold {
	config, now := &l.worker.config, l.worker.process.env.Now()
	// An agent's name goes on with its cluster.
	process, _, _ := strings.Cut(l.worker.process.Name, " ")
	return trace.Hold{
		From: now, To: now, Workload: config.Space.Workload(key), Cluster: config.Space.Cluster(key),
		Sort: sort, Component: config.Name, Process: process, Flag: flag,
	}
}

func (l *ledger) catchUp() {
	now := l.worker.process.env.Now()
	for b, workers := range l.waiting {
		l.spent[b] += workers * (now - l.at)
	}
	l.at = now
}

// joined notes that a key is in the line. One that a free worker is about to take is not worth an entry.
func (l *ledger) joined(key ID) {
	if l == nil || l.worker.busy+l.worker.queue.line.Len() < l.worker.config.Workers {
		return
	}
	if _, known := l.inLine[key]; !known {
		l.catchUp()
		l.inLine[key] = l.account
	}
}

// left ends a key's time in the line.
func (l *ledger) left(key ID) {
	if l == nil {
		return
	}
	env := l.worker.process.env
	if since, known := l.inLine[key]; known && env.Now()-since.at >= leastHold {
		l.catchUp()
		env.Hold(l.lineHold(key, &since))
	}
	delete(l.inLine, key)
	l.served++
	if workload := l.worker.config.Space.Workload(key); env.Series != nil && workload != trace.None && env.Series.Workloads[workload].Plain {
		l.withoutPods++
	}
	if last, known := l.backOffs[key]; known && env.Now() < last.To {
		delete(l.backOffs, key)
	}
}

// lineHold blames the rate limiter behind which the workers spent most time. While one is in use more workers
// would only wait for it too, so their number is blamed only if they hardly waited for any.
func (l *ledger) lineHold(key ID, since *account) trace.Hold {
	const hardly = 5
	workers := time.Duration(l.worker.config.Workers)
	var spent, needed [brakes]time.Duration
	spent[byWork] = workers * (l.at - since.at)
	blamed := byKubeAPI
	for b := byLink; b < brakes; b++ {
		spent[b], needed[b] = l.spent[b]-since.spent[b], l.needed[b]-since.needed[b]-l.depth[b]
		spent[byWork] -= spent[b]
		if b > blamed && spent[b] > spent[blamed] {
			blamed = b
		}
	}
	// Others draw on the client's bucket too, so once it is empty a quicker pace would only lengthen the waits for it.
	if blamed == byPace && spent[byKubeAPI] > spent[byPace]/3 {
		blamed = byKubeAPI
	}
	needed[byWork] = (spent[byWork] + spent[byLink]) / workers
	if spent[blamed] < needed[byWork]*workers/hardly || spent[blamed] < spent[byLink] {
		blamed = byWork
	}
	hold := l.hold(key, trace.InLine, l.flag(blamed))
	hold.From, hold.Ahead, hold.AheadWithoutPods = since.at, l.served-since.served, l.withoutPods-since.withoutPods
	if blamed == byWork && spent[byLink] > spent[byWork] {
		hold.Sort = trace.InHungLine
	}
	slowest := leastHold
	for b := range brakes {
		if b != blamed && needed[b] > slowest {
			hold.Next, slowest = l.flag(b), needed[b]
		}
	}
	return hold
}

// need adds to the time that the passes would take behind one brake alone.
func (l *ledger) need(b brake, length, depth time.Duration) {
	if l != nil {
		l.needed[b] += length
		l.depth[b] = depth
	}
}

// waitBehind is Wait for a brake.
func (p *Pass) waitBehind(b brake, signal *Signal, d time.Duration, urgency sim.Urgency) {
	l := p.worker.ledger()
	if l == nil || d <= 0 {
		p.Wait(signal, d, urgency)
		return
	}
	l.brake(p.key, b, d)
	p.Wait(signal, d, urgency)
	l.release(p.key, b)
}

// sleepInCall sleeps for the length of a call, of which the first part is the wait for a token.
// It is one sleep, as a second timer would change the order of ties in a run with events.
func (p *Pass) sleepInCall(client *Client, forToken, length time.Duration) {
	l, b := p.worker.ledger(), byClusterAPI
	// Each member has a bucket of its own, so their tokens do not add up.
	if client == &p.process.Client {
		b = byKubeAPI
		l.need(b, client.Bucket.interval, client.Bucket.depth)
	}
	if l == nil || forToken <= 0 {
		p.Sleep(length)
		return
	}
	l.brake(p.key, b, forToken)
	p.Sleep(length)
	l.release(p.key, b)
	if !p.aborted {
		l.spent[b] -= length - forToken
	}
}

func (l *ledger) release(key ID, b brake) {
	l.catchUp()
	l.waiting[b]--
	own := l.own[key]
	own.To = l.at
	l.own[key] = own
}

// brake notes that a key's pass is about to wait.
func (l *ledger) brake(key ID, b brake, d time.Duration) {
	l.catchUp()
	l.waiting[b]++
	hold := l.hold(key, trace.Throttled, l.flag(b))
	if b == byLink {
		hold.Sort = trace.Hung
	}
	if earlier := l.own[key]; earlier.Sort == hold.Sort && earlier.Flag == hold.Flag {
		hold.From = earlier.From
	} else {
		l.worker.process.env.Hold(earlier)
	}
	hold.To += d
	l.own[key] = hold
}

// ended closes the books on a pass. A back-off that more failures follow held up nothing: their cause did.
func (l *ledger) ended(key ID, err error) {
	if l == nil {
		return
	}
	env := l.worker.process.env
	env.Hold(l.own[key])
	if last, known := l.backOffs[key]; known && (err == nil || last.conflict) {
		env.Hold(last.Hold)
	}
	delete(l.own, key)
	delete(l.backOffs, key)
}

// backsOff notes a back-off, which is the longest of a key's own delay, its wait for a token and the pace.
func (l *ledger) backsOff(key ID, err error, own, forToken time.Duration) {
	if l == nil {
		return
	}
	config := &l.worker.config
	hold := l.hold(key, trace.BackedOff, "")
	length := max(own, forToken, config.Pace)
	switch {
	case config.Retry.Fixed:
	case length == config.Pace:
		hold.Flag = config.PaceFlag
	case length == forToken:
		hold.Flag = l.flag(byRetryBucket)
	case length == config.Retry.BaseDelay:
		hold.Flag = l.flag(byBaseDelay)
	default:
		hold.Flag = "rate-limiter-max-delay"
	}
	hold.To += length
	l.backOffs[key] = backOff{hold, errors.Is(err, ErrConflict)}
}

// empty ends the wait of every key, as when the process stops.
func (l *ledger) empty() {
	if l == nil {
		return
	}
	byArrival := func(a, b ID) int {
		return cmp.Compare(l.worker.queue.state(a).arrival, l.worker.queue.state(b).arrival)
	}
	for _, key := range slices.SortedFunc(maps.Keys(l.inLine), byArrival) {
		l.left(key)
	}
	for _, key := range slices.Sorted(maps.Keys(l.own)) {
		l.worker.process.env.Hold(l.own[key])
	}
	clear(l.own)
	clear(l.backOffs)
}

// Holds ends those that are under way, and returns all with their times counted from time zero.
func (e *Env) Holds() []trace.Hold {
	for _, l := range e.ledgers {
		l.empty()
	}
	for i := range e.holds {
		e.holds[i].From -= e.Origin
		e.holds[i].To -= e.Origin
	}
	return e.holds
}
