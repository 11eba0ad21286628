package render

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

type pullingKey struct{}

// AllowPulling returns a context under which Helm may pull the charts that no folder is mapped for.
func AllowPulling(ctx context.Context) context.Context {
	return context.WithValue(ctx, pullingKey{}, &puller{archives: map[string]source.File{}})
}

// puller pulls each chart once.
type puller struct {
	mutex    sync.Mutex
	archives map[string]source.File
}

// pullerFor is nil unless pulling is allowed.
func pullerFor(ctx context.Context) *puller {
	allowed, _ := ctx.Value(pullingKey{}).(*puller)
	return allowed
}

// Pulls reports whether the Renderer may pull charts.
func (r *Renderer) Pulls() bool { return r.puller != nil }

var repositoryAlias = regexp.MustCompile(`^(@|alias:)`)

func (j *job) pull(repository, name, version string) (*chart, error) {
	if j.puller == nil {
		missing := unmapped(repository)
		missing.Cure = fmt.Sprintf("put its chart %s in a folder and add %s to the source, or let Helm pull it with --pull-charts", name, mappingLine(repository, "FOLDER"))
		return nil, missing
	}
	arguments := []string{"pull", "--destination", ".", "--version", version}
	switch repository = strings.TrimSuffix(repository, "/"); {
	case isDownload(repository):
		arguments = append(arguments, "--repo", repository, "--", name)
	case repositoryAlias.MatchString(repository):
		arguments = append(arguments, "--", repositoryAlias.ReplaceAllString(repository, "")+"/"+name)
	case hasScheme(repository) && !strings.HasPrefix(repository, "oci://"):
		return nil, unmapped(repository)
	default:
		arguments = append(arguments, "--", "oci://"+strings.TrimPrefix(repository, "oci://")+"/"+name)
	}
	label := strings.TrimSuffix(shownURL(repository)+"/"+name+"@"+version, "@")
	j.puller.mutex.Lock()
	defer j.puller.mutex.Unlock()
	if _, pulled := j.puller.archives[label]; !pulled {
		err := inScratchFolder(func(folder string) error {
			if _, err := runHelm(j.ctx, folder, true, arguments); err != nil {
				return err
			}
			found, _ := filepath.Glob(filepath.Join(folder, "*.tgz"))
			if len(found) != 1 {
				return helmFailure("it wrote no archive for " + label)
			}
			archive, err := source.Host.ReadRaw(found[0], label)
			if err == nil {
				j.puller.archives[label] = archive
			}
			return err
		})
		if err != nil {
			return nil, (&chart{}).explain(err, "check the chart's name, version and repository")
		}
	}
	j.app.inputs[label] = j.puller.archives[label]
	return unpack(j.puller.archives[label], maxChartBytes)
}
