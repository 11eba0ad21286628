package nodes

import "github.com/karmasim/karmasim/model/api"

type anchor struct{}

func (a *anchor) correct(*api.ResourceSummary) {}
