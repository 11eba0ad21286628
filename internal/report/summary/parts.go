package summary

import (
	"math"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
)

// Parts are the pieces of Document, for a rendering that draws its own chart and has its own layout.
type Parts struct {
	Verdict          document.Paragraph
	Findings, Broken document.List
	Figures          document.Block
	Timeline         []document.Block
}

// PartsOf fills in the parts.
func PartsOf(run *outcome.Run) Parts {
	names, featured := run.ShortNames(), run.Featured()
	engine := explain.New(run)
	return Parts{
		Verdict: Verdict(run, names), Findings: findings(engine, featured, names), Broken: expectations(run),
		Figures:  figures(run, featured, names, math.MaxInt),
		Timeline: timeline(run, engine, featured, names, false),
	}
}
