package scenarios

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/snapshot"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/release"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/reports"
)

// ScheduleOptions describe the scheduler that Schedule asks.
type ScheduleOptions struct {
	// Karmada is the release; empty for the default.
	Karmada string
	// Flags are karmada-scheduler's, each as on its command line, such as "--feature-gates=WorkloadAffinity=true".
	Flags []string
	// Seed breaks the ties that the release breaks at random.
	Seed uint64
}

// Schedule reads Clusters and ResourceBindings from files, folders or globs, and gives each
// binding one pass of the scheduler on its own. The path "-" is standard input.
func Schedule(paths []string, options ScheduleOptions) (*reports.Schedule, error) {
	version, standIn := release.StandIn(options.Karmada)
	karmada, err := release.Resolve(version)
	if err != nil {
		return nil, err
	}
	warnings, err := release.ParseArgs(&karmada, "scheduler", options.Flags)
	if err != nil {
		return nil, err
	}
	warnings = append(warnings, standIn...)
	ctx := context.Background()
	var files []source.File
	var unread source.Problems
	for _, path := range paths {
		found, err := source.Host.List(ctx, "", path)
		unread.Include(api.Position{}, err)
		for _, name := range found {
			file, err := source.Host.Read(ctx, name)
			unread.Include(api.Position{}, err)
			files = append(files, file)
		}
	}
	batch := manifest.NewReader(&karmada, manifest.Options{}).Read(ctx, files...)
	batch.Problems = append(unread, batch.Problems...)
	clusters, bindings := sortOutExport(&batch, strings.Join(paths, ", "))
	if err := batch.Problems.Err(); err != nil {
		return nil, err
	}
	if karmada.Scheduler.Estimator {
		warnings = append(warnings, warn.EstimatorNotAsked.With("enable-scheduler-estimator is set, but Cluster objects "+
			"do not list their nodes, so only the general estimate is used; the real one may be lower"))
	}
	if karmada.Gates.FederatedQuotaEnforcement {
		warnings = append(warnings, warn.GateNotModelled.With("feature gate FederatedQuotaEnforcement has no effect on a single "+
			"decision, which a quota may yet refuse; play a scenario to see that"))
	}
	outcomes, crashes := snapshot.Schedule(&karmada, clusters, bindings, options.Seed)
	return &reports.Schedule{Bindings: outcomes, Warnings: slices.Concat(warnings, batch.Warnings, crashes)}, nil
}

// sortOutExport picks the clusters and bindings, and adds to the batch what is wrong with the whole.
func sortOutExport(batch *manifest.Batch, input string) (clusters []*api.Cluster, bindings []*api.ResourceBinding) {
	seen := map[string]api.Position{}
	for _, object := range batch.Objects {
		switch object := object.(type) {
		case *api.ResourceBinding:
			bindings = append(bindings, object)
		case *api.Cluster:
			if first, twice := seen[object.Name]; twice {
				batch.Problems.Add(object.Position, fmt.Sprintf("Cluster %s is given twice, first at %s", object.Name, first), "keep one")
			}
			seen[object.Name] = object.Position
			clusters = append(clusters, object)
		}
	}
	switch at := (api.Position{File: input}); {
	case batch.Problems.Err() != nil:
	case len(bindings) == 0:
		batch.Problems.Add(at, "there is no ResourceBinding to schedule",
			"add the output of `kubectl get resourcebindings -A -o yaml`; to place a workload by its policy, write a scenario for `sim run`")
	case len(clusters) == 0:
		batch.Problems.Add(at, "there is no Cluster to schedule on", "add the output of `kubectl get clusters -o yaml`")
	}
	return clusters, bindings
}
