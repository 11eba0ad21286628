package load

import (
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
)

// The limits on a scenario. Each is far above real use, and is checked before the work that it bounds.
const (
	maxClusters = 10_000
	// maxNodes and maxPools are per cluster.
	maxNodes = 100_000
	maxPools = 100
	// maxFleetNodes keeps the nodes of all clusters within a gigabyte.
	maxFleetNodes = 10_000_000
	// maxTimeline bounds a chain of steps, and the sum of the delays of all steps that wait, well within the clock's range.
	maxTimeline = 10 * g.MaxDuration
	// maxPerNode, in whole units or millicores, keeps a cluster's total within an int64.
	maxPerNode = 80 << 40
	// maxCopies bounds one count in manifests, and maxCopiedObjects what all of them make.
	maxCopies        = 200_000
	maxCopiedObjects = 500_000
	maxReplicas      = manifest.MaxReplicas
	// maxPlays bounds the repeats of one step, those of the whole timeline, the expected random faults, and cron firings.
	maxPlays = 1_000_000
	// maxRunbookSteps bounds the steps that runbooks write out.
	maxRunbookSteps = 100_000
	// maxTests bounds the pairs of workload and cluster that one step waits for.
	maxTests = 1_000_000
	// maxNamed bounds the objects and clusters that the globs of all steps stand for.
	maxNamed = 10_000_000
	// maxRepeatedNames bounds those of the steps that repeat, counted each time.
	maxRepeatedNames = 100_000_000
	// maxMemberCopies bounds the copies of Duplicated objects in all members, each of which takes about a kilobyte.
	maxMemberCopies = 20_000_000
	// maxVariants bounds a grid, as each variant is a whole scenario in memory.
	maxVariants = 1000
	// MaxSeeds bounds the seeds of a study, and the tries of a search; MaxDelays the delays of one try.
	MaxSeeds  = 100_000_000
	MaxDelays = 100
)

// enoughProblems is where the search for nearest names ends, as each takes a pass over all names.
const enoughProblems = 200
