package machinery

import "github.com/karmasim/karmasim/internal/sim"

// Random returns the stream from which all draws are derived. A controller had better not ask while it is started,
// as a study of many seeds must then put the world together anew for each.
func (e *Env) Random() sim.Stream {
	e.drawn = true
	return e.Seed
}

// FitsAnySeed reports whether nothing depends on the seed yet but what Reseed replaces.
func (e *Env) FitsAnySeed() bool { return !e.drawn }

// Reseed gives such a world another seed.
func (e *Env) Reseed(seed sim.Stream) {
	e.Seed = seed
	for _, p := range e.processes {
		p.seed()
		for _, w := range p.workers {
			w.seed()
		}
		for _, w := range p.watches {
			w.seed()
		}
	}
}

func (p *Process) seed() { p.stream = p.env.Seed.Named(p.Name) }

func (w *Worker) seed() { w.stream = w.process.stream.Named(w.config.Name) }

func (w *Watch[P]) seed() { w.stream = w.process.stream.Named(w.cache.store.kind).Named(w.name) }
