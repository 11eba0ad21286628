package resultfile

import (
	"fmt"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// hold is a trace.Hold as a file has it.
type hold struct {
	From             seconds        `json:"from"`
	To               seconds        `json:"to"`
	Workload         string         `json:"workload"`
	Cluster          string         `json:"cluster"`
	Sort             trace.HoldSort `json:"sort"`
	Component        string         `json:"component"`
	Process          string         `json:"process"`
	Flag             string         `json:"flag"`
	Ahead            int32          `json:"ahead"`
	AheadWithoutPods int32          `json:"aheadWithoutPods"`
	Next             string         `json:"next"`
}

func (w *writer) hold(i int) {
	h := &w.run.Holds[i]
	w.raw(`{"from": `).seconds(h.From)
	w.raw(`, "to": `).seconds(h.To)
	workload, cluster := namesOf(w.run, &trace.Event{Workload: h.Workload, Cluster: h.Cluster})
	w.optionalText(`, "workload": `, workload)
	w.optionalText(`, "cluster": `, cluster)
	w.optionalText(`, "sort": `, string(h.Sort))
	w.optionalText(`, "component": `, h.Component)
	w.optionalText(`, "process": `, h.Process)
	w.optionalText(`, "flag": `, h.Flag)
	if h.Ahead > 0 {
		w.raw(`, "ahead": `).integer(int64(h.Ahead))
		w.raw(`, "aheadWithoutPods": `).integer(int64(h.AheadWithoutPods))
	}
	w.optionalText(`, "next": `, h.Next)
	w.raw("}")
}

func (r *rebuilder) hold(number int, h *hold) trace.Hold {
	r.subject = fmt.Sprint("hold ", number)
	rebuilt := trace.Hold{
		From: time.Duration(h.From), To: time.Duration(h.To), Workload: trace.None, Cluster: trace.None, Sort: h.Sort,
		Component: h.Component, Process: h.Process, Flag: h.Flag, Ahead: h.Ahead, AheadWithoutPods: h.AheadWithoutPods, Next: h.Next,
	}
	if h.Workload != "" {
		rebuilt.Workload = r.index("workloads", h.Workload, r.workloads)
	}
	if h.Cluster != "" {
		rebuilt.Cluster = r.index("clusters", h.Cluster, r.clusters)
	}
	return rebuilt
}
