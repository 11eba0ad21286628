package webpage

import (
	"encoding/base64"
	"io"
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// WriteExploration writes what a search found, the run that broke, and the replay file under the name given.
func WriteExploration(out io.Writer, state *study.Exploration, replayName string) error {
	blocks := state.Document("").Blocks[1:]
	p := newStudyPage("explore", state.Scenario, document.Text(state.Verdict()), state.Warnings)
	if state.Failure == nil {
		p.blocks(blocks...)
	} else {
		// The chart goes between what broke and the story of how.
		story := slices.IndexFunc(blocks, is[document.List])
		p.blocks(blocks[:story]...)
		p.brokenRun(state.Failure)
		p.Element("h2", "How it broke")
		p.blocks(blocks[story:]...)
		p.replay(state, replayName)
	}
	p.warnings(state.Warnings, state.File)
	return p.write(out)
}

func (p *page) brokenRun(failure *study.Failure) {
	var delays document.List
	for _, line := range failure.Story {
		if line.Reason == trace.Delayed {
			delays = append(delays, document.Item{Text: "The delay:", Tone: document.Strong, Detail: line.Text + "."})
		}
	}
	p.list(delays)
	if failure.Run == nil {
		p.blocks(document.Note("Shards do not hold the run. For its chart, add --out run.html to the command below."))
		return
	}
	focus := explorerFocus{Event: failure.Break()}
	if len(failure.Broken) > 0 {
		focus.Workload = failure.Broken[0].Subject
	}
	if story := failure.Story; len(story) > 0 {
		focus.FromSeconds, focus.ToSeconds = story[0].At, story[len(story)-1].At
	}
	p.explorer(failure.Run, focus)
}

func (p *page) replay(state *study.Exploration, name string) {
	p.Open("section", "id", "replay")
	p.Element("h2", "To repeat it")
	p.blocks(document.Command(state.CommandWithReplay(name)))
	p.Open("p")
	p.Text("Or save ")
	p.Element("a", name, "download", name, "href", "data:application/json;base64,"+base64.StdEncoding.EncodeToString(state.Failure.Replay))
	p.Text(", which this page holds, and run:")
	p.Close("p")
	p.blocks(document.Command(state.Command + " " + words.Shell("--replay", name)))
	p.Close("section")
}
