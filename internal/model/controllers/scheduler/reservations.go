package scheduler

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// reservationLife ends the reservations of a workload that never turns Healthy.
const reservationLife = 5 * time.Minute

// updateAssumptionsCache is overcommit protection. It sets aside all the replicas of a result, not only the new ones.
func (s *scheduler) updateAssumptionsCache(b *object.Binding, result []object.TargetCluster) {
	if !s.Karmada.Gates.SchedulingOvercommitProtection || !s.IsWorkload(b) || b.Source.Namespace == "" {
		return
	}
	s.releaseAll(b.ID)
	if len(result) == 0 {
		return
	}
	if s.reservedIn == nil {
		s.reservedIn = map[object.ID][]object.ID{}
	}
	for _, share := range result {
		pods := b.Components
		if len(pods) == 0 {
			pods = []api.Component{{Replicas: share.Replicas, Requirements: b.Requirements}}
		}
		s.fleet.Reserve(share.Cluster, b.ID, pods)
		s.reservedIn[b.ID] = append(s.reservedIn[b.ID], share.Cluster)
	}
	s.state(b.ID).expiry = s.After(reservationLife, s.expire, int(b.ID))
}

// releaseHealthyClusterAssumptions needs a turn to Healthy: a copy that stays Healthy through a change keeps its reservation.
func (s *scheduler) releaseHealthyClusterAssumptions(old, updated *object.Binding) {
	s.release(updated.ID, func(cluster object.ID) bool { return healthy(updated, cluster) && !healthy(old, cluster) })
}

func healthy(b *object.Binding, cluster object.ID) bool {
	entry := b.StatusItem(cluster)
	return entry != nil && entry.Health == object.Healthy
}

func (s *scheduler) releaseAll(id object.ID) { s.release(id, func(object.ID) bool { return true }) }

func (s *scheduler) release(id object.ID, ends func(cluster object.ID) bool) {
	clusters := s.reservedIn[id]
	if len(clusters) == 0 {
		return
	}
	s.reservedIn[id] = slices.DeleteFunc(clusters, func(cluster object.ID) bool {
		if !ends(cluster) {
			return false
		}
		s.fleet.Release(cluster, id)
		s.Touch()
		return true
	})
	if len(s.reservedIn[id]) == 0 {
		s.Cancel(s.state(id).expiry)
	}
}
